package dev.pista.engine.spelling;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.util.Collection;
import java.util.Map;

/** Asks a server about the texts that tokens cannot tell apart. */
public final class ServerSpeller implements Speller {
    public ServerSpeller(Connection connection) {
        requireNonNull(connection);
    }

    @Override
    public Map<Question, Answer> answer(Collection<Question> questions, Context context) {
        return new TokenSpeller().answer(questions, context);
    }
}

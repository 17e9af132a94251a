package dev.pista.engine.diff.spelling;

import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import java.util.Collection;
import java.util.Map;

/** Answers many questions at once. */
public interface Speller {
    /**
     * Answers each question. Texts are read against the relations as the plan will leave them: the database's columns
     * that stay, in their order and with their declared types, and then the new ones. That is how the server itself
     * rereads an expression after a type change, and it shows when a {@code *} comes to mean other columns.
     */
    Map<Question, Answer> answer(Collection<Question> questions, Context context);

    /**
     * What the texts refer to.
     *
     * @param current the database, under its own names
     * @param future under the declared names, what the plan will leave: the declared objects, and the others that stay
     */
    record Context(Schema current, Schema future, Renames renames) {}
}

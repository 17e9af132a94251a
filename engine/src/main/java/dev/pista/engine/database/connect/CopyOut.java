package dev.pista.engine.database.connect;

import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import org.postgresql.PGConnection;

/** Runs {@code COPY ... TO STDOUT}, which the driver refuses as an ordinary statement. */
public final class CopyOut {
    /** Spares all other statements the lexer. PostgreSQL takes either word for the client. */
    private static final Pattern CLIENT = Pattern.compile("(?i)std(?:out|in)");

    private CopyOut() {}

    /** Whether the text is one such statement. */
    public static boolean is(String sql) {
        List<Token> tokens = CLIENT.matcher(sql).find() ? Tokens.of(sql) : List.of();
        int target = Tokens.find(tokens, "to", 0) + 1;
        return target < tokens.size()
                && tokens.get(0).is("copy")
                && (tokens.get(target).is("stdout") || tokens.get(target).is("stdin"))
                && Tokens.split(tokens, ";").size() == 1;
    }

    /** Runs it to its end. The rows are discarded, as those of a {@code SELECT} are. */
    public static void run(Connection connection, String sql) throws SQLException {
        var rows = connection.unwrap(PGConnection.class).getCopyAPI().copyOut(sql);
        byte[] row;
        do {
            row = rows.readFromCopy();
        } while (row != null);
    }
}

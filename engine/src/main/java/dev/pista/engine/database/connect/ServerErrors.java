package dev.pista.engine.database.connect;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** What an error from the server says and means. */
public final class ServerErrors {
    public static final String LOCK_NOT_AVAILABLE = "55P03";
    public static final String QUERY_CANCELED = "57014";

    private ServerErrors() {}

    /** {@code ERROR: text (SQLSTATE code)}, or the driver's words if the server said nothing. */
    public static String describe(SQLException error) {
        return fromServer(error)
                .map(message -> message.getSeverity() + ": " + message.getMessage() + " (SQLSTATE "
                        + message.getSQLState() + ")")
                .orElseGet(() -> error.getCause() instanceof IOException cause && cause.getMessage() != null
                        ? error.getMessage() + " (" + cause.getMessage() + ")"
                        : String.valueOf(error.getMessage()));
    }

    /** The message alone. */
    public static String message(SQLException error) {
        return fromServer(error).map(ServerErrorMessage::getMessage).orElseGet(() -> describe(error));
    }

    /** As {@link #describe}, with the server's detail and hint on lines of their own. */
    public static String describeFully(SQLException error) {
        return describe(error)
                + fromServer(error).map(ServerErrors::detailAndHint).orElse("");
    }

    /** The message, detail and hint of an error that came from PL/pgSQL's {@code RAISE}; empty for any other error. */
    public static Optional<String> raised(SQLException error) {
        return fromServer(error)
                .filter(message -> "exec_stmt_raise".equals(message.getRoutine()))
                .map(message -> message.getMessage() + detailAndHint(message));
    }

    private static String detailAndHint(ServerErrorMessage message) {
        return (message.getDetail() == null ? "" : "\nDETAIL: " + message.getDetail())
                + (message.getHint() == null ? "" : "\nHINT: " + message.getHint());
    }

    /** Where in the statement the error points, in characters from 0; -1 if it points nowhere. */
    public static int offset(SQLException error) {
        return fromServer(error).map(ServerErrorMessage::getPosition).orElse(0) - 1;
    }

    public static boolean is(SQLException error, String sqlState) {
        return sqlState.equals(error.getSQLState());
    }

    /** Whether the server sent the error, rather than the driver or the network raising it. */
    public static boolean isFromServer(SQLException error) {
        return fromServer(error).isPresent();
    }

    private static Optional<ServerErrorMessage> fromServer(SQLException error) {
        return error instanceof PSQLException driver
                ? Optional.ofNullable(driver.getServerErrorMessage())
                : Optional.empty();
    }
}

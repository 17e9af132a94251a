package dev.pista.engine.connect;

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

    /** As {@link #describe}, with the server's detail and hint on lines of their own. */
    public static String describeFully(SQLException error) {
        Optional<ServerErrorMessage> message = fromServer(error);
        return describe(error)
                + message.map(ServerErrorMessage::getDetail)
                        .map(detail -> "\nDETAIL: " + detail)
                        .orElse("")
                + message.map(ServerErrorMessage::getHint)
                        .map(hint -> "\nHINT: " + hint)
                        .orElse("");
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

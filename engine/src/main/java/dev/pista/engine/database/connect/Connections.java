package dev.pista.engine.database.connect;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import org.postgresql.PGConnection;

/** Opens connections. They are in autocommit mode, and safe to use through a transaction pooler. */
public final class Connections {
    private Connections() {}

    /** Starts to load the driver in the background, which takes longer than connecting to a server nearby. */
    public static void preload() {
        Thread thread = new Thread(Route::loadDriver, "pista-driver");
        thread.setDaemon(true);
        thread.start();
    }

    /** The cancellation stops the attempt, and later whatever runs on the connection. */
    public static Connection open(Target target, boolean readOnly, Cancellation cancellation) {
        Connection connection = openDetached(target, readOnly, cancellation);
        cancellation.register(connection);
        return connection;
    }

    /** The cancellation stops only the attempt to connect. */
    public static Connection openDetached(Target target, boolean readOnly, Cancellation cancellation) {
        return DaemonThreads.await(
                () -> new Connector(target, readOnly || target.readOnly())
                        .connect()
                        .connection(),
                Connections::close,
                cancellation);
    }

    /**
     * Changes a setting for the rest of the session, and says whether it did. Behind a pooler it does not, since the
     * setting would stay with the backend and reach other clients: use {@code SET LOCAL} there.
     */
    public static boolean setForSession(Connection connection, String name, String value) throws SQLException {
        String sql = "SELECT pg_catalog.set_config(?, ?, false) WHERE pg_catalog.pg_backend_pid() = ?";
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setString(1, name);
            statement.setString(2, value);
            statement.setInt(3, announcedPid(connection));
            try (ResultSet rows = statement.executeQuery()) {
                return rows.next();
            }
        }
    }

    /** Sends a user's SQL exactly as it is written: {@code ?} and <code>{...}</code> mean nothing to the driver. */
    public static void execute(Connection connection, String sql) throws SQLException {
        if (CopyOut.is(sql)) {
            CopyOut.run(connection, sql);
            return;
        }
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    /** The one value of a query, as the server prints it; empty for NULL or no row. */
    public static String value(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            return rows.next() ? Objects.requireNonNullElse(rows.getString(1), "") : "";
        }
    }

    /** Evaluates a user's query, which must give one boolean. */
    public static boolean check(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            ResultSet rows = statement.executeQuery(query);
            if (rows.getMetaData().getColumnCount() == 1
                    && rows.next()
                    && rows.getObject(1) instanceof Boolean answer) {
                return answer;
            }
            throw new SQLException("the query must give one boolean that is not NULL");
        }
    }

    public static boolean isStandby(Connection connection) throws SQLException {
        return value(connection, "SELECT pg_catalog.pg_is_in_recovery()").equals("t");
    }

    /** The process id given at login. A pooler makes one up, so it differs from {@code pg_backend_pid()}. */
    public static int announcedPid(Connection connection) throws SQLException {
        return connection.unwrap(PGConnection.class).getBackendPID();
    }

    /**
     * Asks the server to cancel what the connection runs; false if it is closed. The request travels on a socket of its
     * own and needs neither a login nor a free connection slot.
     */
    public static boolean cancelStatement(Connection connection) {
        try {
            connection.unwrap(PGConnection.class).cancelQuery();
            return true;
        } catch (SQLException closed) {
            return false;
        }
    }

    /** Closes the socket under a statement that is getting no answer. */
    public static void abort(Connection connection) {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException alreadyClosed) {
            // That was the aim.
        }
    }

    /** For when nothing can be done about a failure to close. */
    public static void close(Connection connection) {
        try {
            connection.close();
        } catch (SQLException alreadyBroken) {
            // The server ends a session whose socket has gone.
        }
    }
}

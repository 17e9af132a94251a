package dev.pista.engine.apply;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.CopyOut;
import dev.pista.engine.database.connect.Poolers;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.util.PSQLWarning;

/** The one connection that holds the exclusive lock and runs the DDL. It is never replaced: the lock would be gone. */
final class WorkingSession implements AutoCloseable {
    private static final String NEEDS_DIRECT_CONNECTION =
            "apply needs one backend for its lock and its settings, so connect directly or through session pooling";
    /** How long the server has to confirm a cancel before it counts as out of reach. */
    private static final Duration CANCEL_PATIENCE = Duration.ofSeconds(8);

    private static final int CLEAN_UP_ATTEMPTS = 4;
    /** Files are read with standard strings, and routines may be created before what their bodies use. */
    private static final String SETTINGS = "SET standard_conforming_strings = on; SET check_function_bodies = off";
    /** A role that hides warnings from its clients must not hide that a statement did nothing. */
    private static final String WARNINGS = """
            SELECT pg_catalog.set_config('client_min_messages', 'warning', false)
            WHERE pg_catalog.current_setting('client_min_messages') = 'error'""";
    /** With these the server drops our locks when we die or the network does. Each is set only if it is off. */
    private static final String SAFEGUARDS = """
            SELECT pg_catalog.set_config(name, value, false) FROM (VALUES
                ('idle_in_transaction_session_timeout', '1min'), ('tcp_user_timeout', '60s')) AS wanted (name, value)
            WHERE pg_catalog.current_setting(name) = '0';
            SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 5""";

    private final Connection connection;
    private final Cancellation cancellation;
    private final Consumer<String> warnings;
    private final Cancellation closed = new Cancellation();
    private final Cancellation.Registration cancelling;
    private final Cancellation.Registration givingUp;
    private int pid;
    private boolean proxied;
    private @Nullable List<String> searchPath;
    private final Map<String, Duration> timeSettings = new HashMap<>();

    WorkingSession(Target target, Cancellation cancellation, Consumer<String> warnings) {
        this.cancellation = cancellation;
        this.warnings = warnings;
        connection = Connections.openDetached(target, false, cancellation);
        cancelling = cancellation.register(connection);
        givingUp = cancellation.onRequest(this::abortUnlessClosedSoon);
    }

    /** Refuses what cannot be applied to, before anything is set or locked there. */
    void prepare(Target target) throws SQLException {
        if (Connections.isStandby(connection)) {
            throw new PistaException(target.describe() + " is a standby: apply to the primary");
        }
        pid = Poolers.backendPid(connection);
        proxied = pid != Connections.announcedPid(connection);
        if (proxied && Poolers.sharesBackends(connection, target, cancellation)) {
            throw new PistaException(target.describe() + " is a transaction pooler: " + NEEDS_DIRECT_CONNECTION);
        }
        requireSameBackend();
        execute(SETTINGS + ";" + WARNINGS + ";" + SAFEGUARDS);
        try {
            execute("SET client_connection_check_interval = '500ms'");
        } catch (SQLException failure) {
            // A server on Windows cannot make this check, and says that the value is invalid.
            if (!ServerErrors.is(failure, "22023")) {
                throw failure;
            }
        }
    }

    Connection connection() {
        return connection;
    }

    int pid() {
        return pid;
    }

    void requireSameBackend() throws SQLException {
        int now = proxied ? Poolers.backendPid(connection) : pid;
        if (now != pid) {
            throw new PistaException("a transaction pooler has swapped backend " + pid + " for " + now + ": "
                    + NEEDS_DIRECT_CONNECTION + ". Backend " + pid
                    + " keeps this run's settings and any exclusive lock until it is ended");
        }
    }

    void execute(String sql) throws SQLException {
        if (CopyOut.is(sql)) {
            CopyOut.run(connection, sql);
            return;
        }
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
            for (SQLWarning each = statement.getWarnings(); each != null; each = each.getNextWarning()) {
                // Unlike a notice, a warning may mean that the statement did nothing, as after a GRANT.
                if (each instanceof PSQLWarning notice
                        && "WARNING".equals(notice.getServerErrorMessage().getSeverity())) {
                    warnings.accept(String.valueOf(each.getMessage()));
                }
            }
        }
    }

    boolean isTrue(String query) throws SQLException {
        return Connections.value(connection, query).equals("t");
    }

    void useSearchPath(List<String> path) throws SQLException {
        if (!path.equals(searchPath)) {
            execute("SET search_path TO "
                    + (path.isEmpty()
                            ? "''"
                            : path.stream().map(Quoting::literal).collect(joining(", "))));
            searchPath = path;
        }
    }

    /** Zero if there is none. */
    Duration lockTimeout() throws SQLException {
        return timeSetting("lock_timeout");
    }

    Duration deadlockTimeout() throws SQLException {
        return timeSetting("deadlock_timeout");
    }

    /** After SQL that may have changed them. */
    void forgetSettings() {
        searchPath = null;
        timeSettings.clear();
    }

    private Duration timeSetting(String name) throws SQLException {
        Duration known = timeSettings.get(name);
        if (known == null) {
            String millis = "SELECT setting FROM pg_catalog.pg_settings WHERE name = " + Quoting.literal(name);
            known = Duration.ofMillis(Long.parseLong(Connections.value(connection, millis)));
            timeSettings.put(name, known);
        }
        return known;
    }

    boolean inTransaction() throws SQLException {
        return connection.unwrap(BaseConnection.class).getTransactionState() != TransactionState.IDLE;
    }

    /** Whether the server has answered with a plain error, so that the failed statement is known not to have committed. */
    boolean survived(SQLException failure) {
        return ServerErrors.isFromServer(failure)
                && !String.valueOf(failure.getSQLState()).matches("08.*|57P.*")
                && isOpen();
    }

    boolean isOpen() {
        try {
            return !connection.isClosed();
        } catch (SQLException broken) {
            return false;
        }
    }

    /** If it cannot be done, the connection is closed, which comes to the same. */
    void rollBack() {
        forgetSettings();
        for (int attempt = 0; attempt < CLEAN_UP_ATTEMPTS; attempt++) {
            try {
                if (inTransaction()) {
                    execute("ROLLBACK");
                }
                return;
            } catch (SQLException failure) {
                // A cancel that was meant for the statement before may hit this one.
            }
        }
        Connections.close(connection);
    }

    /** Lets the clean-up run in peace. */
    void stopCancelling() {
        cancelling.close();
    }

    @Override
    public void close() {
        cancelling.close();
        Connections.close(connection);
        givingUp.close();
        closed.request();
    }

    private void abortUnlessClosedSoon() {
        if (!closed.await(CANCEL_PATIENCE)) {
            Connections.abort(connection);
        }
    }
}

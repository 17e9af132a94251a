package dev.pista.engine.database.connect;

import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.sql.SQLException;

/** Tells a direct connection from one through a pooler, and session pooling from transaction pooling. */
public final class Poolers {
    private static final int SAMPLES = 3;
    private static final int PATIENCE_MILLIS = 3000;

    private Poolers() {}

    public static int backendPid(Connection connection) throws SQLException {
        return Integer.parseInt(Connections.value(connection, "SELECT pg_catalog.pg_backend_pid()"));
    }

    /**
     * Whether the connection is seen to change its backend, or to share it with a second one. It leaves no state on any
     * backend. True is proof; false is only likely.
     */
    public static boolean sharesBackends(Connection connection, Target target, Cancellation cancellation)
            throws SQLException {
        int pid = backendPid(connection);
        if (pid == Connections.announcedPid(connection)) {
            return false;
        }
        for (int i = 0; i < SAMPLES; i++) {
            if (backendPid(connection) != pid) {
                return true;
            }
        }
        return secondConnectionGets(pid, target, cancellation) || backendPid(connection) != pid;
    }

    private static boolean secondConnectionGets(int pid, Target target, Cancellation cancellation) {
        try (Connection second = Connections.openDetached(target.withReadOnly(false), false, cancellation)) {
            second.setNetworkTimeout(Runnable::run, PATIENCE_MILLIS);
            return backendPid(second) == pid;
        } catch (SQLException | PistaException noSecondBackend) {
            cancellation.throwIfRequested();
            return false;
        }
    }
}

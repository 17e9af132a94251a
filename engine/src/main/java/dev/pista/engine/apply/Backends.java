package dev.pista.engine.apply;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** Looks at other sessions, and stops them when the user says so. */
public final class Backends {
    private static final String DETAILS = """
            SELECT p.pid, coalesce(a.usename, ''), coalesce(a.application_name, ''), coalesce(a.state, ''),
                   coalesce(a.query, ''),
                   (extract(epoch FROM a.backend_start) * 1000000)::bigint,
                   (extract(epoch FROM pg_catalog.clock_timestamp() - a.xact_start) * 1000)::bigint
            FROM (SELECT DISTINCT pid FROM (%s) AS found (pid)) p
            LEFT JOIN pg_catalog.pg_stat_activity a USING (pid)
            WHERE a.pid IS NOT NULL OR p.pid = 0
            ORDER BY a.xact_start, p.pid""";

    private Backends() {}

    /** The sessions whose pids a query of ours gives, oldest transaction first. */
    public static List<Backend> find(Connection connection, String pidQuery) throws SQLException {
        List<Backend> backends = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(DETAILS.formatted(pidQuery))) {
            while (rows.next()) {
                // As a number, since the driver reads timestamps in only one DateStyle.
                Long started = rows.getObject(6, Long.class);
                Long age = rows.getObject(7, Long.class);
                backends.add(new Backend(
                        rows.getInt(1),
                        rows.getString(2),
                        rows.getString(3),
                        rows.getString(4),
                        rows.getString(5),
                        started == null ? null : Instant.EPOCH.plus(started, ChronoUnit.MICROS),
                        age == null ? null : Duration.ofMillis(age)));
            }
        }
        return backends;
    }

    /** Cancels its query, which does nothing to a session that is idle in a transaction. False if it has gone. */
    public static boolean cancel(Target target, Backend backend) {
        return signal(target, backend, "pg_cancel_backend");
    }

    /** Ends the session, which rolls its transaction back. False if it has gone. */
    public static boolean terminate(Target target, Backend backend) {
        return signal(target, backend, "pg_terminate_backend");
    }

    private static boolean signal(Target target, Backend backend, String function) {
        if (target.readOnly()) {
            throw new PistaException("this connection is marked read-only, so it does not stop other sessions");
        }
        // A pid may have passed to another session since it was shown.
        String sql = "SELECT pg_catalog." + function + "(pid) FROM pg_catalog.pg_stat_activity"
                + " WHERE pid = ? AND coalesce(usename, '') = ? AND backend_start IS NOT DISTINCT FROM ?::timestamptz";
        try (Connection connection = Connections.open(target, false, new Cancellation());
                PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setInt(1, backend.pid());
            statement.setString(2, backend.user());
            statement.setString(
                    3, backend.started() == null ? null : backend.started().toString());
            try (ResultSet rows = statement.executeQuery()) {
                return rows.next() && rows.getBoolean(1);
            }
        } catch (SQLException failure) {
            throw new PistaException(
                    "failed to stop session " + backend.pid() + ": " + ServerErrors.describeFully(failure), failure);
        }
    }
}

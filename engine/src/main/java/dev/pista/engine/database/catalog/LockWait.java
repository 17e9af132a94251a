package dev.pista.engine.database.catalog;

import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Secrets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Waits, for a limited time, until the tables that others have locked against readers are free. */
final class LockWait {
    private static final Duration DEFAULT_LIMIT = Duration.ofSeconds(5);
    private static final int QUERY_EXCERPT = 120;

    /** A request that is still queued holds up readers just as a granted one does. */
    private static final String LOCKS = """
            FROM pg_locks l JOIN pg_class c ON c.oid = l.relation LEFT JOIN pg_stat_activity a ON a.pid = l.pid
            WHERE l.mode = 'AccessExclusiveLock' AND l.locktype = 'relation' AND l.pid IS DISTINCT FROM pg_backend_pid()
              AND l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
              AND (c.relnamespace = %s OR c.relnamespace = 'pg_catalog'::regnamespace)""";

    private static final String BLOCKERS = """
            SELECT l.pid, a.usename, a.application_name, a.state, a.query, bool_or(l.granted) AS granted,
                   (array_agg(c.oid::regclass::text ORDER BY c.relkind IN ('i', 'I', 'S'), c.relname))[1] AS relation,
                   array_to_string(pg_blocking_pids(l.pid), ', ') AS behind
            %s GROUP BY l.pid, a.usename, a.application_name, a.state, a.query ORDER BY l.pid""";

    private final Connection connection;
    private @Nullable Instant started;

    LockWait(Connection connection) {
        this.connection = connection;
    }

    /**
     * Returns when it is worth reading again. All calls share one limit: the session's {@code lock_timeout}, if it
     * has one.
     *
     * @throws PistaException naming who is in the way, once the time is up
     */
    void await(Survey survey) throws SQLException {
        Duration limit = survey.lockTimeout().isZero() ? DEFAULT_LIMIT : survey.lockTimeout();
        if (started == null) {
            started = Instant.now();
        }
        String locks = LOCKS.formatted(CatalogContents.anyOf(survey.schemasToRead()));
        long left = Duration.between(Instant.now(), started.plus(limit)).toMillis();
        if (left <= 0 || !becomeFree(locks, left)) {
            throw new PistaException("failed to read the catalog: gave up after " + limit.toMillis()
                    + " ms of waiting for a lock: " + blockers(locks));
        }
    }

    /** Measuring a table takes the weakest lock and gives it back, and needs no privilege. */
    private boolean becomeFree(String locks, long millis) throws SQLException {
        try {
            Batch.begin()
                    .command("SET LOCAL lock_timeout = " + millis)
                    .query(new Query("SELECT count(pg_relation_size(c.oid)) " + locks, row -> {}))
                    .command("COMMIT")
                    .run(connection);
            return true;
        } catch (SQLException e) {
            if (isTimeout(e)) {
                return false;
            }
            throw e;
        }
    }

    static boolean isTimeout(SQLException e) {
        return "55P03".equals(e.getSQLState());
    }

    private String blockers(String locks) {
        StringJoiner blockers = new StringJoiner("; ").setEmptyValue("other sessions keep locking tables");
        Batch.ask(
                connection,
                "who holds a lock",
                List.of(new Query(BLOCKERS.formatted(locks), row -> blockers.add(blocker(row)))));
        return blockers.toString();
    }

    private static String blocker(Row row) throws SQLException {
        String relation = row.text("relation");
        if (row.optionalText("pid") == null) {
            return "a prepared transaction holds ACCESS EXCLUSIVE on " + relation;
        }
        StringJoiner details = new StringJoiner(", ", " (", ")").setEmptyValue("");
        for (String column : List.of("usename", "application_name", "state", "query")) {
            String text = Objects.requireNonNullElse(row.optionalText(column), "");
            String detail =
                    (column.equals("query") ? Secrets.hideInQuery(text) : text).replaceAll("[\\s\\p{Cntrl}]+", " ");
            if (!detail.isEmpty()) {
                details.add(Quoting.truncate(detail, QUERY_EXCERPT));
            }
        }
        String session = "pid " + row.text("pid") + details;
        return row.flag("granted")
                ? session + " holds ACCESS EXCLUSIVE on " + relation
                : session + " is queued for ACCESS EXCLUSIVE on " + relation + ", behind pid " + row.text("behind");
    }
}

package dev.pista.engine.apply;

import dev.pista.engine.connect.Background;
import dev.pista.engine.connect.Cancellation;
import dev.pista.engine.connect.Connections;
import dev.pista.engine.connect.ServerErrors;
import dev.pista.engine.connect.Target;
import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A second connection that sees who blocks the working one and how far an index has got. It is opened before the first
 * statement, whose queue may use up every connection slot. The run does not depend on it.
 */
final class Watcher implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);
    /** Looking at locks holds up the lock manager for a moment, so long steps are looked at less often. */
    private static final Duration SLOW_POLL = Duration.ofMillis(500);

    private static final Duration HEAD_START = Duration.ofSeconds(2);
    private static final String QUEUED = """
            SELECT count(*) FROM (SELECT DISTINCT pid FROM pg_catalog.pg_locks WHERE NOT granted) waiting
            WHERE %s = ANY (pg_catalog.pg_blocking_pids(pid))""";
    private static final String PROGRESS = """
            SELECT phase, CASE WHEN tuples_total > 0 THEN 100 * tuples_done / tuples_total
                               WHEN blocks_total > 0 THEN 100 * blocks_done / blocks_total END::int
            FROM pg_catalog.pg_stat_progress_create_index WHERE pid = %s AND phase IS NOT NULL""";

    private final Cancellation stopped = new Cancellation();
    private final Cancellation ready = new Cancellation();
    private final Ledger ledger;
    private final int pid;

    private Watcher(Ledger ledger, int pid) {
        this.ledger = ledger;
        this.pid = pid;
    }

    static Watcher start(Target target, int pid, Ledger ledger, Cancellation cancellation) {
        Watcher watcher = new Watcher(ledger, pid);
        Background.start("pista-watcher", () -> watcher.watch(target));
        Cancellation.Registration impatience = cancellation.onRequest(watcher.ready::request);
        try (impatience) {
            watcher.ready.await(HEAD_START);
        }
        return watcher;
    }

    @Override
    public void close() {
        synchronized (ledger) {
            stopped.request();
        }
    }

    private void watch(Target target) {
        try (Connection connection = Connections.openDetached(target, true, stopped)) {
            ready.request();
            Duration pause = POLL;
            while (!stopped.await(pause)) {
                Optional<Ledger.Attempt> attempt = ledger.running();
                Duration age = attempt.map(running -> running.clock().elapsed()).orElse(Duration.ZERO);
                if (age.compareTo(POLL) >= 0) {
                    look(connection, attempt.orElseThrow());
                }
                pause = age.compareTo(HEAD_START) > 0 ? SLOW_POLL : POLL;
            }
        } catch (SQLException failure) {
            giveUp(ServerErrors.describe(failure));
        } catch (PistaException failure) {
            giveUp(String.valueOf(failure.getMessage()));
        } finally {
            ready.request();
        }
    }

    private void giveUp(String why) {
        synchronized (ledger) {
            if (!stopped.isRequested()) {
                ledger.announce(new ApplyEvent.Warning("blockers and progress cannot be shown: " + why));
            }
        }
    }

    private void look(Connection connection, Ledger.Attempt attempt) throws SQLException {
        List<Backend> blockers =
                Backends.find(connection, "SELECT pg_catalog.unnest(pg_catalog.pg_blocking_pids(" + pid + "))");
        if (blockers.isEmpty()) {
            ledger.observe(attempt, blockers, 0, progress(connection, attempt.index()));
        } else {
            ledger.observe(
                    attempt,
                    blockers,
                    Integer.parseInt(Connections.value(connection, QUEUED.formatted(pid))),
                    Optional.empty());
        }
    }

    private Optional<ApplyEvent> progress(Connection connection, int index) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(PROGRESS.formatted(pid))) {
            return rows.next()
                    ? Optional.of(
                            new ApplyEvent.IndexProgress(index, rows.getString(1), rows.getObject(2, Integer.class)))
                    : Optional.empty();
        }
    }
}

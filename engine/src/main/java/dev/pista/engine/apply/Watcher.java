package dev.pista.engine.apply;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.DaemonThreads;
import dev.pista.engine.database.connect.Rows;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A second connection that sees who blocks the working one and how far an index has got, and tells the {@link
 * LockReferee}. It is opened before the first statement, whose queue may use up every connection slot. The run goes on
 * without it.
 */
final class Watcher implements AutoCloseable {
    /** Well below any sensible {@code deadlock_timeout}. */
    private static final Duration REFEREE_POLL = Duration.ofMillis(20);

    private static final Duration POLL = Duration.ofMillis(100);
    /** Looking at locks holds up the lock manager for a moment, so long steps are looked at less often. */
    private static final Duration SLOW_POLL = Duration.ofMillis(500);

    private static final Duration HEAD_START = Duration.ofSeconds(2);
    private static final String QUEUED = """
            SELECT count(*) FROM (SELECT DISTINCT pid FROM pg_catalog.pg_locks WHERE NOT granted) waiting
            WHERE %s = ANY (pg_catalog.pg_blocking_pids(pid))""";
    /** This takes no lock of the lock manager's. It says yes if the role may not see the answer. */
    private static final String MAY_BE_WAITING = """
            SELECT pid FROM pg_catalog.pg_stat_get_activity(%s)
            WHERE wait_event_type = 'Lock' OR state IS DISTINCT FROM 'active'""";
    /** The relation that it waits for, and whether those that it waits for wait for it in turn. */
    private static final String WAIT = """
            WITH RECURSIVE ahead (pid) AS (
                SELECT pg_catalog.unnest(pg_catalog.pg_blocking_pids(%1$s))
                UNION SELECT pg_catalog.unnest(pg_catalog.pg_blocking_pids(pid)) FROM ahead)
            SELECT coalesce(relation, 0), %1$s IN (SELECT pid FROM ahead)
            FROM pg_catalog.pg_lock_status() WHERE pid = %1$s AND NOT granted""";

    private static final String PROGRESS = """
            SELECT phase, CASE WHEN tuples_total > 0 THEN 100 * tuples_done / tuples_total
                               WHEN blocks_total > 0 THEN 100 * blocks_done / blocks_total END::int
            FROM pg_catalog.pg_stat_progress_create_index WHERE pid = %s AND phase IS NOT NULL""";

    private final Cancellation stopped = new Cancellation();
    private final Cancellation ready = new Cancellation();
    private final Ledger ledger;
    private final LockReferee referee;
    private final int pid;

    private Watcher(Ledger ledger, LockReferee referee, int pid) {
        this.referee = referee;
        this.ledger = ledger;
        this.pid = pid;
    }

    /** It borrows the connection of a shared lock, if there is one. */
    static Watcher start(
            Target target,
            @Nullable SharedLock lock,
            int pid,
            Ledger ledger,
            LockReferee referee,
            Cancellation cancellation) {
        Watcher watcher = new Watcher(ledger, referee, pid);
        DaemonThreads.start("pista-watcher", () -> watcher.watch(target, lock));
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

    private void watch(Target target, @Nullable SharedLock lock) {
        try (Connection own = lock == null ? Connections.openDetached(target, true, stopped) : null) {
            Connection connection = lock == null ? requireNonNull(own) : lock.connection();
            referee.setWatched(true);
            ready.request();
            Stopwatch sinceLook = Stopwatch.start();
            while (!stopped.await(REFEREE_POLL)) {
                Optional<Stopwatch> turn = referee.turn();
                if (turn.isPresent()) {
                    inform(connection, turn.get());
                }
                Optional<Ledger.Attempt> attempt = ledger.running();
                Duration age = attempt.map(running -> running.clock().elapsed()).orElse(Duration.ZERO);
                Duration pause = age.compareTo(HEAD_START) > 0 ? SLOW_POLL : POLL;
                if (age.compareTo(POLL) >= 0 && sinceLook.elapsed().compareTo(pause) >= 0) {
                    look(connection, attempt.orElseThrow());
                    sinceLook = Stopwatch.start();
                }
            }
        } catch (SQLException failure) {
            giveUp(ServerErrors.describe(failure));
        } catch (PistaException failure) {
            giveUp(String.valueOf(failure.getMessage()));
        } finally {
            referee.setWatched(false);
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

    private void inform(Connection connection, Stopwatch turn) throws SQLException {
        List<List<String>> wait =
                Rows.of(connection, MAY_BE_WAITING.formatted(pid)).isEmpty()
                        ? List.of()
                        : Rows.of(connection, WAIT.formatted(pid));
        if (wait.isEmpty()) {
            referee.sawWorking();
        } else {
            referee.sawWaiting(
                    turn, Long.parseLong(wait.get(0).get(0)), wait.get(0).get(1).equals("t"));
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

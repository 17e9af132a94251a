package dev.pista.engine.apply;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.CancelledException;
import dev.pista.engine.text.Durations;
import dev.pista.engine.text.PistaException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * pistachio's advisory lock. It is polled for by a session that is idle in between: one that waited inside
 * {@code pg_advisory_lock} would hold a snapshot, and deadlock with the holder's concurrent index build.
 */
final class ExclusiveLock {
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final String KEY = "1349088116, pg_catalog.hashtext(pg_catalog.current_database())";
    private static final String HOLDERS = """
            SELECT pid FROM pg_catalog.pg_locks
            WHERE locktype = 'advisory' AND granted AND objsubid = 2 AND classid = 1349088116
              AND objid = pg_catalog.hashtext(pg_catalog.current_database())::oid
              AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = pg_catalog.current_database())""";

    private ExclusiveLock() {}

    static void acquire(
            WorkingSession session, @Nullable Duration patience, Cancellation cancellation, Consumer<ApplyEvent> events)
            throws SQLException {
        Stopwatch waiting = Stopwatch.start();
        while (!session.isTrue("SELECT pg_catalog.pg_try_advisory_lock(" + KEY + ")")) {
            if (patience == null) {
                throw new PistaException("another exclusive apply is running (--exclusive-wait waits for it)");
            }
            Duration left = patience.isZero() ? POLL : patience.minus(waiting.elapsed());
            if (left.isNegative()) {
                throw new PistaException("another exclusive apply did not finish within " + Durations.format(patience));
            }
            Backend holder = Backends.find(session.connection(), HOLDERS).stream()
                    .findFirst()
                    .orElse(null);
            events.accept(new ApplyEvent.WaitingForExclusiveLock(holder, waiting.elapsed(), patience));
            if (cancellation.await(left.compareTo(POLL) < 0 ? left : POLL)) {
                throw new CancelledException();
            }
            session.requireSameBackend();
        }
    }

    /** The user's own SQL can give it up, as {@code DISCARD ALL} does. */
    static void requireHeld(WorkingSession session) throws SQLException {
        if (!session.isTrue("SELECT EXISTS (" + HOLDERS + " AND pid = pg_catalog.pg_backend_pid())")) {
            throw new PistaException(
                    "pre-SQL or an execute statement has released the exclusive lock, so the apply has stopped");
        }
    }

    /** Closing the connection releases it too, but a moment later, when the next apply may have asked already. */
    static void release(WorkingSession session) {
        try {
            session.execute("SELECT pg_catalog.pg_advisory_unlock_all()");
        } catch (SQLException lost) {
            // The lock goes with the session.
        }
    }
}

package dev.pista.engine.apply;

import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.plan.rewrite.Helpers;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Ends two kinds of wait that the server would let go on. The server's lock timeout starts anew for each lock, so this
 * adds up the waits of a transaction. And the server breaks a deadlock by failing whoever finds it, which is often a
 * client, so this cancels our own statement first. The {@link Watcher} reports what it sees, from its own thread.
 */
final class LockReferee {
    private static final String DEADLOCK_DETECTED = "40P01";

    /** Why a statement did not get its locks. */
    enum Ruling {
        TIMED_OUT,
        GAVE_WAY
    }

    private final WorkingSession session;
    private boolean watched;
    private Duration spent = Duration.ZERO;
    private Duration limit = Duration.ZERO;
    /** Since the running statement was sent; null if none is being refereed. */
    private @Nullable Stopwatch turn;
    /** Since the statement was last seen waiting; null if it was last seen working. */
    private @Nullable Stopwatch waiting;

    private @Nullable Ruling ruling;
    private long contested;

    LockReferee(WorkingSession session) {
        this.session = session;
    }

    /** Gives the next attempt the whole lock timeout. */
    synchronized void resetClock() {
        spent = Duration.ZERO;
    }

    /** Counts time that was spent waiting outside a statement. */
    synchronized void charge(Duration wait) {
        spent = spent.plus(wait);
    }

    /** What remains of the lock timeout, at least the server's shortest; zero if there is none. */
    Duration remaining() throws SQLException {
        Duration whole = session.lockTimeout();
        synchronized (this) {
            return whole.isZero()
                    ? whole
                    : Duration.ofMillis(Math.max(1, whole.minus(spent).toMillis()));
        }
    }

    synchronized boolean isOutOfTime() {
        return !limit.isZero() && spent.compareTo(limit) >= 0;
    }

    /** Runs a statement that does nothing but wait, so that all its time counts. */
    void await(String sql) throws SQLException {
        Duration before = spent();
        Stopwatch clock = Stopwatch.start();
        try {
            execute(sql, session.lockTimeout());
        } finally {
            charge(before.plus(clock.elapsed()).minus(spent()));
        }
    }

    /** The failure to throw when waiting for the relation would close a deadlock. */
    synchronized SQLException giveWay(long relation) {
        contested = relation;
        return new SQLException("a deadlock was about to form", DEADLOCK_DETECTED);
    }

    /** Empty if the failure is not about a wait for locks. */
    synchronized Optional<Ruling> rulingOn(SQLException failure) {
        if (ServerErrors.is(failure, ServerErrors.LOCK_NOT_AVAILABLE)) {
            return Optional.of(Ruling.TIMED_OUT);
        } else if (ServerErrors.is(failure, DEADLOCK_DETECTED) || ServerErrors.is(failure, Helpers.BEHIND)) {
            return Optional.of(Ruling.GAVE_WAY);
        }
        return Optional.ofNullable(ServerErrors.is(failure, ServerErrors.QUERY_CANCELED) ? ruling : null);
    }

    /** The OID of the relation that we gave way over; 0 if it is not known. */
    synchronized long contested() {
        return contested;
    }

    synchronized void forgetRuling() {
        contested = 0;
        ruling = null;
    }

    synchronized void setWatched(boolean now) {
        watched = now;
    }

    synchronized boolean isWatched() {
        return watched;
    }

    /** The statement to look at, if one is running. */
    synchronized Optional<Stopwatch> turn() {
        return Optional.ofNullable(turn);
    }

    synchronized void sawWorking() {
        waiting = null;
    }

    /**
     * Only the time between two sightings counts, so a wait is never overrated. The cancel is sent under the monitor,
     * which keeps it from hitting the next statement.
     */
    synchronized void sawWaiting(Stopwatch seenTurn, long relation, boolean deadlocked) {
        if (!seenTurn.equals(turn)) {
            return;
        }
        if (waiting != null && !limit.isZero()) {
            spent = spent.plus(waiting.elapsed());
        }
        waiting = Stopwatch.start();
        if (deadlocked || isOutOfTime()) {
            ruling = deadlocked ? Ruling.GAVE_WAY : Ruling.TIMED_OUT;
            contested = deadlocked ? relation : 0;
            Connections.cancelStatement(session.connection());
        }
    }

    synchronized Duration spent() {
        return spent;
    }

    /** Runs a statement that gives way in a deadlock, and whose waits count toward the limit unless that is zero. */
    void execute(String sql, Duration allowed) throws SQLException {
        startTurn(allowed);
        try {
            session.execute(sql);
        } finally {
            endTurn();
        }
    }

    /** Runs a query that gives way in a deadlock, and that bounds its own waits. */
    boolean isTrue(String query) throws SQLException {
        startTurn(Duration.ZERO);
        try {
            return session.isTrue(query);
        } finally {
            endTurn();
        }
    }

    private synchronized void startTurn(Duration allowed) {
        limit = allowed;
        waiting = null;
        turn = Stopwatch.start();
    }

    private synchronized void endTurn() {
        turn = null;
    }
}

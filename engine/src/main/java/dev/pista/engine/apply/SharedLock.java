package dev.pista.engine.apply;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;

/**
 * One hold of the exclusive lock, for several applies to the same database at once. Its connection also serves them all
 * as their watcher, so it costs no connection of its own.
 */
public final class SharedLock implements AutoCloseable {
    private final WorkingSession session;

    private SharedLock(WorkingSession session) {
        this.session = session;
    }

    /** Waits for the lock as the exclusion allows. */
    public static SharedLock acquire(
            Target target, ApplyOptions.Exclusion exclusion, Cancellation cancellation, Consumer<ApplyEvent> events) {
        WorkingSession session =
                new WorkingSession(target, cancellation, text -> events.accept(new ApplyEvent.Warning(text)));
        try {
            session.prepare(target);
            ExclusiveLock.acquire(session, exclusion.patience(), cancellation, events);
            // From now on it runs only the watchers' queries, which go on until the cancel is confirmed.
            session.stopCancelling();
            return new SharedLock(session);
        } catch (SQLException failure) {
            session.close();
            cancellation.throwIfRequested();
            throw new PistaException(
                    "failed to take the exclusive lock: " + ServerErrors.describeFully(failure), failure);
        } catch (RuntimeException failure) {
            session.close();
            throw failure;
        }
    }

    /** The lock goes with its session, which an administrator or the network may have ended. */
    void requireHeld() {
        try {
            ExclusiveLock.requireHeld(session);
        } catch (SQLException lost) {
            throw new PistaException(
                    "the session that held the exclusive lock has ended: " + ServerErrors.describe(lost), lost);
        }
    }

    Connection connection() {
        return session.connection();
    }

    @Override
    public void close() {
        ExclusiveLock.release(session);
        session.close();
    }
}

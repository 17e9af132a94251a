package dev.pista.engine.database.connect;

import java.sql.Connection;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A user's wish to stop one piece of work. Once made, it stands: new work needs a new one. */
public final class Cancellation {
    private static final Duration REPEAT = Duration.ofMillis(250);

    private final CountDownLatch requested = new CountDownLatch(1);
    private final Set<Runnable> callbacks = ConcurrentHashMap.newKeySet();

    /** Ends an interest in the request. */
    public interface Registration extends AutoCloseable {
        @Override
        void close();
    }

    /** Never blocks: callbacks run on threads of their own. */
    public void request() {
        requested.countDown();
        callbacks.forEach(this::fire);
    }

    public boolean isRequested() {
        return requested.getCount() == 0;
    }

    public void throwIfRequested() {
        if (isRequested()) {
            throw new CancelledException();
        }
    }

    /** Sleeps for the time or until the request, and says whether it was made. An interrupt counts as one. */
    public boolean await(Duration time) {
        try {
            return requested.await(time.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            request();
            return true;
        }
    }

    /** Runs the callback once when the request is made, or now if it has been. */
    public Registration onRequest(Runnable callback) {
        callbacks.add(callback);
        if (isRequested()) {
            fire(callback);
        }
        return () -> callbacks.remove(callback);
    }

    /**
     * Once the request is made, has the server cancel whatever the connection runs. A cancel that arrives between two
     * statements is lost, so it is repeated until the registration or the connection is closed.
     */
    public Registration register(Connection connection) {
        Cancellation released = new Cancellation();
        Registration repeating = onRequest(() -> {
            boolean open = true;
            while (open && !released.isRequested()) {
                open = Connections.cancelStatement(connection) && !released.await(REPEAT);
            }
        });
        return () -> {
            repeating.close();
            released.request();
        };
    }

    private void fire(Runnable callback) {
        if (callbacks.remove(callback)) {
            DaemonThreads.start("pista-cancel", callback);
        }
    }
}

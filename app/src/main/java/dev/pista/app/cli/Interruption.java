package dev.pista.app.cli;

import dev.pista.engine.database.connect.Cancellation;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Carries Ctrl-C and SIGTERM to the running command. */
public final class Interruption {
    /** A rollback can take a while, but a dead network must not keep the process for ever. */
    private static final long GRACE_SECONDS = 30;

    private final Cancellation cancellation = new Cancellation();
    private final CountDownLatch finished = new CountDownLatch(1);
    private volatile boolean heeded;
    private volatile BooleanSupplier reading = () -> false;

    /** Cancels the command, and waits until it has stopped its work on the server and said what it left. */
    public void interrupt() {
        cancellation.request();
        try {
            while (reading.getAsBoolean() && !finished.await(1, TimeUnit.SECONDS)) {
                // A pager takes Ctrl-C as its own key, and would fight the shell for the terminal if it were left
                // behind.
            }
            if (heeded && !finished.await(GRACE_SECONDS, TimeUnit.SECONDS)) {
                System.err.println("pista: error: the server did not confirm the cancel; the outcome is unknown");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    Cancellation cancellation() {
        heeded = true;
        return cancellation;
    }

    /** The process outlives a signal for as long as the user is in the pager. */
    void outlast(BooleanSupplier pagerIsOpen) {
        reading = pagerIsOpen;
    }

    void finish() {
        finished.countDown();
    }
}

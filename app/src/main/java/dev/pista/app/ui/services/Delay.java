package dev.pista.app.ui.services;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import javafx.application.Platform;

/**
 * Runs an action on the FX thread some time after it was last started. An animation would wait for the next frame, and
 * keep frames coming while the window is idle. For the FX thread.
 */
public final class Delay {
    private final Executor later;
    private final Runnable action;
    private long starts;

    public Delay(Duration duration, Runnable action) {
        this.later = CompletableFuture.delayedExecutor(duration.toNanos(), TimeUnit.NANOSECONDS, Platform::runLater);
        this.action = action;
    }

    /** Starts the wait afresh. */
    public void start() {
        long start = ++starts;
        later.execute(() -> {
            if (start == starts) {
                action.run();
            }
        });
    }

    public void stop() {
        starts++;
    }
}

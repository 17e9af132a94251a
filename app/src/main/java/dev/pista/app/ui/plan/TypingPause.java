package dev.pista.app.ui.plan;

import dev.pista.app.ui.services.Delay;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The wait after the last key. Nothing is shown during it, so that half-typed words cause no flicker, but work may start
 * partway through. For the FX thread.
 */
public final class TypingPause {
    public static final Duration LENGTH = Duration.ofMillis(150);
    private static final Duration LULL = Duration.ofMillis(60);

    private final Delay lull;
    private final Delay end = new Delay(LENGTH, this::release);
    private boolean running;
    private @Nullable Runnable heldBack;

    TypingPause(Runnable onLull) {
        lull = new Delay(LULL, onLull);
    }

    void restart() {
        running = true;
        lull.start();
        end.start();
    }

    boolean isRunning() {
        return running;
    }

    /** Runs the action now, or when the pause ends. Only the last action waits. */
    void whenOver(Runnable action) {
        heldBack = action;
        if (!running) {
            release();
        }
    }

    private void release() {
        Runnable action = heldBack;
        running = false;
        heldBack = null;
        if (action != null) {
            action.run();
        }
    }
}

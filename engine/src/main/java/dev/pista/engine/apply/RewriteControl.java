package dev.pista.engine.apply;

import java.util.concurrent.atomic.AtomicBoolean;

/** A user's say over the online rewrites of one apply. Any thread may call it, and no call blocks. */
public final class RewriteControl {
    private volatile boolean paused;
    private volatile boolean holding;
    private final AtomicBoolean released = new AtomicBoolean();

    /** The copy stops after its batch, and holds no lock while it is paused. An index build is not interrupted. */
    public void pause() {
        paused = true;
    }

    public void resume() {
        paused = false;
    }

    public boolean isPaused() {
        return paused;
    }

    /** Whether each rewrite waits before its swap until {@link #go} is called. */
    public void holdBeforeSwap(boolean hold) {
        holding = hold;
    }

    /** Lets one swap go ahead: the one that is held, or else the next. */
    public void go() {
        released.set(true);
    }

    /** Uses up the word to go. */
    boolean maySwap() {
        return !holding || released.getAndSet(false);
    }
}

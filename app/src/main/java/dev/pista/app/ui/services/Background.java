package dev.pista.app.ui.services;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javafx.application.Platform;

/** The bridge between the FX thread and work that waits for a file or a database. */
public final class Background {
    private static final Duration LAST_WRITES = Duration.ofSeconds(10);

    private final ExecutorService pool = Executors.newCachedThreadPool(daemons("pista-background"));
    private final ExecutorService files = Executors.newSingleThreadExecutor(daemons("pista-files"));
    private final Errors errors;

    public Background(Errors errors) {
        this.errors = errors;
    }

    public static ThreadFactory daemons(String name) {
        return work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    /** Runs the action on the FX thread: at once if this is it, otherwise soon. */
    public static void onFx(Runnable action) {
        if (Platform.isFxApplicationThread()) {
            action.run();
        } else {
            Platform.runLater(action);
        }
    }

    /** Runs any number of tasks side by side. */
    public Executor executor() {
        return pool;
    }

    /** Runs the work on another thread and hands its result to the FX thread. A failure is reported. */
    public <T> void run(Callable<T> work, Consumer<T> done) {
        run(work, done, failure -> errors.report("Could not finish", failure));
    }

    /** Runs the work on another thread and hands its result or its failure to the FX thread. */
    public <T> void run(Callable<T> work, Consumer<T> done, Consumer<Throwable> failed) {
        runOn(pool, work, done, failed);
    }

    /** Like {@link #run}, but after all file work asked for earlier, and finished before the program exits. */
    public <T> void runInOrder(Callable<T> work, Consumer<T> done, Consumer<Throwable> failed) {
        // A timer may still ask after the window has closed.
        if (!files.isShutdown()) {
            runOn(files, work, done, failed);
        }
    }

    /** Writes in order, and reports a failure under the given title. */
    public void write(String failureTitle, Write write) {
        Callable<Boolean> work = () -> {
            write.run();
            return true;
        };
        runInOrder(work, written -> {}, failure -> errors.report(failureTitle, failure));
    }

    /** Like {@link #run}, on a thread of the caller's. */
    public static <T> void runOn(Executor executor, Callable<T> work, Consumer<T> done, Consumer<Throwable> failed) {
        executor.execute(() -> {
            try {
                T result = work.call();
                Platform.runLater(() -> done.accept(result));
            } catch (Exception | Error failure) {
                Platform.runLater(() -> failed.accept(failure));
            }
        });
    }

    /** Waits for the writes that were asked for. */
    public void finishWrites() throws InterruptedException {
        files.shutdown();
        files.awaitTermination(LAST_WRITES.toSeconds(), TimeUnit.SECONDS);
    }

    /** Work on files that has no result. */
    public interface Write {
        void run() throws IOException;
    }
}

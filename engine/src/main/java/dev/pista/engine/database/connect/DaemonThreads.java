package dev.pista.engine.database.connect;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Threads that do not keep the process alive. */
public final class DaemonThreads {
    private DaemonThreads() {}

    public static Thread start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** Waits for work that cannot be interrupted. After a cancel it runs on, and its result is discarded. */
    static <T> T await(Supplier<T> work, Consumer<T> discard, Cancellation cancellation) {
        cancellation.throwIfRequested();
        CompletableFuture<T> result = new CompletableFuture<>();
        start("pista-connect", () -> {
            try {
                T value = work.get();
                if (!result.complete(value)) {
                    discard.accept(value);
                }
            } catch (RuntimeException | Error failure) {
                result.completeExceptionally(failure);
            }
        });
        Cancellation.Registration registration =
                cancellation.onRequest(() -> result.completeExceptionally(new CancelledException()));
        try (registration) {
            return result.join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }
}

package dev.pista.app.ui.compare;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.services.Background;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.workflow.compare.Comparison;
import dev.pista.engine.workflow.compare.ComparisonSession;
import dev.pista.engine.workflow.compare.Sides;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One reading of two sides, and the thread on which all work with it takes turns. For the FX thread. */
final class ComparisonRun {
    private final Cancellation cancellation = new Cancellation();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Background.daemons("pista-compare"));
    private final Sides sides;
    private final @Nullable ActiveConnection target;

    /** For the run's own thread. */
    private @Nullable ComparisonSession session;

    ComparisonRun(Sides sides, @Nullable ActiveConnection target) {
        this.sides = sides;
        this.target = target;
    }

    Sides sides() {
        return sides;
    }

    /** Null if the target is files. */
    @Nullable
    ActiveConnection target() {
        return target;
    }

    void start(ComparisonSession.Progress progress, Consumer<Comparison> done, Consumer<Throwable> failed) {
        Callable<Comparison> read = () -> {
            session = ComparisonSession.open(
                    sides,
                    cancellation,
                    (isSource, words) -> Background.onFx(() -> unlessClosed(() -> progress.report(isSource, words))));
            return session.compare();
        };
        run(read, done, failed);
    }

    /** Works with the session, once it is open. Neither result nor failure arrives after {@link #close}. */
    <T> void withSession(Function<ComparisonSession, T> work, Consumer<T> done, Consumer<Throwable> failed) {
        run(() -> work.apply(requireNonNull(session)), done, failed);
    }

    /** Stops what the servers are doing for it, and lets go of its connections. */
    void close() {
        cancellation.request();
        thread.execute(() -> Optional.ofNullable(session).ifPresent(ComparisonSession::close));
        thread.shutdown();
    }

    private <T> void run(Callable<T> work, Consumer<T> done, Consumer<Throwable> failed) {
        Callable<T> whileWanted = () -> {
            cancellation.throwIfRequested();
            return work.call();
        };
        Background.runOn(
                thread,
                whileWanted,
                result -> unlessClosed(() -> done.accept(result)),
                failure -> unlessClosed(() -> failed.accept(failure)));
    }

    private void unlessClosed(Runnable action) {
        if (!cancellation.isRequested()) {
            action.run();
        }
    }
}

package dev.pista.engine.workflow.fleet;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.ConnectFailure;
import dev.pista.engine.database.connect.ConnectionTest;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.workflow.session.PlanningSession;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * Runs work on databases, with no more connections at a time than there are jobs. A server that has not answered after a
 * second gives its turn to the next one, so that those which are down wait out their timeouts side by side.
 */
final class Lanes implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(1);

    private final int jobs;
    private final Semaphore turns;
    private final Cancellation cancellation;
    private final Map<String, ExecutorService> servers = new ConcurrentHashMap<>();
    /** One timeout speaks for all the databases of a server. */
    private final Map<String, ConnectFailure> down = new ConcurrentHashMap<>();

    Lanes(int jobs, Cancellation cancellation) {
        this.jobs = jobs;
        this.cancellation = cancellation;
        turns = new Semaphore(jobs, true);
    }

    /** Opens a read-only session, and closes it after the work. */
    <T> CompletableFuture<T> submit(Target target, Scope scope, Function<PlanningSession, T> work) {
        String server = target.value(Keyword.SSH).orElse("") + target.endpoints();
        Executor threads = servers.computeIfAbsent(server, key -> Executors.newFixedThreadPool(jobs, Lanes::thread));
        return CompletableFuture.supplyAsync(() -> run(server, target, scope, work), threads);
    }

    static Thread thread(Runnable work) {
        // The parser's limit on nesting counts on a deep stack.
        Thread thread = new Thread(null, work, "pista-fleet", 16 << 20);
        thread.setDaemon(true);
        return thread;
    }

    private <T> T run(String server, Target target, Scope scope, Function<PlanningSession, T> work) {
        turns.acquireUninterruptibly();
        AtomicBoolean connecting = new AtomicBoolean(true);
        CompletableFuture.delayedExecutor(GRACE.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> {
                    if (connecting.getAndSet(false)) {
                        turns.release();
                    }
                });
        PlanningSession session;
        try {
            session = connect(server, target, scope);
        } catch (RuntimeException failure) {
            if (connecting.getAndSet(false)) {
                turns.release();
            }
            throw failure;
        }
        if (!connecting.getAndSet(false)) {
            turns.acquireUninterruptibly();
        }
        try (session) {
            return work.apply(session);
        } finally {
            turns.release();
        }
    }

    private PlanningSession connect(String server, Target target, Scope scope) {
        ConnectFailure known = down.get(server);
        if (known != null) {
            throw known;
        }
        try {
            return PlanningSession.open(target, scope, cancellation);
        } catch (ConnectFailure failure) {
            if (failure.layer() == ConnectionTest.Layer.NETWORK) {
                down.put(server, failure);
            }
            throw failure;
        }
    }

    @Override
    public void close() {
        servers.values().forEach(ExecutorService::shutdown);
    }
}

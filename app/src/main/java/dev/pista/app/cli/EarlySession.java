package dev.pista.app.cli;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.schema.Dependencies;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.session.PlanningSession;
import java.sql.Connection;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Connects and reads the catalog on a thread of its own, while the command parses its files. */
final class EarlySession implements AutoCloseable {
    private final CompletableFuture<PlanningSession> session = new CompletableFuture<>();
    private final Cancellation cancellation = new Cancellation();
    private final Cancellation.Registration signal;
    private volatile @Nullable Connection writable;

    EarlySession(Invocation invocation, Target target) {
        signal = invocation.cancellation().onRequest(cancellation::request);
        Thread thread = new Thread(() -> open(invocation.config(), target), "pista-catalog");
        thread.setDaemon(true);
        thread.start();
    }

    PlanningSession await() {
        try {
            return session.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) requireNonNull(e.getCause());
        }
    }

    /** Does not wait for a server that is slow to answer: a mistake in the files is reported at once. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void close() {
        signal.close();
        if (!session.isDone()) {
            cancellation.request();
        }
        session.whenComplete((opened, failure) -> {
            if (opened != null) {
                opened.close();
            }
            Optional.ofNullable(writable).ifPresent(Connections::close);
        });
    }

    private void open(Config config, Target target) {
        PlanningSession opened = null;
        Dependencies dependencies;
        try {
            if (config.isOn(ConfigKey.NO_READ_ONLY)) {
                Connection connection = Connections.open(target, false, cancellation);
                writable = connection;
                opened = PlanningSession.on(connection, config.scope());
            } else {
                opened = PlanningSession.open(target, config.scope(), cancellation);
            }
            dependencies = opened.snapshot().dependencies();
        } catch (RuntimeException | Error e) {
            session.completeExceptionally(e);
            if (opened != null) {
                opened.close();
            }
            return;
        }
        session.complete(opened);
        // A plan with changes will want these, and can compare its objects meanwhile.
        dependencies.prepare();
    }
}

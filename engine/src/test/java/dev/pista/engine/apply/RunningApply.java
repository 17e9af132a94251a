package dev.pista.engine.apply;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.DaemonThreads;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.testing.Eventually;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;

/** An apply on a thread of its own. */
final class RunningApply {
    private final Cancellation cancellation = new Cancellation();
    private final List<ApplyEvent> events = new CopyOnWriteArrayList<>();
    private final CompletableFuture<ApplyOutcome> outcome;

    RunningApply(Target target, ApplyOptions options, Function<Connection, Plan> planner) {
        outcome = CompletableFuture.supplyAsync(
                () -> new Applier(target, options).apply(planner, cancellation, events::add),
                work -> DaemonThreads.start("apply", work));
    }

    <T extends ApplyEvent> List<T> events(Class<T> type) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }

    <T extends ApplyEvent> T await(Class<T> type, Predicate<T> wanted) {
        Eventually.until(
                type.getSimpleName(),
                () -> outcome.isDone() || events(type).stream().anyMatch(wanted));
        return events(type).stream()
                .filter(wanted)
                .findFirst()
                .orElseThrow(() -> new AssertionError("ended early: " + outcome()));
    }

    <T extends ApplyEvent> T await(Class<T> type) {
        return await(type, event -> true);
    }

    boolean hasEnded() {
        return outcome.isDone();
    }

    ApplyOutcome cancel() {
        cancellation.request();
        return outcome();
    }

    ApplyOutcome outcome() {
        return outcome.orTimeout(2, TimeUnit.MINUTES).join();
    }

    List<String> fates() {
        return outcome().steps().stream().map(step -> step.status().label()).toList();
    }
}

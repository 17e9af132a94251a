package dev.pista.app.ui.apply;

import static java.util.stream.Collectors.joining;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.engine.apply.Applier;
import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.Review;
import dev.pista.engine.connect.Cancellation;
import dev.pista.engine.history.History;
import dev.pista.engine.history.Recording;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.util.function.Consumer;
import java.util.function.Function;

/** The part of a run that waits for the database and writes History. */
final class ApplyJob {
    private final ApplyRequest request;
    private final ApplySettings settings;
    private final History history;

    ApplyJob(ApplyRequest request, ApplySettings settings, History history) {
        this.request = request;
        this.settings = settings;
        this.history = history;
    }

    /** A record that cannot be written is a warning: a full disk here must not stand in the way of an urgent change. */
    ApplyOutcome run(Cancellation cancellation, Consumer<ApplyEvent> events) {
        ApplyOptions configured = settings.options();
        ApplyOptions options = configured
                .with(request.source().preSql().orElse(configured.preSql()))
                .withReviewed(request.reviewed());
        ActiveConnection connection = request.connection();
        Recording recording;
        try {
            recording = history.start(
                    connection.target(),
                    "%s (%s), from %s"
                            .formatted(
                                    connection.saved().name(),
                                    connection.environment().label(),
                                    request.title()));
        } catch (PistaException failure) {
            events.accept(new ApplyEvent.Warning("This run is not in History: " + failure.getMessage()));
            return apply(options, cancellation, events, reverse -> {});
        }
        try (recording) {
            ApplyOutcome outcome = apply(options, cancellation, recording.andThen(events), recording::reverse);
            recording.finish(outcome);
            recording
                    .problem()
                    .ifPresent(problem -> events.accept(
                            new ApplyEvent.Warning("History has only part of this run: " + problem.getMessage())));
            return outcome;
        }
    }

    private ApplyOutcome apply(
            ApplyOptions options, Cancellation cancellation, Consumer<ApplyEvent> events, Consumer<Plan> reverse) {
        Function<Connection, Plan> planner = connection -> {
            PlanSource.Fresh fresh = request.source().plan(connection, cancellation);
            requireOwnership(fresh, options);
            if (fresh.reverse() != null && Review.same(request.reviewed(), fresh.plan())) {
                reverse.accept(fresh.reverse());
            }
            return fresh.plan();
        };
        return new Applier(request.connection().target(), options).apply(planner, cancellation, events);
    }

    /** Stops a run that would fail halfway, unless the user's own SQL goes first and may take on another role. */
    private void requireOwnership(PlanSource.Fresh fresh, ApplyOptions options) {
        boolean ownSqlFirst = !options.preSql().before(fresh.plan()).isEmpty()
                || fresh.plan().steps().stream().anyMatch(step -> step.role() == Step.Role.EXECUTE_FIRST);
        if (!fresh.notOwned().isEmpty() && !ownSqlFirst) {
            throw new PistaException(fresh.notOwned().stream()
                    .map(object -> object.object() + ", which belongs to " + object.owner())
                    .collect(joining(
                            "; ",
                            request.connection().target().user() + " does not own ",
                            ". Connect as the owner, or put SET ROLE in the pre-SQL of the apply options.")));
        }
    }
}

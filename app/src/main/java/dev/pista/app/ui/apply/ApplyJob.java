package dev.pista.app.ui.apply;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.apply.Applier;
import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.connect.Cancellation;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.util.function.Consumer;
import java.util.function.Function;

/** The part of a run that waits for the database. */
final class ApplyJob {
    private final ApplyRequest request;
    private final ApplySettings settings;

    ApplyJob(ApplyRequest request, ApplySettings settings) {
        this.request = request;
        this.settings = settings;
    }

    ApplyOutcome run(Cancellation cancellation, Consumer<ApplyEvent> events) {
        ApplyOptions configured = settings.options();
        ApplyOptions options = configured
                .with(request.source().preSql().orElse(configured.preSql()))
                .withReviewed(request.reviewed());
        Function<Connection, Plan> planner = connection -> {
            PlanSource.Fresh fresh = request.source().plan(connection, cancellation);
            requireOwnership(fresh, options);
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
                    .map(object -> object.object() + " (owned by " + object.owner() + ")")
                    .collect(joining(
                            ", ",
                            request.connection().target().user() + " does not own ",
                            ". Connect as the owner, or put SET ROLE in the pre-SQL of the apply options.")));
        }
    }
}

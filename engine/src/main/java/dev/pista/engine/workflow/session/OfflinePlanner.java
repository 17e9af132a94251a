package dev.pista.engine.workflow.session;

import dev.pista.engine.database.catalog.ServerFacts;
import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.diff.spelling.TokenSpeller;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.locks.LockAnalyzer;
import dev.pista.engine.plan.steps.Blueprint;
import dev.pista.engine.plan.steps.Planner;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Origin;
import dev.pista.engine.text.PistaException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Plans from one set of files to another, with no server to ask. */
public final class OfflinePlanner {
    private OfflinePlanner() {}

    public static Plan plan(Declarations current, Declarations desired, PlanOptions options) {
        return blueprint(current, desired, options).plan();
    }

    /** It has no {@code execute} statements, since their checks need a database. */
    public static Blueprint blueprint(Declarations current, Declarations desired, PlanOptions options) {
        if (!current.errors().isEmpty()) {
            throw new PistaException(Stream.concat(current.errors().stream(), desired.errors().stream())
                    .toList());
        }
        Snapshot snapshot = Planner.snapshotOf(current, options.scope());
        Blueprint blueprint = new Planner(new TokenSpeller(), ServerFacts.NONE)
                .plan(snapshot, withCarriedHints(current, desired), options);
        return blueprint.withPlan(LockAnalyzer.explain(blueprint.plan(), snapshot, ServerFacts.NONE));
    }

    /** An index that was built concurrently is dropped concurrently. */
    private static Declarations withCarriedHints(Declarations current, Declarations desired) {
        Map<ObjectId, Origin> origins = new LinkedHashMap<>(desired.origins());
        current.origins().forEach((id, origin) -> {
            if (origin.hints().contains(Directive.Flag.CONCURRENTLY)) {
                origins.putIfAbsent(
                        id, new Origin(origin.position(), List.of(), false, List.of(Directive.Flag.CONCURRENTLY)));
            }
        });
        return new Declarations(
                        desired.schema(),
                        origins,
                        List.of(),
                        Stream.concat(current.diagnostics().stream(), desired.diagnostics().stream())
                                .toList())
                .withUnread(desired.unread());
    }
}

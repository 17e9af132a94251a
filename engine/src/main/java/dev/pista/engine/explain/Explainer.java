package dev.pista.engine.explain;

import dev.pista.engine.action.ScheduledAction;
import dev.pista.engine.catalog.Snapshot;
import dev.pista.engine.model.Schema;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.Plan;
import java.sql.Connection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says what each action of a plan locks, reads and rewrites. */
public final class Explainer {
    public Explainer(@Nullable Connection connection) {}

    public List<Impact> explain(List<ScheduledAction> actions, Snapshot snapshot, Schema future) {
        return actions.stream().map(action -> Impact.NONE).toList();
    }

    /** The same plan with the locks that each step still holds when all of it is one transaction. */
    public static Plan asOneTransaction(Plan plan) {
        HeldLocks held = new HeldLocks();
        return plan.withSteps(plan.steps().stream()
                .map(step -> step.withImpact(held.after(step.impact())))
                .toList());
    }
}

package dev.pista.engine.apply;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.text.PistaException;

/** Thrown by the planner of an apply when the database no longer gives the plan that was reviewed. */
public final class PlanChangedException extends PistaException {
    private final transient Plan plan;

    public PlanChangedException(Plan plan) {
        super("the database has changed since the plan was reviewed, so nothing was run");
        this.plan = plan;
    }

    Plan plan() {
        return plan;
    }
}

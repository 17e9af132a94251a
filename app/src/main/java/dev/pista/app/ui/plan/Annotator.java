package dev.pista.app.ui.plan;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.steps.Blueprint;
import dev.pista.engine.workflow.session.PlanningSession;

/** Adds to a plan what only its source knows, such as data that a revert does not bring back. */
public interface Annotator {
    Annotator NONE = (session, blueprint) -> blueprint.plan();

    /** The same steps, with more cautions or warnings. It runs on the planning thread. */
    Plan annotate(PlanningSession session, Blueprint blueprint);
}

package dev.pista.app.ui.apply;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.workflow.PlanSource;

/**
 * A plan that the user has seen and wants run.
 *
 * @param title where the plan comes from, for History: a project, a file or a comparison
 * @param afterwards runs on the FX thread when the run has ended, however it did
 */
public record ApplyRequest(
        String title,
        ActiveConnection connection,
        Plan reviewed,
        PlanSource source,
        PlanOrigin origin,
        Runnable afterwards) {}

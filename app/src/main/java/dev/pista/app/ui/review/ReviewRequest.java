package dev.pista.app.ui.review;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.plan.Annotator;
import dev.pista.engine.workflow.PlanSource;

/**
 * A plan from elsewhere than the project's files, to be reviewed and applied like any other.
 *
 * @param title the view's heading, and History's name for the run
 * @param reverts the id of the run that it takes back; empty if it is no revert
 * @param afterwards runs on the FX thread when an apply has ended, however it did
 */
public record ReviewRequest(
        String title,
        ActiveConnection connection,
        PlanSource.Declared source,
        Annotator annotator,
        String reverts,
        Runnable afterwards) {}

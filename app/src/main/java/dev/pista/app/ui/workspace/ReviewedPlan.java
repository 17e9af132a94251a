package dev.pista.app.ui.workspace;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.workflow.PlanSource;
import dev.pista.engine.workflow.review.LeftOut;
import dev.pista.engine.workflow.suggest.RenameSuggestion;
import java.util.List;

/**
 * A plan that the window shows, with all that is needed to make it again under the apply lock.
 *
 * @param source gives just this plan: with what was chosen in the window, and without what was left out
 * @param renames the drops and creations of the plan that look like renames
 */
public record ReviewedPlan(
        ActiveTarget target,
        PlanSource.Declared source,
        Plan plan,
        Declarations declarations,
        List<RenameSuggestion> renames,
        List<LeftOut> leftOut) {
    public PlanOptions options() {
        return source.options();
    }

    /** What History calls the plan, which says so if it is not the whole. */
    public String title(String ofWhole) {
        return leftOut.isEmpty() ? ofWhole : ofWhole + ", with " + Words.count(leftOut.size(), "change") + " left out";
    }
}

package dev.pista.engine.workflow.fleet;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.locks.Hazards;
import dev.pista.engine.text.PistaException;
import org.jspecify.annotations.Nullable;

/**
 * What one target needs.
 *
 * @param plan null if it could not be made
 * @param refusal the hazards for which the plan may not run
 * @param failure why there is no plan, or why it cannot run here
 */
public record TargetPlan(
        FleetTarget target,
        @Nullable Plan plan,
        Hazards.@Nullable Refusal refusal,
        @Nullable PistaException failure) {
    public boolean hasSteps() {
        return plan != null && !plan.isEmpty();
    }
}

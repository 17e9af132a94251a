package dev.pista.engine.planner;

import dev.pista.engine.action.ScheduledAction;
import dev.pista.engine.diff.Alignment;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * A plan together with what it was made from.
 *
 * @param actions one for each step that is not an {@code execute} statement, in the same order
 * @param carriedOut the differences that the steps remove, and the objects that they rebuild on the way
 */
public record Blueprint(Plan plan, List<ScheduledAction> actions, Alignment alignment, List<Difference> carriedOut) {
    public Blueprint {
        actions = List.copyOf(actions);
        carriedOut = List.copyOf(carriedOut);
    }

    /** The blueprint with one impact for each action, and with advice on the steps that read rows under a blocking lock. */
    public Blueprint explained(List<Impact> impacts) {
        List<Step> steps = new ArrayList<>();
        int next = 0;
        for (Step step : plan.steps()) {
            if (step.role().isExecute()) {
                steps.add(step);
            } else {
                steps.add(OnlineAdvice.advise(
                        step.withImpact(impacts.get(next)), actions.get(next).action()));
                next++;
            }
        }
        return withSteps(steps);
    }

    public Blueprint withSteps(List<Step> steps) {
        return new Blueprint(plan.withSteps(steps), actions, alignment, carriedOut);
    }
}

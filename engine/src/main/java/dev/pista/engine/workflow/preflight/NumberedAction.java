package dev.pista.engine.workflow.preflight;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.action.Action;
import java.util.ArrayList;
import java.util.List;

/** An action with the index of its step in the plan. */
record NumberedAction(int step, Action action, List<String> searchPath) {
    /** The clauses of a bulk alter come one by one, under the same step, and so do the actions that a copy stands for. */
    static List<NumberedAction> all(Plan plan) {
        List<NumberedAction> all = new ArrayList<>();

        for (int step = 0; step < plan.steps().size(); step++) {
            Action action = plan.steps().get(step).action();
            if (action != null) {
                List<String> path = plan.searchPathOf(plan.steps().get(step));
                for (Action part : action.parts()) {
                    all.add(new NumberedAction(step, part, path));
                }
            }
        }
        return all;
    }
}

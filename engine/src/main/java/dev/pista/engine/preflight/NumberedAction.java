package dev.pista.engine.preflight;

import dev.pista.engine.action.Action;
import dev.pista.engine.action.BulkAlter;
import dev.pista.engine.action.ScheduledAction;
import dev.pista.engine.plan.Plan;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** An action with the index of its step in the plan. */
record NumberedAction(int step, Action action, List<String> searchPath) {
    /** The clauses of a bulk alter come one by one, under the same step. */
    static List<NumberedAction> all(Plan plan, List<ScheduledAction> actions) {
        List<NumberedAction> all = new ArrayList<>();
        Iterator<ScheduledAction> next = actions.iterator();
        for (int step = 0; step < plan.steps().size(); step++) {
            if (!plan.steps().get(step).role().isExecute()) {
                ScheduledAction scheduled = next.next();
                List<String> path = scheduled.searchPath().isEmpty() ? plan.searchPath() : scheduled.searchPath();
                for (Action part :
                        scheduled.action() instanceof BulkAlter bulk ? bulk.clauses() : List.of(scheduled.action())) {
                    all.add(new NumberedAction(step, part, path));
                }
            }
        }
        return all;
    }
}

package dev.pista.engine.plan.steps;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import java.util.ArrayList;
import java.util.List;

/** What is wrong with one plan, gathered so that a failure shows all of it beside the plan. */
final class Findings {
    private final String subject;
    private final Plan plan;
    private final List<String> lines = new ArrayList<>();

    Findings(String subject, Plan plan) {
        this.subject = subject;
        this.plan = plan;
    }

    static List<String> statements(Plan plan) {
        return plan.steps().stream().map(Step::sql).toList();
    }

    /** Notes the faults, if there are any. */
    Findings add(String heading, List<String> faults) {
        if (!faults.isEmpty()) {
            lines.add("-- " + heading + ":");
            lines.addAll(faults);
        }
        return this;
    }

    Findings addIf(boolean faulty, String fault) {
        if (faulty) {
            lines.add("-- " + fault);
        }
        return this;
    }

    void requireNone() {
        if (!lines.isEmpty()) {
            throw new AssertionError(subject + "\n" + String.join("\n", lines) + "\n-- the plan:\n"
                    + String.join("\n", statements(plan)));
        }
    }
}

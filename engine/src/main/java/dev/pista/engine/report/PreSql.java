package dev.pista.engine.report;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * The user's own SQL that runs ahead of a plan. Either may be empty.
 *
 * @param always runs when the plan has a statement
 * @param concurrently runs after that, when the plan builds or drops an index concurrently
 */
public record PreSql(String always, String concurrently) {
    public static final PreSql NONE = new PreSql("", "");

    /** Those of the two that the plan calls for. */
    public List<String> before(Plan plan) {
        List<String> texts = new ArrayList<>();
        if (!plan.isEmpty() && !always.isBlank()) {
            texts.add(always.stripTrailing());
        }
        if (!concurrently.isBlank() && plan.steps().stream().anyMatch(PreSql::isConcurrent)) {
            texts.add(concurrently.stripTrailing());
        }
        return texts;
    }

    private static boolean isConcurrent(Step step) {
        return step.role() == Step.Role.CONCURRENT_INDEX;
    }
}

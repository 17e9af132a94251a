package dev.pista.engine.plan.print;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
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

    /** The text, fit to stand in a script. A missing semicolon takes a line of its own, since a comment may come last. */
    public static String terminated(String sql) {
        List<Token> tokens = Tokens.of(sql);
        return tokens.isEmpty() || tokens.get(tokens.size() - 1).is(";") ? sql : sql + "\n;";
    }

    private static boolean isConcurrent(Step step) {
        return step.role() == Step.Role.CONCURRENT_INDEX;
    }
}

package dev.pista.engine.plan;

import dev.pista.engine.plan.action.Action;
import dev.pista.engine.text.Diagnostic;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The steps that take a database to the declared schema.
 *
 * @param searchPath the path that steps run under unless they name their own
 * @param skipped the drops that were not allowed
 * @param ignored the names of objects under {@code -- pista:ignore}, sorted
 * @param invalidIndexes the managed indexes that are invalid in the database
 * @param obstacles why the plan cannot be one transaction; the first is the one to report
 */
public record Plan(
        List<String> schemas,
        List<String> searchPath,
        Census census,
        List<Step> steps,
        List<SkippedDrop> skipped,
        List<String> ignored,
        List<String> invalidIndexes,
        List<Diagnostic> warnings,
        List<TransactionObstacle> obstacles) {
    public Plan {
        schemas = List.copyOf(schemas);
        searchPath = List.copyOf(searchPath);
        steps = List.copyOf(steps);
        skipped = List.copyOf(skipped);
        ignored = List.copyOf(ignored);
        invalidIndexes = List.copyOf(invalidIndexes);
        warnings = List.copyOf(warnings);
        obstacles = List.copyOf(obstacles);
    }

    public boolean isEmpty() {
        return steps.isEmpty();
    }

    /** Whether some step must see the latest rows, as a guard and the helpers of an online rewrite must. */
    public boolean hasGuards() {
        return steps.stream().anyMatch(step -> !step.guards().isEmpty() || step.rewrite() != null);
    }

    /** The steps, split where an apply commits unless all of it is one transaction. */
    public List<List<Step>> transactions() {
        List<List<Step>> transactions = new ArrayList<>();
        int group = 0;
        for (Step step : steps) {
            if (step.group() == 0 || step.group() != group) {
                transactions.add(new ArrayList<>());
            }
            transactions.get(transactions.size() - 1).add(step);
            group = step.group();
        }
        return transactions;
    }

    /** The search path that a step runs under. */
    public List<String> searchPathOf(Step step) {
        return step.searchPath().isEmpty() ? searchPath : step.searchPath();
    }

    /** The actions of the steps that have one. */
    public List<Action> actions() {
        return steps.stream().map(Step::action).filter(Objects::nonNull).toList();
    }

    public Plan withWarnings(List<Diagnostic> others) {
        return new Plan(schemas, searchPath, census, steps, skipped, ignored, invalidIndexes, others, obstacles);
    }

    public Plan withSteps(List<Step> others) {
        return new Plan(schemas, searchPath, census, others, skipped, ignored, invalidIndexes, warnings, obstacles);
    }

    /** Its online rewrites, in the order in which they start. */
    public List<Rewrite> rewrites() {
        return steps.stream()
                .map(Step::rewrite)
                .filter(Objects::nonNull)
                .map(Rewrite.Part::rewrite)
                .distinct()
                .toList();
    }
}

package dev.pista.engine.plan.steps;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.action.BulkAlter;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ConstraintClause;
import dev.pista.engine.plan.action.TableClause;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Merges neighbouring clauses on one table into one {@code ALTER TABLE}, where that was asked for. */
final class BulkAlters {
    private BulkAlters() {}

    /** Transactions that meet at a merged statement become one. */
    static List<List<PendingStep>> merge(List<List<PendingStep>> transactions, PlanDraft draft) {
        List<List<List<PendingStep>>> merged = new ArrayList<>();
        List<PendingStep> run = List.of();
        for (List<PendingStep> transaction : transactions) {
            for (int i = 0; i < transaction.size(); i++) {
                PendingStep step = transaction.get(i);
                if (run.isEmpty() || !belongTogether(run.get(0), step, draft)) {
                    if (i == 0) {
                        merged.add(new ArrayList<>());
                    }
                    run = new ArrayList<>();
                    merged.get(merged.size() - 1).add(run);
                }
                run.add(step);
            }
        }
        return merged.stream()
                .map(runs -> runs.stream().map(BulkAlters::asOne).toList())
                .toList();
    }

    static boolean isAsked(Name table, PlanDraft draft) {
        return draft.options.has(PlanOptions.Switch.BULK_ALTER)
                || draft.hints(ObjectId.of(Kind.TABLE, table), Directive.Flag.BULK_ALTER);
    }

    private static boolean belongTogether(PendingStep first, PendingStep next, PlanDraft draft) {
        return isMergeable(first)
                && isMergeable(next)
                && first.action instanceof TableClause one
                && next.action instanceof TableClause other
                && one.table().equals(other.table())
                && isAsked(one.table(), draft)
                && (first.searchPath.equals(next.searchPath)
                        || next.searchPath.isEmpty()
                        || (first.searchPath.isEmpty()
                                && next.searchPath.equals(draft.options.scope().searchPath())));
    }

    private static boolean isMergeable(PendingStep step) {
        if (step.action instanceof ConstraintClause clause) {
            return !step.alone
                    && !clause.only()
                    && !(clause.constraint().body() instanceof Constraint.ForeignKey)
                    && !(clause instanceof ConstraintClause.ValidateConstraint);
        }
        return !step.alone && step.action instanceof ColumnClause clause && !clause.only();
    }

    private static PendingStep asOne(List<PendingStep> run) {
        PendingStep first = run.get(0);
        if (run.size() == 1) {
            return first;
        }
        List<TableClause> clauses =
                run.stream().map(step -> (TableClause) step.action).toList();
        PendingStep merged = new PendingStep(
                new BulkAlter(clauses.get(0).table(), clauses),
                run.stream().map(step -> step.reason).collect(joining(". ")),
                first.phase,
                first.sortName,
                first.number);
        merged.searchPath = first.searchPath;
        run.forEach(step -> merged.cautions.addAll(step.cautions));
        run.forEach(step -> merged.guards.addAll(step.guards));
        merged.onlineEdit = run.stream()
                .map(step -> step.onlineEdit)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        return merged;
    }
}

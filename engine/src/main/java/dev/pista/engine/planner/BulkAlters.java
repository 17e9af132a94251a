package dev.pista.engine.planner;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.action.BulkAlter;
import dev.pista.engine.action.ColumnClause;
import dev.pista.engine.action.ConstraintClause;
import dev.pista.engine.action.TableClause;
import dev.pista.engine.model.Constraint;
import dev.pista.engine.model.Hint;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.plan.PlanOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Merges neighbouring clauses on one table into one {@code ALTER TABLE}, where that was asked for. */
final class BulkAlters {
    private BulkAlters() {}

    /** Transactions that meet at a merged statement become one. */
    static List<List<Move>> merge(List<List<Move>> transactions, Draft draft) {
        List<List<List<Move>>> merged = new ArrayList<>();
        List<Move> run = List.of();
        for (List<Move> transaction : transactions) {
            for (int i = 0; i < transaction.size(); i++) {
                Move move = transaction.get(i);
                if (run.isEmpty() || !belongTogether(run.get(0), move, draft)) {
                    if (i == 0) {
                        merged.add(new ArrayList<>());
                    }
                    run = new ArrayList<>();
                    merged.get(merged.size() - 1).add(run);
                }
                run.add(move);
            }
        }
        return merged.stream()
                .map(runs -> runs.stream().map(BulkAlters::asOne).toList())
                .toList();
    }

    static boolean isAsked(Name table, Draft draft) {
        return draft.options.has(PlanOptions.Switch.BULK_ALTER)
                || draft.hints(ObjectId.of(Kind.TABLE, table), Hint.Flag.BULK_ALTER);
    }

    private static boolean belongTogether(Move first, Move next, Draft draft) {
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

    private static boolean isMergeable(Move move) {
        if (move.action instanceof ConstraintClause clause) {
            return !move.alone
                    && !clause.only()
                    && !(clause.constraint().body() instanceof Constraint.ForeignKey)
                    && !(clause instanceof ConstraintClause.ValidateConstraint);
        }
        return !move.alone && move.action instanceof ColumnClause clause && !clause.only();
    }

    private static Move asOne(List<Move> run) {
        Move first = run.get(0);
        if (run.size() == 1) {
            return first;
        }
        List<TableClause> clauses =
                run.stream().map(move -> (TableClause) move.action).toList();
        Move merged = new Move(
                new BulkAlter(clauses.get(0).table(), clauses),
                run.stream().map(move -> move.reason).collect(joining(". ")),
                first.phase,
                first.sortName,
                first.number);
        merged.searchPath = first.searchPath;
        run.forEach(move -> merged.cautions.addAll(move.cautions));
        run.forEach(move -> merged.guards.addAll(move.guards));
        merged.onlineEdit = run.stream()
                .map(move -> move.onlineEdit)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        return merged;
    }
}

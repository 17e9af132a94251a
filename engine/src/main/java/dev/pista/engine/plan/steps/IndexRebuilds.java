package dev.pista.engine.plan.steps;

import dev.pista.engine.diff.Departures;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.TableMember;
import java.util.List;

/** Finds the steps in which PostgreSQL drops and creates an index by itself, and keeps little more than its definition. */
final class IndexRebuilds {
    private final PlanDraft draft;
    private final List<PendingStep> columnChanges;

    IndexRebuilds(PlanDraft draft) {
        this.draft = draft;
        columnChanges = draft.steps().stream()
                .filter(step -> step.action instanceof ColumnClause.ChangeType
                        || step.action instanceof ColumnClause.SetExpression)
                .toList();
    }

    /** For an index or a key. */
    List<PendingStep> of(TableMember indexed) {
        return columnChanges.stream()
                .filter(step -> reaches(step.action.subject(), indexed))
                .toList();
    }

    private boolean reaches(ObjectId column, TableMember indexed) {
        Name table = indexed.table();
        return (column.parentName().equals(table)
                        || Departures.ancestors(draft.current, table).contains(column.parentName()))
                && draft.inputs
                        .dependencies()
                        .needs(indexed.id())
                        .contains(ObjectId.member(Kind.COLUMN, table, column.name()));
    }
}

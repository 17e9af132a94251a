package dev.pista.engine.planner;

import dev.pista.engine.action.ColumnClause;
import dev.pista.engine.diff.Departures;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.TableMember;
import java.util.List;

/** Finds the moves in which PostgreSQL drops and creates an index by itself, and keeps little more than its definition. */
final class IndexRebuilds {
    private final Draft draft;
    private final List<Move> columnChanges;

    IndexRebuilds(Draft draft) {
        this.draft = draft;
        columnChanges = draft.moves().stream()
                .filter(move -> move.action instanceof ColumnClause.ChangeType
                        || move.action instanceof ColumnClause.SetExpression)
                .toList();
    }

    /** For an index or a key. */
    List<Move> of(TableMember indexed) {
        return columnChanges.stream()
                .filter(move -> reaches(move.action.subject(), indexed))
                .toList();
    }

    private boolean reaches(ObjectId column, TableMember indexed) {
        Name table = indexed.table();
        return (column.parentName().equals(table)
                        || Departures.ancestors(draft.current, table).contains(column.parentName()))
                && draft.situation
                        .dependencies()
                        .needs(indexed.id())
                        .contains(ObjectId.member(Kind.COLUMN, table, column.name()));
    }
}

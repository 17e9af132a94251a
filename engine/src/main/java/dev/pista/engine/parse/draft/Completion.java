package dev.pista.engine.parse.draft;

import dev.pista.engine.model.Constraint;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.Schema;
import dev.pista.engine.model.SchemaObject;
import dev.pista.engine.model.Table;
import java.util.ArrayList;
import java.util.List;

/** Fills in what is known only once every statement has had its turn. */
final class Completion {
    private Completion() {}

    static void complete(Draft draft) {
        List<Constraint> constraints = new ArrayList<>();
        for (SchemaObject object : draft.objects()) {
            if (object instanceof Constraint constraint) {
                constraints.add(constraint);
            }
        }
        constraints.replaceAll(constraint -> completed(draft, constraint));
        for (Constraint constraint : constraints) {
            if (comesFromParent(draft, constraint)) {
                draft.remove(constraint.id());
            }
        }
        draft.partitionIndexes().removeImplied();
    }

    private static Constraint completed(Draft draft, Constraint constraint) {
        if (constraint.body() instanceof Constraint.Key key && key.primary()) {
            // A column may have come after its key.
            Table table = draft.tables().require(constraint.table());
            if (key.columns().stream()
                    .anyMatch(name -> table.column(name)
                            .filter(column -> !column.notNull())
                            .isPresent())) {
                Constraints.setNotNull(draft, constraint, false);
            }
        }
        if (!(constraint.body() instanceof Constraint.ForeignKey key)) {
            return constraint;
        } else if (!key.targetColumns().isEmpty()) {
            draft.usesColumns(constraint.id(), key.target(), key.targetColumns());
            return constraint;
        }
        Constraint filled = Constraints.withBody(
                constraint,
                new Constraint.ForeignKey(
                        key.columns(),
                        key.target(),
                        primaryKeyColumns(draft, key.target()),
                        key.matchFull(),
                        key.onUpdate(),
                        key.onDelete(),
                        key.deleteColumns(),
                        key.period()));
        draft.replace(filled);
        return filled;
    }

    private static List<String> primaryKeyColumns(Draft draft, Name table) {
        Constraint key = Constraints.primaryKey(draft.members(table));
        if (key == null) {
            Schema database = draft.outside().database(table.schema());
            key = database == null ? null : Constraints.primaryKey(database.members(table));
        }
        return key == null ? List.of() : ((Constraint.Key) key.body()).columns();
    }

    /** A partition's check or foreign key merges with its parent's, and is then no longer its own. */
    private static boolean comesFromParent(Draft draft, Constraint constraint) {
        if (constraint.body() instanceof Constraint.Indexed
                || draft.tables().require(constraint.table()).partition() == null) {
            return false;
        }
        return draft.tables().ancestors(constraint.table()).stream()
                .flatMap(ancestor -> draft.members(ancestor).stream())
                .anyMatch(member -> member instanceof Constraint parent
                        && (constraint.body() instanceof Constraint.Check
                                ? parent.name().equals(constraint.name())
                                : parent.body().equals(constraint.body())
                                        && parent.deferral() == constraint.deferral()));
    }
}

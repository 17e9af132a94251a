package dev.pista.engine.source.draft;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Fills in what is known only once every statement has had its turn. */
final class Completion {
    private Completion() {}

    static void complete(SchemaDraft draft) {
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
        List.copyOf(draft.objects()).forEach(object -> dropRepeatedCollations(draft, object));
    }

    /** The catalog cannot tell a column that repeats its domain's collation from one that says nothing. */
    private static void dropRepeatedCollations(SchemaDraft draft, SchemaObject object) {
        if (object instanceof Table table
                && table.columns().stream().anyMatch(column -> repeatsCollation(draft, column))) {
            draft.replace(table.withColumns(table.columns().stream()
                    .map(column -> repeatsCollation(draft, column) ? column.withType(column.type(), null) : column)
                    .toList()));
        }
    }

    private static boolean repeatsCollation(SchemaDraft draft, Column column) {
        if (column.collation() == null) {
            return false;
        }
        Set<Name> seen = new HashSet<>();
        Name type = column.type().name();
        while (seen.add(type) && draft.find(ObjectId.of(Kind.TYPE, type)) instanceof Domain domain) {
            if (domain.collation() != null) {
                return domain.collation().equals(column.collation());
            }
            type = domain.base().name();
        }
        return false;
    }

    private static Constraint completed(SchemaDraft draft, Constraint constraint) {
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
        Constraint filled = constraint.withBody(new Constraint.ForeignKey(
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

    private static List<String> primaryKeyColumns(SchemaDraft draft, Name table) {
        Constraint key = Constraints.primaryKey(draft.members(table));
        if (key == null) {
            Schema database = draft.outside().database(table.schema());
            key = database == null ? null : Constraints.primaryKey(database.members(table));
        }
        return key == null ? List.of() : ((Constraint.Key) key.body()).columns();
    }

    /** A partition's check or foreign key merges with its parent's, and is then no longer its own. */
    private static boolean comesFromParent(SchemaDraft draft, Constraint constraint) {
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

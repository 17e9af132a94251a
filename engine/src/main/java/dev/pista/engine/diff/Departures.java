package dev.pista.engine.diff;

import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Dependencies;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a table keeps when it leaves its parent: the columns, checks, foreign keys and indexes become its own. */
public final class Departures {
    private Departures() {}

    /** The parents of a table, their parents, and so on. */
    public static List<Name> ancestors(Schema schema, Name table) {
        List<Name> found = new ArrayList<>(List.of(table));
        for (int i = 0; i < found.size(); i++) {
            Table next = schema.table(found.get(i));
            if (next != null) {
                next.parents().stream()
                        .filter(parent -> !found.contains(parent))
                        .forEach(found::add);
            }
        }
        return found.subList(1, found.size());
    }

    /** The checks, and for a partition the foreign keys, that a table gets from a parent. */
    public static List<Constraint> passedDown(Schema schema, Name parent, boolean partition) {
        return Stream.concat(Stream.of(parent), ancestors(schema, parent).stream())
                .flatMap(table -> schema.members(table, Constraint.class).stream())
                .filter(constraint -> constraint.body() instanceof Constraint.Check check
                        ? !check.noInherit()
                        : partition && constraint.body() instanceof Constraint.ForeignKey)
                .toList();
    }

    /**
     * The database's dependencies, with those of the checks and foreign keys that tables are about to keep. The catalog
     * has them only for the parent's.
     */
    public static Dependencies completed(Dependencies known, Alignment alignment) {
        Schema current = alignment.current();
        Map<ObjectId, List<ObjectId>> kept = new LinkedHashMap<>();
        for (Table table : current.all(Table.class)) {
            Table wanted = table.parents().isEmpty()
                    ? null
                    : alignment.declared().schema().table(table.name());
            for (Name parent : table.parents()) {
                if (wanted != null && !keptParents(table, wanted).contains(parent)) {
                    passedDown(current, parent, table.partition() != null)
                            .forEach(original -> kept.put(
                                    ObjectId.member(Kind.CONSTRAINT, table.name(), original.name()),
                                    needsOfCopy(original, table.name(), known)));
                }
            }
        }
        return kept.isEmpty() ? known : known.with(kept);
    }

    /** A foreign key from a table to itself goes on referring to that table. */
    private static List<ObjectId> needsOfCopy(Constraint original, Name table, Dependencies known) {
        Constraint.ForeignKey key = original.body() instanceof Constraint.ForeignKey foreign ? foreign : null;
        boolean toItself = key != null && key.target().equals(original.table());
        List<ObjectId> needs = new ArrayList<>();
        for (ObjectId needed : known.needs(original.id())) {
            if (needed.kind() == Kind.COLUMN && needed.parentName().equals(original.table())) {
                if (key == null || key.columns().contains(needed.name())) {
                    needs.add(ObjectId.member(Kind.COLUMN, table, needed.name()));
                }
                if (key != null && toItself && key.targetColumns().contains(needed.name())) {
                    needs.add(needed);
                }
            } else if (toItself || !needed.equals(ObjectId.of(Kind.TABLE, original.table()))) {
                needs.add(needed);
            }
        }
        return needs;
    }

    /** The schema with those things made the table's own. Its parents stay listed, so that the two tables differ. */
    static Schema apply(Schema current, Schema declared) {
        Map<ObjectId, SchemaObject> changed = new LinkedHashMap<>();
        for (Table table : current.all(Table.class)) {
            Table wanted = declared.table(table.name());
            if (wanted != null && !keptParents(table, wanted).containsAll(table.parents())) {
                leave(table, keptParents(table, wanted), current).forEach(object -> changed.put(object.id(), object));
            }
        }
        if (changed.isEmpty()) {
            return current;
        }
        return current.withObjects(Stream.concat(current.objects().stream(), changed.values().stream())
                .map(object -> changed.getOrDefault(object.id(), object))
                .distinct()
                .toList());
    }

    /** A partition is detached even if it is to inherit from the same table afterwards. */
    private static List<Name> keptParents(Table table, Table wanted) {
        return table.partition() != null && wanted.partition() == null ? List.of() : wanted.parents();
    }

    private static List<SchemaObject> leave(Table table, List<Name> wanted, Schema current) {
        List<Name> kept = table.parents().stream().filter(wanted::contains).toList();
        List<SchemaObject> own = new ArrayList<>();
        own.add(table.withColumns(table.columns().stream()
                .map(column -> kept.stream()
                                .anyMatch(parent -> current.has(ObjectId.member(Kind.COLUMN, parent, column.name())))
                        ? column
                        : column.placed(column.table(), true))
                .toList()));
        table.parents().stream()
                .filter(parent -> !kept.contains(parent))
                .flatMap(parent -> passedDown(current, parent, table.partition() != null).stream())
                .forEach(constraint -> own.add(Indexes.placed(constraint, table.name(), constraint.name(), null)));
        current.members(table.name()).stream()
                .filter(member -> Indexes.parent(member) != null)
                .forEach(copy ->
                        own.add(Indexes.placed(copy, table.name(), copy.id().name(), null)));
        return own;
    }
}

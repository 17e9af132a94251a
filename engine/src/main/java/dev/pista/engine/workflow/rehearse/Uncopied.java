package dev.pista.engine.workflow.rehearse;

import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What the copy of a target goes without: objects that the scratch role may not create, and all that rests on them. */
record Uncopied(Set<ObjectId> ids) {
    static final Uncopied NOTHING = new Uncopied(Set.of());

    /** These, and one more object with its dependents. A table stays if only some of its columns must go. */
    Uncopied and(ObjectId refused, Snapshot target) {
        Set<ObjectId> all = new HashSet<>(ids);
        Deque<ObjectId> pending = new ArrayDeque<>(List.of(refused));
        while (!pending.isEmpty()) {
            ObjectId id = pending.pop();
            if (all.add(id)) {
                pending.addAll(target.dependencies().dependents(id));
                tiedTo(id, target.schema()).forEach(pending::add);
            }
        }
        return new Uncopied(Set.copyOf(all));
    }

    /** What goes with an object although no dependency says so. */
    private static Stream<ObjectId> tiedTo(ObjectId id, Schema schema) {
        SchemaObject object = schema.get(id);
        if (id.kind() == Kind.TABLE || id.kind() == Kind.VIEW) {
            Stream<Column> columns = object instanceof Table table ? table.columns().stream() : Stream.empty();
            return Stream.<TableMember>concat(columns, schema.members(id.qualifiedName()).stream())
                    .map(TableMember::id);
        } else if (object instanceof Column) {
            return schema.all(Sequence.class).stream()
                    .filter(sequence -> id.equals(sequence.owner()))
                    .map(Sequence::id);
        } else if (id.kind() == Kind.COLUMN) {
            // It is an attribute of a composite type.
            return Stream.of(schema.relationId(id.parentName()));
        }
        return id.kind() == Kind.DEFAULT
                        && schema.get(id.withKind(Kind.COLUMN)) instanceof Column column
                        && column.value() instanceof ColumnValue.Generated
                ? Stream.of(column.id())
                : Stream.empty();
    }

    /** Whether the object is left out, or is part of one that is. */
    boolean has(ObjectId id) {
        return ids.contains(id)
                || (id.isMember()
                        && Stream.of(Kind.TABLE, Kind.VIEW, Kind.TYPE)
                                .anyMatch(kind -> ids.contains(ObjectId.of(kind, id.parentName()))));
    }

    Snapshot from(Snapshot whole) {
        return whole.withSchema(from(whole.schema()));
    }

    Declarations from(Declarations declared) {
        return ids.isEmpty()
                ? declared
                : new Declarations(
                                from(declared.schema()),
                                from(declared.origins()),
                                declared.executes(),
                                declared.diagnostics())
                        .withUnread(declared.unread());
    }

    private Schema from(Schema schema) {
        List<SchemaObject> objects = schema.objects().stream()
                .filter(object -> !has(object.id()))
                .map(object -> object instanceof Table table ? from(table) : object)
                .toList();
        return new Schema(objects, from(schema.comments()), from(schema.owners()), from(schema.grants()));
    }

    private Table from(Table table) {
        return table.withColumns(table.columns().stream()
                .filter(column -> !ids.contains(column.id()))
                .map(column ->
                        ids.contains(column.id().withKind(Kind.DEFAULT)) ? column.withValue(ColumnValue.NONE) : column)
                .toList());
    }

    private <T> Map<ObjectId, T> from(Map<ObjectId, T> byId) {
        Map<ObjectId, T> kept = new LinkedHashMap<>(byId);
        kept.keySet().removeIf(this::has);
        return kept;
    }
}

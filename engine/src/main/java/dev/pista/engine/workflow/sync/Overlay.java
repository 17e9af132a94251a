package dev.pista.engine.workflow.sync;

import dev.pista.engine.diff.Departures;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The objects of one schema, with some of them as another schema has them. */
public final class Overlay {
    private final Schema base;
    private final Schema other;
    private final Set<ObjectId> taken;
    private final UnaryOperator<SchemaObject> adapt;

    private Overlay(Schema base, Schema other, Set<ObjectId> taken, UnaryOperator<SchemaObject> adapt) {
        this.base = base;
        this.other = other;
        this.taken = taken;
        this.adapt = adapt;
    }

    /**
     * Lays the other over the base.
     *
     * @param taken the objects and columns to take, or to leave out if the other lacks them. A table that both have
     *     keeps the columns that are not named
     * @param adapt changes each that is taken
     */
    public static List<SchemaObject> objects(
            Schema base, Schema other, Set<ObjectId> taken, UnaryOperator<SchemaObject> adapt) {
        return new Overlay(base, other, taken, adapt).objects();
    }

    /** The comments, owners or grants of the base, with the taken ones as the other has or lacks them. */
    public static <T> Map<ObjectId, T> annotations(
            Map<ObjectId, T> base, Map<ObjectId, T> other, Predicate<ObjectId> isTaken) {
        Map<ObjectId, T> annotations = new LinkedHashMap<>(base);
        annotations.keySet().removeIf(isTaken);
        other.keySet().stream().filter(isTaken).forEach(id -> annotations.put(id, other.get(id)));
        return annotations;
    }

    /** A domain that is left alone must not follow a new default of the domain under it. */
    static SchemaObject withOwnDefault(SchemaObject object, Schema base) {
        return object instanceof Domain domain && base.type(domain.base().name()) instanceof Domain
                ? domain.withDefault(domain.effectiveDefault(base::type))
                : object;
    }

    private List<SchemaObject> objects() {
        Map<ObjectId, SchemaObject> objects = new LinkedHashMap<>();
        base.objects().stream()
                .filter(object -> !taken.contains(object.id()))
                .forEach(object -> objects.put(object.id(), object));
        other.objects().stream()
                .filter(object -> taken.contains(object.id()))
                .forEach(object -> objects.put(object.id(), adapt.apply(object)));
        objects.replaceAll((id, object) -> object instanceof Table table ? table.withColumns(columns(table)) : object);
        Schema whole = base.withObjects(objects.values());
        return objects.values().stream()
                .filter(object -> !isOrphan(object, whole))
                .toList();
    }

    private List<Column> columns(Table table) {
        Table old = base.table(table.name());
        if (old == null) {
            return table.columns().stream()
                    .map(column -> (Column) adapt.apply(column))
                    .toList();
        }
        Map<String, Column> columns = new LinkedHashMap<>();
        old.columns().forEach(column -> columns.put(column.name(), column));
        Table model = other.table(table.name());
        if (model != null) {
            take(old, model, columns);
        } else {
            // The other side knows nothing of this child, which still gets what its parents get.
            for (Name ancestor : Departures.ancestors(base, table.name())) {
                inherit(table.name(), base.table(ancestor), other.table(ancestor), columns);
            }
        }
        return List.copyOf(columns.values());
    }

    private void take(Table old, Table model, Map<String, Column> columns) {
        old.columns().stream().filter(this::goes).forEach(column -> columns.remove(column.name()));
        model.columns().stream()
                .filter(column -> taken.contains(column.id()))
                .forEach(column -> columns.put(column.name(), (Column) adapt.apply(column)));
    }

    private void inherit(Name child, @Nullable Table oldParent, @Nullable Table parent, Map<String, Column> columns) {
        if (oldParent == null || parent == null) {
            return;
        }
        oldParent.columns().stream()
                .filter(this::goes)
                .forEach(gone -> columns.computeIfPresent(gone.name(), (name, own) -> own.local() ? own : null));
        for (Column column : parent.columns()) {
            if (taken.contains(column.id())) {
                Column handed = (Column) adapt.apply(column);
                boolean local = columns.containsKey(column.name())
                        && columns.get(column.name()).local();
                ColumnValue value = handed.value() instanceof ColumnValue.Identity ? ColumnValue.NONE : handed.value();
                columns.put(
                        column.name(),
                        new Column(
                                child,
                                column.name(),
                                handed.type(),
                                handed.collation(),
                                handed.notNull(),
                                null,
                                value,
                                handed.tuning(),
                                local));
            }
        }
    }

    private boolean goes(Column column) {
        return taken.contains(column.id()) && !other.has(column.id());
    }

    /** Whether what it hangs on, or is a copy of, is not there. A trigger may be on a table that files only name. */
    private boolean isOrphan(SchemaObject object, Schema whole) {
        if (object instanceof DomainConstraint check) {
            return whole.type(check.domain()) == null;
        }
        if (!(object instanceof TableMember member)) {
            return false;
        }
        boolean known = base.has(base.relationId(member.table())) || other.has(other.relationId(member.table()));
        if (known && !whole.has(whole.relationId(member.table()))) {
            return true;
        }
        return Indexes.parent(object) != null
                && Indexes.original(object, whole)
                        .map(whole::get)
                        .map(original -> isOrphan(original, whole))
                        .orElse(taken.contains(object.id()));
    }
}

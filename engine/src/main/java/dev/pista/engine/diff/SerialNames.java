package dev.pista.engine.diff;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Origin;
import dev.pista.engine.schema.Renamer;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Serials;
import dev.pista.engine.schema.Table;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A serial or identity column does not choose its sequence's name, so any name that the database has will do. */
final class SerialNames {
    private SerialNames() {}

    /** The declarations, with such sequences under the names that they have. */
    static Declarations adopt(Declarations declared, Schema current) {
        Map<ObjectId, Sequence> existing = new HashMap<>();
        for (Sequence sequence : current.all(Sequence.class)) {
            if (sequence.owner() != null
                    && !declared.schema().has(sequence.id())
                    && current.get(sequence.owner()) instanceof Column column
                    && Serials.reads(column, sequence)) {
                existing.put(sequence.owner(), sequence);
            }
        }
        Map<ObjectId, ObjectId> names = new HashMap<>();
        Map<ObjectId, Sequence> adopted = new HashMap<>();
        for (SchemaObject object : declared.schema().objects()) {
            if (object instanceof Sequence sequence
                    && declared.hasGeneratedName(sequence.id())
                    && existing.containsKey(sequence.owner())) {
                Sequence actual = requireNonNull(existing.get(sequence.owner()));
                names.put(sequence.id(), actual.id());
                adopted.put(sequence.owner(), actual);
            } else if (object instanceof Table table) {
                table.columns().forEach(column -> adoptIdentity(column, declared, current, names));
            }
        }
        if (names.isEmpty()) {
            return declared;
        }
        Schema schema = new Renamer(new Renames(names, Map.of())).rename(declared.schema());
        Map<Expression, Expression> defaults = new HashMap<>();
        declared.schema().all(Sequence.class).stream()
                .filter(sequence -> names.containsKey(sequence.id()))
                .forEach(sequence -> defaults.put(
                        sequence.nextValue(),
                        requireNonNull(adopted.get(sequence.owner())).nextValue()));
        List<SchemaObject> objects = schema.objects().stream()
                .map(object -> object instanceof Table table
                        ? table.withColumns(table.columns().stream()
                                .map(column -> withDefault(column, defaults))
                                .toList())
                        : object)
                .toList();
        Map<ObjectId, Origin> origins = new LinkedHashMap<>();
        declared.origins().forEach((id, origin) -> origins.put(names.getOrDefault(id, id), origin));
        return new Declarations(schema.withObjects(objects), origins, declared.executes(), declared.diagnostics())
                .withUnread(declared.unread());
    }

    private static void adoptIdentity(
            Column column, Declarations declared, Schema current, Map<ObjectId, ObjectId> names) {
        if (column.value() instanceof ColumnValue.Identity wanted
                && current.get(column.id()) instanceof Column existing
                && existing.value() instanceof ColumnValue.Identity actual
                && !actual.sequence().equals(wanted.sequence())) {
            ObjectId id = ObjectId.of(Kind.SEQUENCE, wanted.sequence());
            if (declared.hasGeneratedName(id)) {
                names.put(id, ObjectId.of(Kind.SEQUENCE, actual.sequence()));
            }
        }
    }

    private static Column withDefault(Column column, Map<Expression, Expression> defaults) {
        return column.value() instanceof ColumnValue.Default value
                ? column.withValue(
                        new ColumnValue.Default(defaults.getOrDefault(value.expression(), value.expression())))
                : column;
    }
}

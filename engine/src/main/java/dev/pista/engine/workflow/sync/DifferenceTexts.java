package dev.pista.engine.workflow.sync;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.diff.Aspect;
import dev.pista.engine.diff.Masks;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renamer;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.workflow.dump.ObjectDdl;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prints the objects of both sides, so that their texts differ only where a difference is shown. */
public final class DifferenceTexts {
    private final ShownDeltas listed;
    private final Deltas deltas;
    private final Set<ObjectId> differing = new HashSet<>();
    private final Renames toTarget;
    private final ObjectDdl source;
    private final ObjectDdl target;

    public DifferenceTexts(ShownDeltas listed) {
        this.listed = listed;
        deltas = listed.deltas;
        listed.all().stream().filter(Delta::isStructural).forEach(delta -> differing.addAll(deltas.parts(delta)));
        toTarget = deltas.renames.inverse();
        Scope scope = deltas.scope.managingAll();
        source = new ObjectDdl(shown(deltas.source, deltas.target, false), scope);
        Schema renamed = shown(deltas.target, deltas.source, listed.hiding().hides(Aspect.COLUMN_ORDER));
        target = new ObjectDdl(toTarget.isEmpty() ? renamed : new Renamer(toTarget).rename(renamed), scope);
    }

    /** Empty if the side lacks the object. */
    public String of(ObjectId id, boolean ofSource) {
        Schema schema = (ofSource ? deltas.source : deltas.target).schema();
        List<String> lines = new ArrayList<>(List.of(ofSource ? source.of(id) : target.of(toTarget.apply(id))));
        // A dump has no statement for these, and yet they can be all that differs.
        if (schema.get(id) instanceof Extension extension && extension.version() != null && differing.contains(id)) {
            lines.add(Quoting.comment("version " + extension.version()));
        }
        if (id.kind() == Kind.TABLE || id.kind() == Kind.VIEW) {
            schema.members(id.qualifiedName(), Index.class).stream()
                    .filter(index -> !index.valid() && differing.contains(index.id()))
                    .forEach(index -> lines.add(Quoting.comment(index.id() + " is invalid")));
        }
        return schema.has(id) ? String.join("\n", lines).strip() : "";
    }

    private Schema shown(State side, State other, boolean inOthersOrder) {
        List<SchemaObject> objects = new ArrayList<>();
        for (SchemaObject object : side.schema().objects()) {
            SchemaObject shown = shown(object, other);
            if (shown instanceof Table table) {
                List<Column> columns = new ArrayList<>();
                for (Column column : ((Table) object).columns()) {
                    if (shown(column, other) instanceof Column kept) {
                        columns.add(kept);
                    }
                }
                objects.add(table.withColumns(
                        inOthersOrder ? reordered(columns, other.schema().table(table.name())) : columns));
            } else if (shown != null) {
                objects.add(shown);
            }
        }
        return new Schema(
                objects,
                annotations(Aspect.COMMENT, Schema::comments, side, other),
                annotations(Aspect.OWNER, Schema::owners, side, other),
                annotations(Aspect.GRANTS, Schema::grants, side, other));
    }

    /** What does not differ takes a server's spelling on both sides. A part that is hidden is left out, as null. */
    private @Nullable SchemaObject shown(SchemaObject object, State other) {
        ObjectId id = object.id();
        SchemaObject chosen = object;
        if (!differing.contains(id)) {
            if (other.schema().has(id)) {
                boolean onlySourceIsServer = deltas.target.server() == null && deltas.source.server() != null;
                chosen = requireNonNull((onlySourceIsServer ? deltas.source : deltas.target)
                        .schema()
                        .get(id));
            } else if (object instanceof TableMember member
                    && other.schema().has(other.schema().relationId(member.table()))) {
                return null;
            }
        }
        return Masks.apply(listed.hiddenAspects(id), chosen, null);
    }

    /** Where no difference is shown, both sides get the source's. */
    private <T> Map<ObjectId, T> annotations(
            Aspect aspect, Function<Schema, Map<ObjectId, T>> kind, State side, State other) {
        Map<ObjectId, T> shown = new HashMap<>();
        kind.apply(side.schema()).forEach((id, value) -> {
            boolean differs = deltas.annotating(id)
                    .flatMap(delta -> listed.delta(delta.id()))
                    .filter(delta ->
                            delta.status() != Status.CHANGED || delta.aspects().contains(aspect))
                    .isPresent();
            if (!listed.hides(aspect, id)
                    && (differs || value.equals(kind.apply(other.schema()).get(id)))) {
                shown.put(id, value);
            }
        });
        return shown;
    }

    /** The columns that the model has too take each other's places, to stand in its order. */
    private static List<Column> reordered(List<Column> columns, @Nullable Table model) {
        if (model == null) {
            return columns;
        }
        Map<String, Column> own = columns.stream().collect(toMap(Column::name, column -> column));
        List<Column> shared = model.columns().stream()
                .map(column -> own.get(column.name()))
                .filter(Objects::nonNull)
                .toList();
        Set<String> moving = shared.stream().map(Column::name).collect(toSet());
        Iterator<Column> next = shared.iterator();
        return columns.stream()
                .map(column -> moving.contains(column.name()) ? next.next() : column)
                .toList();
    }
}

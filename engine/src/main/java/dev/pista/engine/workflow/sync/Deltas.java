package dev.pista.engine.workflow.sync;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.diff.Alignment;
import dev.pista.engine.diff.Aspect;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.ScopeFilter;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.ddl.Designations;
import dev.pista.engine.schema.mapping.SchemaMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers all that differs between two sides into the units that can be ticked. */
public final class Deltas {
    public final Scope scope;
    public final State source;
    /** After the renames, so that the same object has the same id on both sides. */
    public final State target;
    /** The target as it is, before any rename. */
    final Schema unrenamed;

    public final Renames renames;

    private final Map<ObjectId, Difference> differences = new LinkedHashMap<>();
    private final Map<ObjectId, Delta> deltas = new LinkedHashMap<>();

    /** For each delta, the objects and columns that come, go or change with it. */
    private final Map<ObjectId, Set<ObjectId>> parts = new HashMap<>();

    private final Map<ObjectId, ObjectId> wholes = new HashMap<>();

    /** What plans leave in a database because the scope does not manage its kind. */
    private final Set<ObjectId> unmanaged = new HashSet<>();

    /** The tables whose {@code toast.} parameters the target cannot keep with the columns that it has. */
    final Set<ObjectId> awaitingToast = new HashSet<>();

    private @Nullable Needs needs;

    private Deltas(Scope scope, State source, State target, Schema unrenamed, List<Difference> found, Renames renames) {
        this.scope = scope;
        this.unrenamed = unrenamed;
        this.source = source;
        this.target = target;
        this.renames = renames;
        found.stream()
                .filter(difference -> !difference.isAnnotation())
                .forEach(difference -> differences.put(difference.id(), difference));
        differences.values().forEach(this::addStructure);
        renames.objects()
                .values()
                .forEach(id -> source.schema().backer(id).ifPresent(named -> addAspect(named, Aspect.NAME)));
        renames.enumValues().keySet().forEach(type -> addAspect(ObjectId.of(Kind.TYPE, type), Aspect.NAME));
        for (Difference difference : found) {
            ObjectId id = difference.id();
            // A target whose files declare no owner accepts any too.
            boolean accepted = difference.aspects().contains(Aspect.OWNER)
                    && !target.schema().owners().containsKey(id);
            // A named NOT NULL can be new while its column is not.
            boolean reached = isOn(target, id) || (id.kind() == Kind.CONSTRAINT && isOn(target, backer(id)));
            if (difference.isAnnotation() && !accepted && isOn(source, id) && reached) {
                difference.aspects().forEach(aspect -> addAspect(backer(id), aspect));
            }
        }
        source.schema().all(Table.class).forEach(this::compareColumnOrder);
    }

    /** What keeps the target from being as the source declares, from an alignment that managed every kind. */
    public static Deltas of(Alignment alignment, State source, State target, Scope scope) {
        State selected = new State(alignment.declared(), source.dependencies(), source.server());
        Schema aligned = target.server() == null
                ? alignment.current()
                : Portability.declared(alignment.current(), target.server());
        List<Difference> found = alignment.differencesByAspect(target.server());
        Deltas deltas =
                new Deltas(scope, selected, target.withSchema(aligned), target.schema(), found, alignment.renames());
        unmanaged(found, alignment, scope).forEach(deltas.unmanaged::add);
        found.stream()
                .filter(difference -> difference.before() != null
                        && difference.after() instanceof Table table
                        && alignment.equivalence().awaitsToast(table))
                .forEach(difference -> deltas.awaitingToast.add(difference.id()));
        return deltas;
    }

    /** The same from an alignment of the target's files with the source's database, under the source's names. */
    public static Deltas reversed(Alignment alignment, State source, State target, Scope scope, SchemaMap pairs) {
        List<Difference> found = alignment.differencesByAspect(source.server());
        List<Difference> reversed = found.stream()
                .map(difference ->
                        difference.reversed(pairs.applyTo(difference.id()), target.schema(), source.schema()))
                .toList();
        Deltas deltas = new Deltas(scope, source, target, target.schema(), reversed, Renames.NONE);
        unmanaged(found, alignment, pairs.inverse().applyTo(scope))
                .map(pairs::applyTo)
                .forEach(deltas.unmanaged::add);
        return deltas;
    }

    private static Stream<ObjectId> unmanaged(List<Difference> found, Alignment alignment, Scope scope) {
        ScopeFilter filter = new ScopeFilter(scope, alignment.current());
        return found.stream()
                .filter(difference ->
                        difference.change() == Difference.Change.DROP && !filter.managesUndeclared(difference.object()))
                .map(Difference::id);
    }

    /** Options under which a plan looks at every kind of object, and may drop any. */
    public static PlanOptions everything(Scope scope, Set<PlanOptions.Switch> switches) {
        return new PlanOptions(scope.managingAll(), EnumSet.allOf(DropKind.class), Set.of(), switches);
    }

    /** Whether the scope has plans look at this aspect of an object that both sides have. */
    boolean manages(Aspect aspect, ObjectId id) {
        return switch (aspect) {
            case OWNER, GRANTS -> scope.manages(Scope.Managed.GRANTS);
            case STORAGE ->
                scope.manages(Scope.Managed.STORAGE_PARAMETERS) || (id.kind() != Kind.TABLE && id.kind() != Kind.VIEW);
            case DEFINITION, NAME, COMMENT, TABLESPACE, COLUMN_ORDER -> true;
        };
    }

    synchronized Needs needs() {
        if (needs == null) {
            needs = new Needs(this);
        }
        return needs;
    }

    /** The differences that must be synced along with this one, for its statements to run and its object to work. */
    Set<Delta> needed(Delta delta) {
        return needs().of(delta);
    }

    /** The source's objects and columns that the other schema has too, and that no delta changes. */
    Stream<ObjectId> unchanged(Schema other) {
        return source.schema().objects().stream()
                .flatMap(object -> Stream.concat(Stream.of(object.id()), source.parts(object.id())))
                .filter(id -> other.has(id) && changing(id).isEmpty());
    }

    Collection<Delta> all() {
        return deltas.values();
    }

    /** The objects and columns that the delta makes as the source has them. */
    public Set<ObjectId> parts(Delta delta) {
        return parts.getOrDefault(delta.id(), Set.of(delta.id()));
    }

    /** The delta that creates, drops or changes what the id names. */
    public Optional<Delta> changing(ObjectId id) {
        ObjectId backer = backer(id);
        Delta own = deltas.get(wholes.getOrDefault(backer, backer));
        return Optional.ofNullable(own != null && own.isStructural() ? own : comingOrGoing(holder(backer)));
    }

    /** The delta that covers a comment, an owner or the grants on the id. */
    public Optional<Delta> annotating(ObjectId id) {
        return Optional.ofNullable(deltas.get(backer(id))).or(() -> changing(id));
    }

    public ObjectId backer(ObjectId id) {
        return target.schema().has(id)
                ? id
                : source.schema()
                        .backer(id)
                        .or(() -> target.schema().backer(id))
                        .orElse(id);
    }

    boolean isRebuilt(ObjectId id) {
        return differences.containsKey(id) && differences.get(id).change() == Difference.Change.RECREATE;
    }

    /** Whether syncing it loses rows, values or a counter. */
    boolean discardsData(Delta delta) {
        SchemaObject before = target.schema().get(delta.id());
        SchemaObject after = source.schema().get(delta.id());
        if (before instanceof Column old && after instanceof Column wanted) {
            return (isRebuilt(delta.id()) && !(old.value() instanceof ColumnValue.Generated))
                    || (old.value() instanceof ColumnValue.Identity
                            && !(wanted.value() instanceof ColumnValue.Identity));
        } else if (before instanceof EnumType old && after instanceof EnumType wanted) {
            return !wanted.values().containsAll(old.values());
        } else if (before instanceof CompositeType && after != null) {
            return !source.schema()
                    .columnIds(delta.id())
                    .toList()
                    .containsAll(target.schema().columnIds(delta.id()).toList());
        }
        return after == null
                && (before instanceof Table
                        || before instanceof Column
                        || before instanceof Sequence
                        || before instanceof Extension
                        || (before instanceof View view && view.materialized()));
    }

    boolean isManaged(Delta delta) {
        return !unmanaged.contains(delta.id());
    }

    public ObjectId holder(ObjectId id) {
        return (source.schema().has(id) ? source : target).holder(id);
    }

    public String noun(ObjectId id) {
        SchemaObject object =
                (source.schema().has(id) ? source : target).schema().get(id);
        return object == null ? id.kind().label() : Designations.noun(object);
    }

    /** Whether a table of both sides is attached to other parents, which changes what it owns of its parts. */
    boolean changesParents(ObjectId id) {
        return source.schema().get(id) instanceof Table after
                && target.schema().get(id) instanceof Table before
                && !Set.copyOf(before.parents()).equals(Set.copyOf(after.parents()));
    }

    private void addStructure(Difference difference) {
        ObjectId id = difference.id();
        ObjectId whole = whole(difference);
        wholes.put(id, whole);
        Set<ObjectId> together = parts.computeIfAbsent(whole, absent -> new LinkedHashSet<>());
        together.add(id);
        if (whole.equals(id)) {
            deltas.put(id, new Delta(id, holder(id), noun(id), status(difference), difference.aspects()));
            for (State side : List.of(source, target)) {
                side.copies(id).forEach(together::add);
                if (changesParents(id)) {
                    side.parts(id)
                            .filter(part -> !differences.containsKey(part))
                            .forEach(together::add);
                }
            }
        }
    }

    private static Status status(Difference difference) {
        return difference.change() == Difference.Change.CREATE
                ? Status.ADDED
                : difference.change() == Difference.Change.DROP ? Status.REMOVED : Status.CHANGED;
    }

    /** The object whose delta covers this one. */
    private ObjectId whole(Difference difference) {
        ObjectId id = difference.id();
        State side = difference.change() == Difference.Change.DROP ? target : source;
        SchemaObject object = requireNonNull(side.schema().get(id), id::toString);
        List<ObjectId> candidates = new ArrayList<>();
        if (status(difference) != Status.CHANGED) {
            candidates.add(side.holder(id));
            if (object instanceof Sequence sequence && sequence.owner() != null) {
                candidates.addAll(List.of(sequence.owner(), side.holder(sequence.owner())));
            }
        }
        if (object instanceof Column column && onlyInherits(source, id) && onlyInherits(target, id)) {
            side.inheritedFrom(column).forEach(parent -> candidates.add(parent.id()));
        }
        if (object instanceof Column column && typeBehind(column) != null) {
            return requireNonNull(typeBehind(column));
        }
        Indexes.original(object, side.schema()).ifPresent(candidates::add);
        return candidates.stream()
                .filter(candidate -> !candidate.equals(id))
                .map(differences::get)
                .filter(other -> other != null && status(other) == status(difference))
                .findFirst()
                .map(this::whole)
                .orElse(id);
    }

    /** The type of a typed table, if its change is all that sets the column of one side apart from the other's. */
    private @Nullable ObjectId typeBehind(Column column) {
        Table after = source.schema().table(column.table());
        Table before = target.schema().table(column.table());
        if (after == null
                || before == null
                || after.ofType() == null
                || !after.ofType().equals(before.ofType())) {
            return null;
        }
        Column bare = column.withNotNull(false).withValue(ColumnValue.NONE).withTuning(Column.Tuning.DEFAULT);
        long forms = Stream.of(source, target)
                .map(side -> side.schema().get(column.id()) instanceof Column own ? own : bare)
                .map(own -> own.withType(column.type(), column.collation()))
                .distinct()
                .count();
        ObjectId type = ObjectId.of(Kind.TYPE, after.ofType());
        return forms == 1 && differences.containsKey(type) ? type : null;
    }

    /** Whether the side lacks the column, or has it just as a parent hands it down. */
    private static boolean onlyInherits(State side, ObjectId id) {
        return !(side.schema().get(id) instanceof Column column)
                || (!column.local()
                        && side.inheritedFrom(column).stream()
                                .anyMatch(parent -> parent.notNull() == column.notNull()
                                        && Objects.equals(parent.defaultValue(), column.defaultValue())
                                        && parent.tuning().equals(column.tuning())));
    }

    private @Nullable Delta comingOrGoing(ObjectId id) {
        Delta delta = deltas.get(id);
        return delta == null || delta.status() == Status.CHANGED ? null : delta;
    }

    private void addAspect(ObjectId id, Aspect aspect) {
        Delta old = deltas.get(id);
        if (comingOrGoing(id) != null && aspect != Aspect.NAME) {
            return;
        }
        Set<Aspect> aspects = EnumSet.of(aspect);
        if (old != null) {
            aspects.addAll(old.aspects());
        }
        deltas.put(
                id,
                old != null ? old.withAspects(aspects) : new Delta(id, holder(id), noun(id), Status.CHANGED, aspects));
    }

    /** Files may annotate {@code public} or an extension without creating it. */
    private boolean isOn(State side, ObjectId id) {
        Schema schema = side.schema();
        boolean annotated = schema.comments().containsKey(id)
                || schema.owners().containsKey(id)
                || schema.grants().containsKey(id);
        return schema.backer(id).isPresent()
                || (annotated
                        && side.server() == null
                        && (id.kind() == Kind.SCHEMA || id.kind() == Kind.EXTENSION)
                        && comingOrGoing(id) == null);
    }

    /** A partition's definition lists no columns, and its parent's order is the one that queries see. */
    private void compareColumnOrder(Table table) {
        Table other = target.schema().table(table.name());
        if (other != null && table.partition() == null && !shared(table, target).equals(shared(other, source))) {
            addAspect(table.id(), Aspect.COLUMN_ORDER);
        }
    }

    private static List<String> shared(Table table, State other) {
        return table.columns().stream()
                .filter(column ->
                        column.local() && other.schema().get(column.id()) instanceof Column same && same.local())
                .map(Column::name)
                .toList();
    }
}

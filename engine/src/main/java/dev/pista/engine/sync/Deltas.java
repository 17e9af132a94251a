package dev.pista.engine.sync;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.catalog.BuiltIns;
import dev.pista.engine.diff.Alignment;
import dev.pista.engine.diff.Aspect;
import dev.pista.engine.mapping.SchemaMap;
import dev.pista.engine.model.Column;
import dev.pista.engine.model.ColumnValue;
import dev.pista.engine.model.Grant;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Renames;
import dev.pista.engine.model.Schema;
import dev.pista.engine.model.SchemaObject;
import dev.pista.engine.model.Scope;
import dev.pista.engine.model.Sequence;
import dev.pista.engine.model.Table;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.PlanOptions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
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

    public final Structure inSource;
    public final Structure inTarget;
    public final Renames renames;

    private final Map<ObjectId, Verdict> verdicts = new LinkedHashMap<>();
    private final Map<ObjectId, Delta> deltas = new LinkedHashMap<>();

    /** For each delta, the objects and columns that come, go or change with it. */
    private final Map<ObjectId, Set<ObjectId>> parts = new HashMap<>();

    private final Map<ObjectId, ObjectId> wholes = new HashMap<>();

    private @Nullable Needs needs;

    private Deltas(Scope scope, State source, State target, Schema unrenamed, List<Verdict> found, Renames renames) {
        this.scope = scope;
        this.unrenamed = unrenamed;
        this.source = source;
        this.target = target;
        this.renames = renames;
        inSource = new Structure(source.schema());
        inTarget = new Structure(target.schema());
        found.forEach(verdict -> verdicts.put(verdict.id(), verdict));
        found.forEach(this::addStructure);
        renames.objects().values().forEach(id -> inSource.backer(id).ifPresent(named -> addAspect(named, Aspect.NAME)));
        renames.enumValues().keySet().forEach(type -> addAspect(ObjectId.of(Kind.TYPE, type), Aspect.NAME));
        compareAnnotations(
                Aspect.COMMENT, Schema::comments, id -> Objects.equals(comment(source, id), comment(target, id)));
        compareAnnotations(Aspect.OWNER, Schema::owners, this::sameOwner);
        compareAnnotations(Aspect.GRANTS, Schema::grants, this::sameGrants);
        source.schema().all(Table.class).forEach(this::compareColumnOrder);
    }

    /** What keeps the target from being as the source declares, from an alignment that managed every kind. */
    public static Deltas of(Alignment alignment, State source, State target, Scope scope) {
        State selected = new State(alignment.declared(), source.dependencies(), source.server());
        Schema aligned = target.server() == null
                ? alignment.current()
                : Portability.declared(alignment.current(), target.server());
        return new Deltas(
                scope,
                selected,
                target.withSchema(aligned),
                target.schema(),
                Verdict.all(alignment, scope),
                alignment.renames());
    }

    /** The same from an alignment of the target's files with the source's database, under the source's names. */
    public static Deltas reversed(Alignment alignment, State source, State target, Scope scope, SchemaMap pairs) {
        List<Verdict> verdicts = Verdict.all(alignment, pairs.inverse().applyTo(scope)).stream()
                .map(verdict -> verdict.reversed(pairs))
                .toList();
        return new Deltas(scope, source, target, target.schema(), verdicts, Renames.NONE);
    }

    /** Options under which a plan looks at every kind of object, and may drop any. */
    public static PlanOptions everything(Scope scope, Set<PlanOptions.Switch> switches) {
        Scope all = new Scope(
                scope.schemas(),
                EnumSet.allOf(Scope.Managed.class),
                scope.include(),
                scope.exclude(),
                scope.enable(),
                scope.disable(),
                scope.skipPartitions());
        return new PlanOptions(all, EnumSet.allOf(DropKind.class), Set.of(), switches);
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
                : inSource.backer(id).or(() -> inTarget.backer(id)).orElse(id);
    }

    boolean isRebuilt(ObjectId id) {
        return verdicts.containsKey(id) && verdicts.get(id).rebuilt();
    }

    boolean isManaged(Delta delta) {
        return !verdicts.containsKey(delta.id()) || verdicts.get(delta.id()).managed();
    }

    public ObjectId holder(ObjectId id) {
        return (source.schema().has(id) ? inSource : inTarget).holder(id);
    }

    public String noun(ObjectId id) {
        SchemaObject object =
                (source.schema().has(id) ? source : target).schema().get(id);
        return object == null ? id.kind().label() : Structure.noun(object);
    }

    /** Whether a table of both sides is attached to other parents, which changes what it owns of its parts. */
    boolean changesParents(ObjectId id) {
        return source.schema().get(id) instanceof Table after
                && target.schema().get(id) instanceof Table before
                && !Set.copyOf(before.parents()).equals(Set.copyOf(after.parents()));
    }

    private void addStructure(Verdict verdict) {
        ObjectId id = verdict.id();
        ObjectId whole = whole(verdict);
        wholes.put(id, whole);
        Set<ObjectId> together = parts.computeIfAbsent(whole, absent -> new LinkedHashSet<>());
        together.add(id);
        if (whole.equals(id)) {
            deltas.put(id, new Delta(id, holder(id), noun(id), verdict.status(), verdict.aspects()));
            for (Structure side : List.of(inSource, inTarget)) {
                side.copies(id).forEach(together::add);
                if (changesParents(id)) {
                    side.parts(id).filter(part -> !verdicts.containsKey(part)).forEach(together::add);
                }
            }
        }
    }

    /** The object whose delta covers this one. */
    private ObjectId whole(Verdict verdict) {
        ObjectId id = verdict.id();
        boolean inSourceOnly = verdict.status() != Status.REMOVED;
        Structure side = inSourceOnly ? inSource : inTarget;
        SchemaObject object =
                requireNonNull((inSourceOnly ? source : target).schema().get(id), id::toString);
        List<ObjectId> candidates = new ArrayList<>();
        if (verdict.status() != Status.CHANGED) {
            candidates.add(side.holder(id));
            if (object instanceof Sequence sequence && sequence.owner() != null) {
                candidates.addAll(List.of(sequence.owner(), side.holder(sequence.owner())));
            }
        }
        if (object instanceof Column column
                && onlyInherits(source, inSource, id)
                && onlyInherits(target, inTarget, id)) {
            side.inheritedFrom(column).forEach(parent -> candidates.add(parent.id()));
        }
        if (object instanceof Column column && typeBehind(column) != null) {
            return requireNonNull(typeBehind(column));
        }
        side.original(object).ifPresent(candidates::add);
        return candidates.stream()
                .filter(candidate -> !candidate.equals(id))
                .map(verdicts::get)
                .filter(other -> other != null && other.status() == verdict.status())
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
        return forms == 1 && verdicts.containsKey(type) ? type : null;
    }

    /** Whether the side lacks the column, or has it just as a parent hands it down. */
    private static boolean onlyInherits(State state, Structure side, ObjectId id) {
        return !(state.schema().get(id) instanceof Column column)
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

    private void compareAnnotations(
            Aspect aspect, Function<Schema, Map<ObjectId, ?>> annotations, Predicate<ObjectId> same) {
        Stream.of(source, target)
                .flatMap(side -> annotations.apply(side.schema()).keySet().stream())
                .distinct()
                .filter(id -> isOn(source, inSource, id) && isOn(target, inTarget, id) && !same.test(id))
                .forEach(id -> addAspect(backer(id), aspect));
    }

    /** Files may annotate {@code public} or an extension without creating it. */
    private boolean isOn(State state, Structure side, ObjectId id) {
        Schema schema = state.schema();
        boolean annotated = schema.comments().containsKey(id)
                || schema.owners().containsKey(id)
                || schema.grants().containsKey(id);
        return side.backer(id).isPresent()
                || (annotated
                        && state.server() == null
                        && (id.kind() == Kind.SCHEMA || id.kind() == Kind.EXTENSION)
                        && comingOrGoing(id) == null);
    }

    /** Null for the comment that the object has by itself, which is mostly none. */
    private @Nullable String comment(State side, ObjectId id) {
        String text = side.schema().comments().get(id);
        String builtIn = BuiltIns.comment(
                id,
                side.server() != null ? side.server() : source.server() != null ? source.server() : target.server());
        return Objects.equals(text, requireNonNullElse(builtIn, "")) ? null : text;
    }

    /** Files that declare no owner accept any, and a sequence that a column owns follows its table. */
    private boolean sameOwner(ObjectId id) {
        String after = source.schema().owners().get(id);
        String before = target.schema().owners().get(id);
        boolean follows = !backer(id).equals(id)
                || id.isMember()
                || id.kind() == Kind.INDEX
                || id.kind() == Kind.EXTENSION
                || (source.schema().get(id) instanceof Sequence sequence && sequence.owner() != null);
        return follows || before == null || after == null || before.equals(after);
    }

    private boolean sameGrants(ObjectId id) {
        return grants(source, target, id).equals(grants(target, source, id));
    }

    /** A catalog lists none of the owner's, so those that files spell out do not count. */
    private List<Grant> grants(State side, State other, ObjectId id) {
        if (id.equals(BuiltIns.PUBLIC_SCHEMA) && !side.schema().grants().containsKey(id)) {
            return BuiltIns.grants(
                    id,
                    other.server() == null ? Integer.MAX_VALUE : other.server().majorVersion());
        }
        ObjectId owned = id.kind() == Kind.COLUMN ? side.schema().relationId(id.parentName()) : id;
        String owner = side.schema()
                .owners()
                .getOrDefault(owned, other.schema().owners().get(owned));
        return side.schema().grantsOn(id).stream()
                .filter(grant -> !grant.grantee().equals(owner))
                .toList();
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

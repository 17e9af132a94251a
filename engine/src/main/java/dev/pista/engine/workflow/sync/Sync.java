package dev.pista.engine.workflow.sync;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.diff.Aspect;
import dev.pista.engine.diff.Masks;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Origin;
import dev.pista.engine.schema.Renamer;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.View;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.session.PlanningSession;
import dev.pista.engine.workflow.suggest.RenameSuggestion;
import dev.pista.engine.workflow.suggest.RenameSuggestions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Some differences to remove. It declares the target as it is but for them, and the planner does the rest, so what is
 * hidden or not ticked has no way into the plan. Only what files revoke on a synced object, and the owner that they
 * give one that runs with its owner's rights, are kept to even then.
 */
public final class Sync {
    /** A difference that was not ticked, and the one that needs it. */
    public record PulledIn(Delta delta, Delta neededBy) {}

    private final ShownDeltas shown;
    private final Deltas deltas;
    private final boolean mayRound;
    private final Map<ObjectId, Delta> chosen = new LinkedHashMap<>();
    private final List<PulledIn> pulledIn = new ArrayList<>();

    private Sync(Sync other) {
        shown = other.shown;
        deltas = other.deltas;
        chosen.putAll(other.chosen);
        pulledIn.addAll(other.pulledIn);
        mayRound = true;
    }

    /** Ids that are not shown are passed over. */
    public Sync(ShownDeltas shown, Collection<ObjectId> ticked) {
        mayRound = false;
        this.shown = shown;
        deltas = shown.deltas;
        ticked.forEach(id -> shown.delta(id).ifPresent(delta -> chosen.put(id, delta)));
        Deque<Delta> open = new ArrayDeque<>(chosen.values());
        while (!open.isEmpty()) {
            Delta next = open.remove();
            for (Delta needed : deltas.needs().of(next)) {
                Optional<Delta> offered = shown.delta(needed.id()).filter(Delta::isStructural);
                if (offered.isEmpty()
                        && (needed.aspects().contains(Aspect.DEFINITION)
                                || needed.aspects().contains(Aspect.NAME))) {
                    throw new PistaException(
                            next.label() + " cannot be synced without " + needed.label() + ", which is hidden");
                }
                if (offered.isPresent() && chosen.putIfAbsent(needed.id(), offered.get()) == null) {
                    pulledIn.add(new PulledIn(offered.get(), next));
                    open.add(offered.get());
                }
            }
        }
    }

    /** The ticked ones, then those that were pulled in. */
    public Collection<Delta> deltas() {
        return Collections.unmodifiableCollection(chosen.values());
    }

    public List<PulledIn> pulledIn() {
        return Collections.unmodifiableList(pulledIn);
    }

    /** The same sync, whose type changes may round or cut stored values. */
    public Sync allowingRounding() {
        return new Sync(this);
    }

    /** Every drop is allowed, since the declarations omit only what was chosen. A tick is no leave to change values. */
    public PlanOptions options(Set<PlanOptions.Switch> switches) {
        PlanOptions all = Deltas.everything(deltas.scope, switches);
        Set<DropKind> drops = EnumSet.copyOf(all.allowedDrops());
        if (!mayRound) {
            drops.remove(DropKind.PRECISION);
        }
        Set<Aspect> leftAlone =
                Stream.of(Aspect.OWNER, Aspect.GRANTS).filter(this::isLeftAlone).collect(toSet());
        return new PlanOptions(all.scope(), drops, all.allowedObjects(), all.switches(), leftAlone);
    }

    /** For the target as the session sees it now, so that whatever else has changed there since is left alone. */
    public Declarations declarations(PlanningSession target) {
        Snapshot snapshot = target.snapshot();
        return over(Portability.declared(snapshot.schema(), requireNonNull(snapshot.server())));
    }

    /** For the target as it was compared. */
    public Declarations declarations() {
        return over(deltas.unrenamed);
    }

    /** The drops and creations of its plan that look like renames. */
    public List<RenameSuggestion> renames(Declarations declarations, Plan plan) {
        return RenameSuggestions.find(deltas.unrenamed, declarations, plan);
    }

    private Declarations over(Schema target) {
        Schema source = deltas.source.schema();
        boolean renamesAll =
                chosen.values().stream().anyMatch(delta -> deltas.needs().followsRename(delta.id()));
        Renames renames = renamesAll ? deltas.renames : chosenRenames();
        Schema base = renames.isEmpty() ? target : new Renamer(renames).rename(target);
        Set<ObjectId> taken = new HashSet<>();
        chosen.values().stream().filter(Delta::isStructural).forEach(delta -> taken.addAll(deltas.parts(delta)));
        if (renamesAll) {
            // The target's texts still have the old names, so what is otherwise the same needs the source's.
            deltas.unchanged(base).forEach(taken::add);
        }
        taken.addAll(deltas.needs().sameOver(taken));
        List<String> schemas = deltas.scope.schemas();
        List<SchemaObject> objects = Overlay.objects(base, source, taken, object -> masked(object, base)).stream()
                .filter(object -> object.id().schema().isEmpty()
                        || schemas.contains(object.id().schema())
                        || taken.contains(object.id()))
                .map(object -> taken.contains(object.id()) ? object : Overlay.withOwnDefault(object, base))
                .toList();
        Schema wanted = new Schema(
                objects,
                annotations(Aspect.COMMENT, Schema::comments, base),
                annotations(Aspect.OWNER, Schema::owners, base),
                annotations(Aspect.GRANTS, Schema::grants, base));
        return new Declarations(wanted, origins(taken, base), List.of(), List.of());
    }

    private Renames chosenRenames() {
        Map<ObjectId, ObjectId> renames = new LinkedHashMap<>(deltas.renames.objects());
        renames.values().removeIf(id -> !chosen.containsKey(deltas.backer(id)));
        return new Renames(renames, Map.of());
    }

    /** A plan gives a new table its storage parameters even where they are not managed. */
    private SchemaObject masked(SchemaObject object, Schema base) {
        SchemaObject old = base.get(object.id());
        return Masks.apply(old == null ? shown.hiding().aspects() : shown.hiddenAspects(object.id()), object, old);
    }

    private <T> Map<ObjectId, T> annotations(Aspect aspect, Function<Schema, Map<ObjectId, T>> kind, Schema base) {
        if (isLeftAlone(aspect) && deltas.source.server() == null) {
            // The plan takes from these only what keeps the synced objects from being more open than the files say.
            return kind.apply(deltas.source.schema());
        }
        Predicate<ObjectId> isChosen = id -> !shown.hides(aspect, id)
                && deltas.annotating(id)
                        .map(delta -> chosen.get(delta.id()))
                        .filter(delta -> delta.status() != Status.CHANGED
                                || delta.aspects().contains(aspect))
                        .isPresent();
        return Overlay.annotations(
                kind.apply(base), kind.apply(deltas.source.schema()), isChosen.or(this::isLostViewColumn));
    }

    private boolean isLostViewColumn(ObjectId id) {
        View view = id.kind() == Kind.COLUMN ? deltas.source.schema().view(id.parentName()) : null;
        return view != null
                && chosen.containsKey(view.id())
                && !view.columns().isEmpty()
                && view.columns().stream().noneMatch(column -> column.name().equals(id.name()));
    }

    private boolean isLeftAlone(Aspect aspect) {
        return aspect != Aspect.COMMENT
                && (shown.hiding().hides(aspect) || !deltas.scope.manages(Scope.Managed.GRANTS));
    }

    /** What is taken from files keeps its directives and its search path. A table refuses its hazards even if it is not taken. */
    private Map<ObjectId, Origin> origins(Set<ObjectId> taken, Schema base) {
        Map<ObjectId, Origin> origins = new LinkedHashMap<>();
        deltas.source.declarations().origins().forEach((id, origin) -> {
            ObjectId backer = deltas.backer(id);
            if (taken.contains(backer) || (!base.has(backer) && taken.contains(deltas.holder(backer)))) {
                origins.put(id, origin);
            } else if (origin.hints().stream().anyMatch(Directive.RefuseHazards.class::isInstance)) {
                List<Directive> refusals = origin.hints().stream()
                        .filter(Directive.RefuseHazards.class::isInstance)
                        .toList();
                origins.put(id, new Origin(origin.position(), List.of(), false, refusals));
            }
        });
        return origins;
    }
}

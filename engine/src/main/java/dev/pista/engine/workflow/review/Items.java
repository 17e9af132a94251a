package dev.pista.engine.workflow.review;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Rewrite;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.BulkAlter;
import dev.pista.engine.plan.action.RewriteAction;
import dev.pista.engine.plan.steps.Blueprint;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.workflow.sync.Delta;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers a plan's steps into items. */
final class Items {
    private final Blueprint blueprint;
    private final DeclaredChanges changes;
    private final List<Step> steps;
    private final List<Risk> risks;

    Items(Blueprint blueprint, DeclaredChanges changes, List<Risk> risks) {
        this.blueprint = blueprint;
        this.changes = changes;
        this.risks = risks;
        steps = blueprint.plan().steps();
    }

    /** In the order of their first steps. */
    List<Item> all() {
        List<Item> items = new ArrayList<>();
        Map<ObjectId, List<Integer>> rebuilds = new LinkedHashMap<>();
        Map<Rewrite, List<Integer>> rewrites = new LinkedHashMap<>();
        for (int index = 0; index < steps.size(); index++) {
            Step step = steps.get(index);
            ObjectId object = step.subject() == null ? null : served(step.subject());
            ObjectId rebuilt = object == null ? null : rebuildOf(object);
            if (step.rewrite() != null) {
                rewrites.computeIfAbsent(step.rewrite().rewrite(), rewrite -> new ArrayList<>())
                        .add(index);
            } else if (rebuilt == null) {
                items.add(item(Item.Form.STEP, step.reason(), object, List.of(index)));
            } else {
                rebuilds.computeIfAbsent(rebuilt, id -> new ArrayList<>()).add(index);
            }
        }
        rebuilds.forEach((id, own) -> items.add(item(Item.Form.REBUILD, title(id), id, own)));
        rewrites.forEach((rewrite, own) ->
                items.add(item(Item.Form.ONLINE_REWRITE, rewrite.title(), objectOf(rewrite, own), own)));
        items.sort(Comparator.comparingInt(Item::firstStep));
        return List.copyOf(items);
    }

    /** What its first copy changes, or else that table. */
    private ObjectId objectOf(Rewrite rewrite, List<Integer> indexes) {
        return indexes.stream()
                .map(steps::get)
                .filter(step -> step.action() instanceof RewriteAction.CopyRows)
                .flatMap(Items::subjects)
                .map(this::served)
                .findFirst()
                .orElse(ObjectId.of(Kind.TABLE, rewrite.copies().get(0).table()));
    }

    private String title(ObjectId rebuilt) {
        return "Rebuild " + changes.deltas.noun(rebuilt) + " " + rebuilt.label() + ", because "
                + requireNonNull(blueprint.rebuilds().get(rebuilt)).because();
    }

    private Item item(Item.Form form, String title, @Nullable ObjectId object, List<Integer> indexes) {
        List<Step> own = indexes.stream().map(steps::get).toList();
        return new Item(
                form,
                title,
                indexes,
                object,
                object == null ? null : tableOf(object),
                Optional.ofNullable(object)
                        .map(blueprint.alignment().declared()::position)
                        .orElse(own.get(0).position()),
                Risk.highest(indexes.stream().map(risks::get)),
                own.stream()
                        .flatMap(step -> step.cautions().stream())
                        .filter(Caution::losesData)
                        .map(Caution::message)
                        .distinct()
                        .toList(),
                own.stream().flatMap(this::changesOf).distinct().toList());
    }

    /** The object itself, unless it is a mere part, such as a default, or a helper of another object's change. */
    private ObjectId served(ObjectId subject) {
        ObjectId backer = changes.deltas.backer(subject);
        return isKnown(backer) ? backer : blueprint.helpers().getOrDefault(subject, subject);
    }

    private boolean isKnown(ObjectId id) {
        return blueprint.alignment().future().has(id)
                || blueprint.alignment().current().has(id);
    }

    /** What hangs on a rebuilt view comes back as part of it. */
    private @Nullable ObjectId rebuildOf(ObjectId object) {
        return Stream.of(changes.deltas.holder(object), object)
                .filter(blueprint.rebuilds()::containsKey)
                .findFirst()
                .orElse(null);
    }

    private @Nullable Name tableOf(ObjectId object) {
        SchemaObject known = blueprint.alignment().future().get(object);
        known = known != null ? known : blueprint.alignment().current().get(object);
        ObjectId holder = known instanceof Sequence sequence && sequence.owner() != null
                ? ObjectId.of(Kind.TABLE, sequence.owner().parentName())
                : changes.deltas.holder(object);
        return holder.kind() == Kind.TABLE || holder.kind() == Kind.VIEW ? holder.qualifiedName() : null;
    }

    private Stream<Change> changesOf(Step step) {
        if (step.role().isExecute()) {
            return Stream.of(new Change.Execute(step.sql()));
        }
        return subjects(step).flatMap(subject -> causes(served(subject), new HashSet<>()));
    }

    /** The objects that a step changes. Of a rewrite's own steps, only the copy says what it is for. */
    private static Stream<ObjectId> subjects(Step step) {
        if (step.action() instanceof RewriteAction.CopyRows copy) {
            return copy.replaced().stream().map(Action::subject);
        } else if (step.action() instanceof BulkAlter bulk) {
            return bulk.clauses().stream().map(Action::subject);
        }
        return step.action() instanceof RewriteAction ? Stream.empty() : Stream.ofNullable(step.subject());
    }

    /** The object's own change or, if it is only in the way, the changes that it makes way for. */
    private Stream<Change> causes(ObjectId object, Set<ObjectId> seen) {
        Optional<Delta> own = changes.about(object);
        ObjectId rebuilt = rebuildOf(object);
        if (own.filter(Delta::isStructural).isPresent() || rebuilt == null || !seen.add(rebuilt)) {
            return own.stream().map(delta -> new Change.OfObject(delta.id()));
        }
        List<ObjectId> causes = new ArrayList<>(
                requireNonNull(blueprint.rebuilds().get(rebuilt)).causes());
        causes.add(rebuilt);
        return causes.stream().flatMap(cause -> causes(cause, seen));
    }
}

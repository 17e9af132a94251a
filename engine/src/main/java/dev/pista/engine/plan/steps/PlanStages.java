package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.BulkAlter;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The places where a plan can stop with each of its changes either made or not begun. The database at such a place can be
 * predicted, so the steps between two of them can be undone alone.
 */
public final class PlanStages {
    /** The indexes of the first and the last step that work on something. */
    private record Span(int first, int last) {
        Span with(Span other) {
            return new Span(Math.min(first, other.first), Math.max(last, other.last));
        }
    }

    private final Snapshot start;
    private final Blueprint forward;
    private final Scope scope;
    private final List<Step> steps;
    private final Map<ObjectId, Span> spans = new HashMap<>();
    private final Map<Integer, Snapshot> predicted = new HashMap<>();
    /** The counts of steps at which some change is half made. */
    private final BitSet inside = new BitSet();

    public PlanStages(Snapshot start, Blueprint forward, Scope scope) {
        this.start = start;
        this.forward = forward;
        this.scope = scope;
        steps = forward.plan().steps();
        predicted.put(0, start);
        Set<ObjectId> changed =
                forward.carriedOut().stream().map(Difference::id).collect(toSet());
        Map<ObjectId, Span> ofFamilies = new HashMap<>();
        Set<ObjectId> tangled = new HashSet<>();
        Span whole = new Span(0, steps.size() - 1);
        for (int index = 0; index < steps.size(); index++) {
            for (Action action : actions(steps.get(index))) {
                ObjectId subject = forward.helpers().getOrDefault(action.subject(), action.subject());
                ObjectId id = subject.kind() == Kind.DEFAULT ? subject.withKind(Kind.COLUMN) : subject;
                Span span = new Span(index, index);
                ofFamilies.merge(family(id), span, Span::with);
                if (isAnnotation(action) && !changed.contains(id)) {
                    continue;
                }
                spans.merge(id, span, Span::with);
                if (!id.isMember()
                        && schemas().stream()
                                .noneMatch(schema -> schema.backer(id).isPresent())) {
                    // Nothing says which change this object serves, and so how long it lives.
                    mark(whole);
                }
                if (!changed.contains(id) || isInHierarchy(family(id))) {
                    // A helper such as a temporary check, or a change that reaches other tables.
                    tangled.add(family(id));
                }
            }
        }
        Set<ObjectId> comeOrGo = forward.carriedOut().stream()
                .filter(change -> change.creates() || change.drops())
                .map(Difference::id)
                .filter(spans::containsKey)
                .collect(toSet());
        for (ObjectId id : changed) {
            // What has no step of its own comes or goes with its table, or with something else in that table.
            if (!spans.containsKey(id)) {
                ObjectId family = family(id);
                spans.put(id, (comeOrGo.contains(family) ? spans : ofFamilies).getOrDefault(family, whole));
            }
        }
        Stream.concat(spans.values().stream(), tangled.stream().map(ofFamilies::get))
                .forEach(this::mark);
        if (isPredictedOnlyAsWhole()) {
            mark(whole);
        }
    }

    /** Whether no change is half made after so many steps. */
    public boolean endsAt(int count) {
        return !inside.get(count);
    }

    /** The way back from one such place to an earlier one. */
    public Reversal reversal(int from, int to) {
        Blueprint stage = forward.withPlan(forward.plan().withSteps(steps.subList(from, to)));
        return new Reversal(after(from), stage, after(to));
    }

    private Snapshot after(int count) {
        return predicted.computeIfAbsent(count, done -> {
            List<Difference> made = forward.carriedOut().stream()
                    .filter(change -> requireNonNull(spans.get(change.id())).last() < done)
                    .toList();
            Plan plan = forward.plan().withSteps(steps.subList(0, done));
            return new SchemaAfterPlan(
                            start,
                            new Blueprint(plan, forward.alignment(), made, forward.rebuilds(), forward.helpers()),
                            scope)
                    .snapshot();
        });
    }

    private void mark(Span span) {
        inside.set(span.first() + 1, span.last() + 1);
    }

    /** A prediction starts with all renames made and all tables gone from their parents, and its texts keep the old names. */
    private boolean isPredictedOnlyAsWhole() {
        return !forward.alignment().renames().isEmpty()
                || steps.stream()
                        .flatMap(step -> actions(step).stream())
                        .anyMatch(action -> action instanceof TableSetting.DetachPartition
                                || action instanceof TableSetting.Inherit);
    }

    private static List<? extends Action> actions(Step step) {
        Action action = step.action();
        return action == null ? List.of() : action instanceof BulkAlter bulk ? bulk.clauses() : List.of(action);
    }

    private static boolean isAnnotation(Action action) {
        return action instanceof ObjectAction.Comment
                || action instanceof ObjectAction.SetOwner
                || action instanceof ObjectAction.Privileges;
    }

    /** The topmost table, or else the view or domain, that the object belongs to; failing that the object itself. */
    private ObjectId family(ObjectId id) {
        for (Schema schema : schemas()) {
            SchemaObject object = schema.backer(id).map(schema::get).orElse(null);
            if (object instanceof Sequence sequence && sequence.owner() != null) {
                return family(sequence.owner());
            } else if (object != null) {
                SchemaObject holder = schema.holder(object);
                return holder instanceof Table table && !table.parents().isEmpty()
                        ? family(ObjectId.of(Kind.TABLE, table.parents().get(0)))
                        : holder.id();
            }
        }
        return id.isMember() ? ObjectId.of(Kind.TABLE, id.parentName()) : id;
    }

    private boolean isInHierarchy(ObjectId family) {
        return family.kind() == Kind.TABLE
                && schemas().stream()
                        .anyMatch(schema ->
                                !schema.children(family.qualifiedName()).isEmpty());
    }

    private List<Schema> schemas() {
        return List.of(forward.alignment().future(), forward.alignment().current());
    }
}

package dev.pista.engine.plan.steps;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.diff.CodeEquivalence;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.diff.Difference.Change;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL lets a function change under the indexes, stored columns and checks that rest on its results. They are made
 * again, and the old ones go in the transaction that changes the function, so that a run that stops loses no rebuild.
 */
final class StoredResults {
    private static final Set<Kind> COMPUTING = EnumSet.of(Kind.ROUTINE, Kind.OPERATOR, Kind.CAST);

    private final PlanInputs inputs;
    private final Changes changes;
    private final Schema current;
    private final Schema future;

    StoredResults(PlanInputs inputs, Changes changes) {
        this.inputs = inputs;
        this.changes = changes;
        current = inputs.alignment().current();
        future = inputs.alignment().future();
    }

    /** Adds to the changes all that holds results which the plan may change. */
    void markStale() {
        Set<ObjectId> changed = new HashSet<>();
        changes.all().stream().filter(this::changesResults).forEach(change -> changed.add(change.id()));
        if (changed.isEmpty()) {
            return;
        }
        for (SchemaObject code : current.objects()) {
            if (code instanceof Routine || code instanceof Definition) {
                inputs.dependencies().dependents(code.id()).stream()
                        .map(id -> current.get(id.kind() == Kind.DEFAULT ? id.withKind(Kind.COLUMN) : id))
                        .filter(this::holdsResults)
                        .forEach(holder -> reach(code.id(), holder).stream()
                                .filter(changed::contains)
                                .forEach(cause -> markStale(holder, cause)));
            }
        }
    }

    private boolean changesResults(Difference change) {
        ObjectId id = change.id();
        if (change.before() instanceof Routine before && change.after() instanceof Routine after) {
            return !inputs.alignment().equivalence().code().sameResults(before, after)
                    && inputs.alignment()
                            .declared()
                            .hint(id, Directive.ResultsUnchanged.class)
                            .filter(hint -> hint.fingerprints().contains(CodeEquivalence.fingerprint(before, after)))
                            .isEmpty();
        }
        // A body that is a string finds the successor of a routine whose argument types change.
        return COMPUTING.contains(id.kind())
                && (change.change() == Change.RECREATE
                        || (change.after() instanceof Routine routine
                                && current.all(Routine.class).stream()
                                        .anyMatch(old -> old.name().equals(routine.name()) && !future.has(old.id()))));
    }

    /** A partition's copy of an index is made again with its parent's. */
    private boolean holdsResults(@Nullable SchemaObject object) {
        if (object == null || !future.has(object.id()) || Indexes.parent(object) != null) {
            return false;
        } else if (object instanceof Column column) {
            return isStored(column)
                    && isStored(future.get(column.id()))
                    && current.get(current.relationId(column.table())) instanceof Table table
                    && table.foreign() == null;
        } else if (object instanceof Constraint constraint) {
            return constraint.valid() && !(constraint.body() instanceof Constraint.ForeignKey);
        }
        return object instanceof Index
                || object instanceof Table
                || (object instanceof DomainConstraint check && check.valid());
    }

    private static boolean isStored(@Nullable SchemaObject object) {
        return object instanceof Column column
                && column.value() instanceof ColumnValue.Generated generated
                && generated.stored();
    }

    /** A check may call a function that promises nothing about the rows that it has let in, such as one that reads the clock. */
    private Set<ObjectId> reach(ObjectId code, SchemaObject holder) {
        Set<ObjectId> reached = inputs.references().reach(List.of(code), false);
        boolean check = holder instanceof DomainConstraint
                || (holder instanceof Constraint constraint && constraint.body() instanceof Constraint.Check);
        return !check
                ? reached
                : inputs.references()
                        .reach(reached.stream().filter(this::isImmutable).toList(), false);
    }

    private boolean isImmutable(ObjectId id) {
        return future.get(id) instanceof Routine routine
                && routine.traits().volatility() == Routine.Volatility.IMMUTABLE;
    }

    /** What the files change anyway differs from them until it is made again, so no later plan can miss it. */
    private void markStale(SchemaObject holder, ObjectId cause) {
        ObjectId id = holder.id();
        if (changes.rebuilds(id) && !changes.isStale(id)) {
            return;
        }
        changes.markStale(id, cause);
        if (holder instanceof Column) {
            changes.force(id, inputs.majorVersion() >= 17 ? Change.ALTER : Change.RECREATE);
        } else if (!(holder instanceof Table)) {
            changes.put(new Difference(id, Change.RECREATE, holder, future.get(id)));
        }
    }

    /** Ties the steps of what is stale to those of its causes. */
    void tie(PlanDraft draft) {
        if (changes.stale().isEmpty()) {
            return;
        }
        Map<Fact, List<PendingStep>> providers = new HashMap<>();
        draft.steps()
                .forEach(step -> step.provides.forEach(fact -> providers
                        .computeIfAbsent(fact, key -> new ArrayList<>())
                        .add(step)));
        Map<ObjectId, Set<ObjectId>> holders = new TreeMap<>();
        changes.stale()
                .forEach((id, causes) -> causes.forEach(cause ->
                        holders.computeIfAbsent(cause, key -> new TreeSet<>()).add(id)));
        holders.forEach((cause, ids) -> {
            for (PendingStep change : providers.getOrDefault(Fact.ready(cause), List.of())) {
                ids.forEach(id -> tie(id, change, providers));
                tell(draft, cause, ids, change);
            }
        });
    }

    private void tie(ObjectId id, PendingStep change, Map<Fact, List<PendingStep>> providers) {
        Fact changed = Fact.ready(change.action.subject());
        if (id.kind() == Kind.COLUMN && !changes.rebuilds(id)) {
            providers.getOrDefault(Fact.released(id.withKind(Kind.DEFAULT)), List.of()).stream()
                    // A child's column can be rebuilt with its parent's instead.
                    .filter(step -> step.action instanceof ColumnClause.SetExpression)
                    .forEach(recompute -> recompute.needs(changed).alongWith(change));
        } else if (id.kind() != Kind.TABLE) {
            providers.getOrDefault(Fact.ready(id), List.of()).forEach(build -> build.needs(changed));
            for (PendingStep leave : providers.getOrDefault(Fact.released(id), List.of())) {
                if (leave.commitsAlone()) {
                    change.after(leave);
                } else {
                    leave.alongWith(change);
                }
            }
        }
    }

    private void tell(PlanDraft draft, ObjectId cause, Set<ObjectId> holders, PendingStep change) {
        String line = current.get(cause) instanceof Routine before && future.get(cause) instanceof Routine after
                ? "-- pista:results-unchanged " + CodeEquivalence.fingerprint(before, after)
                : null;
        String otherwise =
                line == null ? "" : " If it gives the same results as before, write \"" + line + "\" above it.";
        List<ObjectId> partitioned =
                holders.stream().filter(id -> id.kind() == Kind.TABLE).toList();
        for (ObjectId table : partitioned) {
            if (inputs.facts().holdsRows(inputs.nameInDatabase(table))) {
                draft.refuse(
                        cause,
                        "cannot change " + draft.describe(cause) + ": the partition key of " + table.label()
                                + " uses it, so rows could be left in the wrong partitions. Declare the new function"
                                + " and a new table under other names, and copy the rows." + otherwise);
            }
        }
        String names = holders.stream()
                .filter(id -> !partitioned.contains(id))
                .map(draft::describe)
                .collect(joining(", "));
        if (!names.isEmpty()) {
            change.caution(
                    Caution.Type.SIDE_EFFECT,
                    "These objects hold results of this function, and are rebuilt: " + names + "." + otherwise);
        }
        boolean unbound = draft.declared
                .hint(cause, Directive.ResultsUnchanged.class)
                .filter(hint -> hint.fingerprints().isEmpty())
                .isPresent();
        if (unbound && line != null) {
            draft.refuse(
                    cause,
                    "the results-unchanged of " + draft.describe(cause) + " may be left over from an earlier change."
                            + " If it is meant for this change, write \"" + line + "\"; otherwise remove it",
                    line);
        }
    }
}

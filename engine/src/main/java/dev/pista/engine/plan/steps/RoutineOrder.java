package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.View;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Orders steps by what routines do when they run, which PostgreSQL does not track. A step that runs a routine waits for
 * what that reaches, and a routine that clients run never meets a table that its body does not fit.
 */
final class RoutineOrder {
    private static final Set<Kind> CODE = EnumSet.of(Kind.ROUTINE, Kind.OPERATOR, Kind.OPERATOR_CLASS, Kind.VIEW);
    private static final Fact RENAMED = Fact.about(Fact.Type.RENAMED, Name.bare(""));

    private final PlanDraft draft;
    /** The steps that add, retype, rename or drop a column or relation, by the name that a body would use. */
    private final Map<String, List<PendingStep>> byName = new HashMap<>();

    private final Map<ObjectId, Set<ObjectId>> reaches = new HashMap<>();

    RoutineOrder(PlanDraft draft) {
        this.draft = draft;
    }

    void settle() {
        draft.steps().forEach(this::index);
        RoutineBodies bodies = draft.bodies;
        boolean withRenames = false;
        for (PendingStep step : draft.steps()) {
            if (step.action instanceof ObjectAction.Replace replace && replace.object() instanceof Routine routine) {
                withRenames |= fitToTables(step, routine, bodies);
            } else if (mayRunRoutines(step.action)) {
                awaitReach(step);
            }
        }
        if (withRenames) {
            // The renames now share a later transaction, so their phase alone no longer puts them first.
            for (PendingStep step : draft.steps()) {
                if (step.phase == Phase.RENAME) {
                    step.provides(RENAMED);
                } else if (step.phase.section() > Phase.RENAME.section()) {
                    step.needs(RENAMED);
                }
            }
        }
    }

    private void index(PendingStep step) {
        Action action = step.action;
        ObjectId id = action instanceof ObjectAction.Rename rename ? rename.from() : action.subject();
        boolean counts = action instanceof ColumnClause.AddColumn
                || action instanceof ColumnClause.ChangeType
                || (step.phase == Phase.RENAME && action instanceof ObjectAction.Rename)
                || isDrop(step);
        if (counts) {
            byName.computeIfAbsent(id.name(), name -> new ArrayList<>()).add(step);
        }
    }

    private boolean isDrop(PendingStep step) {
        return (step.action instanceof ColumnClause.DropColumn || step.action instanceof ObjectAction.Drop)
                && draft.changes.is(step.action.subject(), Difference.Change.DROP);
    }

    /** Returns whether the routine must change in the transaction of a rename. */
    private boolean fitToTables(PendingStep replace, Routine after, RoutineBodies bodies) {
        Routine before = (Routine) requireNonNull(draft.current.get(after.id()));
        Set<String> newWords = bodies.words(after);
        Set<String> oldWords = bodies.words(before);
        boolean withRename = false;
        for (String word :
                Stream.concat(newWords.stream(), oldWords.stream()).distinct().toList()) {
            for (PendingStep change : byName.getOrDefault(word, List.of())) {
                ObjectId id = change.action.subject();
                if (id.isMember()
                        && !(id.kind() == Kind.COLUMN
                                && (bodies.sees(after, id.parentName()) || bodies.sees(before, id.parentName())))) {
                    continue;
                }
                if (change.action instanceof ColumnClause.AddColumn add && newWords.contains(word)) {
                    replace.follows(Fact.ready(id));
                    if (add.column().notNull() && add.column().value() instanceof ColumnValue.None) {
                        replace.alongWith(change); // Inserts may fail until the routine fills the column.
                    }
                } else if (change.action instanceof ColumnClause.ChangeType && newWords.contains(word)) {
                    replace.mayNeed(Fact.ready(id));
                } else if (change.action instanceof ObjectAction.Rename
                        && oldWords.contains(word)
                        && !newWords.contains(word)) {
                    replace.alongWith(change);
                    withRename = true;
                } else if (isDrop(change) && oldWords.contains(word) && !newWords.contains(word)) {
                    change.mayNeed(Fact.ready(after.id()));
                }
            }
        }
        return withRename;
    }

    /** Whether the statement evaluates its expressions, or has clients do so from then on. */
    private boolean mayRunRoutines(Action action) {
        SchemaObject object = action instanceof ObjectAction.Create create ? create.object() : null;
        return !(object instanceof Routine || object instanceof View || object instanceof Definition);
    }

    private void awaitReach(PendingStep step) {
        boolean makesValues =
                step.action instanceof ColumnClause.AddColumn || step.action instanceof ColumnClause.ChangeType;
        Set<ObjectId> reached = new LinkedHashSet<>();
        for (Need need : step.needs) {
            ObjectId id = need.fact().id();
            boolean isCode = CODE.contains(id.kind()) || (id.kind() == Kind.TYPE && makesValues);
            if (need.fact().type() == Fact.Type.READY && isCode && !id.equals(step.action.subject())) {
                reached.addAll(reaches.computeIfAbsent(id, this::changedReach));
            }
        }
        reached.forEach(id -> step.mayNeed(Fact.ready(id)));
        // A body that is a string looks its calls up as it runs, and must not find the old overload beside the new one.
        reached.stream()
                .filter(id -> id.kind() == Kind.ROUTINE)
                .forEach(routine -> step.mayNeed(Fact.about(Fact.Type.OVERLOADS, routine.qualifiedName())));
        reached.stream().filter(id -> id.kind() == Kind.VIEW).forEach(view -> step.mayNeed(Fact.usable(view)));
        if (step.action instanceof ObjectAction.Create create && create.object() instanceof Trigger trigger) {
            draft.references.columnsOf(trigger.table()).stream()
                    .filter(column -> draft.changes.creates(column.id()))
                    .forEach(column -> step.mayNeed(Fact.ready(column.id())));
        }
    }

    private Set<ObjectId> changedReach(ObjectId code) {
        List<ObjectId> start = new ArrayList<>(List.of(code));
        for (int i = 0; i < start.size(); i++) {
            if (draft.future.get(start.get(i)) instanceof Domain domain) {
                runBy(domain).filter(id -> !start.contains(id)).forEach(start::add);
            }
        }
        Set<ObjectId> reached = draft.references.reach(start, false);
        reached.removeIf(id -> id.equals(code) || draft.changes.get(id) == null);
        return reached;
    }

    /** What making a value of the domain uses: its base type, its default and its checks. */
    private Stream<ObjectId> runBy(Domain domain) {
        Stream<Uses> checks = draft.future.all(DomainConstraint.class).stream()
                .filter(check -> check.domain().equals(domain.name()))
                .map(draft.references::of);
        Uses value = draft.references.ofText(domain.id(), domain.defaultValue(), null);
        return Stream.concat(Stream.of(draft.references.of(domain), value), checks)
                .flatMap(uses -> uses.all().stream());
    }
}

package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.catalog.ServerFacts;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.TypeAction;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Trigger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * PL/pgSQL remembers, for each session, the types of the fields and variables that a body uses, and fails with 42804
 * once they have changed. Altering the routine in the same transaction makes every session compile it again.
 */
final class RecompileSteps {
    private final PlanDraft draft;
    private final RoutineBodies bodies;

    RecompileSteps(PlanDraft draft) {
        this.draft = draft;
        bodies = draft.bodies;
    }

    void write() {
        Map<String, List<PendingStep>> retypes = new HashMap<>();
        for (PendingStep step : draft.steps()) {
            if (step.action instanceof ObjectAction.MoveRows move) {
                move.converted()
                        .forEach(change -> retypes.computeIfAbsent(
                                        change.column().name(), name -> new ArrayList<>())
                                .add(step));
            } else if (changesType(step)) {
                ObjectId id = step.action.subject();
                String word = step.action instanceof TypeAction.ChangeAttribute change
                        ? requireNonNull(change.after()).name()
                        : id.name();
                retypes.computeIfAbsent(word, name -> new ArrayList<>()).add(step);
            }
        }
        if (retypes.isEmpty()) {
            return;
        }
        for (Routine routine : draft.current.all(Routine.class)) {
            if (routine.language().equals("plpgsql")
                    && draft.future.has(routine.id())
                    && !draft.changes.drops(routine.id())) {
                bodies.words(routine).stream()
                        .flatMap(word -> retypes.getOrDefault(word, List.of()).stream())
                        .filter(step -> step.action.subject().kind() != Kind.COLUMN
                                || bodies.sees(routine, step.action.subject().parentName()))
                        .forEach(step -> recompile(routine, step));
            }
        }
    }

    private boolean changesType(PendingStep step) {
        ObjectId id = step.action.subject();
        if (step.action instanceof ColumnClause.ChangeType change) {
            return draft.current.has(id)
                    && !change.from().equals(change.column().type());
        } else if (step.action instanceof TypeAction.ChangeAttribute change) {
            return change.before() != null && change.after() != null;
        } else if (step.action instanceof ColumnClause.AddColumn add) {
            return draft.current.get(id) instanceof Column old
                    && !old.type().equals(add.column().type());
        }
        return id.kind() == Kind.TYPE && draft.changes.rebuilds(id) && step.provides.contains(Fact.ready(id));
    }

    void recompile(Routine routine, PendingStep retype) {
        String owner = draft.current.owners().get(routine.id());
        if (owner != null && draft.inputs.facts().role(owner) != ServerFacts.Role.OURS) {
            rebuildTriggers(routine, retype);
            return;
        }
        // A new definition may come before this step or after it, so the step sets what that one does.
        PendingStep step = draft.add(
                        new ObjectAction.Recompile((Routine) requireNonNull(draft.future.get(routine.id()))),
                        retype.phase,
                        "Have open sessions compile " + PlanDraft.describe(routine) + " again for the new type")
                .after(retype)
                .alongWith(retype);
        if (routine.isProcedure()) {
            step.needs(Fact.ready(routine.id()));
        }
        step.sortName = retype.sortName;
    }

    /** Only its owner may alter a routine, but sessions also compile it anew for a new trigger. */
    private void rebuildTriggers(Routine routine, PendingStep retype) {
        ObjectId column = retype.action.subject();
        List<Trigger> triggers = column.kind() != Kind.COLUMN
                ? List.of()
                : draft.current.members(column.parentName(), Trigger.class).stream()
                        .filter(trigger -> trigger.function().equals(routine.name()))
                        .toList();
        if (triggers.isEmpty()) {
            retype.caution(
                    Caution.Type.SIDE_EFFECT,
                    "Sessions that have run " + PlanDraft.describe(routine)
                            + " may fail in it until they reconnect, and only its owner can prevent that.");
        }
        for (Trigger trigger : triggers) {
            draft.steps().stream()
                    .filter(step -> step.action.subject().equals(trigger.id()))
                    .forEach(retype::alongWith);
            if (draft.changes.force(trigger.id(), Difference.Change.RECREATE)) {
                draft.changes.addCause(trigger.id(), column);
                draft.outdate();
            }
        }
    }
}

package dev.pista.engine.planner;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.action.ColumnClause;
import dev.pista.engine.action.ObjectAction;
import dev.pista.engine.action.TypeAction;
import dev.pista.engine.catalog.ServerFacts;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.model.Column;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Routine;
import dev.pista.engine.model.Trigger;
import dev.pista.engine.plan.Caution;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * PL/pgSQL remembers, for each session, the types of the fields and variables that a body uses, and fails with 42804
 * once they have changed. Altering the routine in the same transaction makes every session compile it again.
 */
final class RecompileMoves {
    private final Draft draft;
    private final RoutineBodies bodies;

    RecompileMoves(Draft draft) {
        this.draft = draft;
        bodies = new RoutineBodies(draft);
    }

    void write() {
        Map<String, List<Move>> retypes = new HashMap<>();
        for (Move move : draft.moves()) {
            if (changesType(move)) {
                ObjectId id = move.action.subject();
                String word = move.action instanceof TypeAction.ChangeAttribute change
                        ? requireNonNull(change.after()).name()
                        : id.name();
                retypes.computeIfAbsent(word, name -> new ArrayList<>()).add(move);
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
                        .filter(move -> move.action.subject().kind() != Kind.COLUMN
                                || bodies.sees(routine, move.action.subject().parentName()))
                        .forEach(move -> recompile(routine, move));
            }
        }
    }

    private boolean changesType(Move move) {
        ObjectId id = move.action.subject();
        if (move.action instanceof ColumnClause.ChangeType change) {
            return draft.current.has(id)
                    && !change.from().equals(change.column().type());
        } else if (move.action instanceof TypeAction.ChangeAttribute change) {
            return change.before() != null && change.after() != null;
        } else if (move.action instanceof ColumnClause.AddColumn add) {
            return draft.current.get(id) instanceof Column old
                    && !old.type().equals(add.column().type());
        }
        return id.kind() == Kind.TYPE && draft.changes.rebuilds(id) && move.provides.contains(Fact.ready(id));
    }

    private void recompile(Routine routine, Move retype) {
        String owner = draft.current.owners().get(routine.id());
        if (owner != null && draft.situation.facts().role(owner) != ServerFacts.Role.OURS) {
            rebuildTriggers(routine, retype);
            return;
        }
        // A new definition may come before this step or after it, so the step sets what that one does.
        Move move = draft.add(
                        new ObjectAction.Recompile((Routine) requireNonNull(draft.future.get(routine.id()))),
                        retype.phase,
                        "Have open sessions compile " + Draft.describe(routine) + " again for the new type")
                .after(retype)
                .alongWith(retype);
        if (routine.isProcedure()) {
            move.needs(Fact.ready(routine.id()));
        }
        move.sortName = retype.sortName;
    }

    /** Only its owner may alter a routine, but sessions also compile it anew for a new trigger. */
    private void rebuildTriggers(Routine routine, Move retype) {
        ObjectId column = retype.action.subject();
        List<Trigger> triggers = column.kind() != Kind.COLUMN
                ? List.of()
                : draft.current.members(column.parentName(), Trigger.class).stream()
                        .filter(trigger -> trigger.function().equals(routine.name()))
                        .toList();
        if (triggers.isEmpty()) {
            retype.caution(
                    Caution.Type.SIDE_EFFECT,
                    "Sessions that have run " + Draft.describe(routine)
                            + " may fail in it until they reconnect, and only its owner can prevent that.");
        }
        for (Trigger trigger : triggers) {
            draft.moves().stream()
                    .filter(move -> move.action.subject().equals(trigger.id()))
                    .forEach(retype::alongWith);
            if (draft.changes.force(trigger.id(), Difference.Change.RECREATE)) {
                draft.changes.addCause(trigger.id(), column);
                draft.outdate();
            }
        }
    }
}

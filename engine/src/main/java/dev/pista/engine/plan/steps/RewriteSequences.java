package dev.pista.engine.plan.steps;

import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.ddl.SequenceDdl;
import java.util.Collection;

/** Hands the sequences that the old table's columns own over to the new table. They keep their counters and their users. */
final class RewriteSequences {
    private final PlanDraft draft;
    private final RewrittenTable table;
    private final RewriteSteps swap;

    RewriteSequences(PlanDraft draft, RewrittenTable table, RewriteSteps swap) {
        this.draft = draft;
        this.table = table;
        this.swap = swap;
    }

    /** A sequence that one of the replaced steps would have taken along goes with the old table. */
    void write(Collection<PendingStep> replaced) {
        for (Sequence sequence : draft.current.all(Sequence.class)) {
            if (sequence.owner() != null
                    && table.covers(sequence.owner().parentName())
                    && replaced.stream().noneMatch(step -> step.provides.contains(Fact.free(sequence.id())))) {
                handOver(sequence);
            }
        }
    }

    /** The plan may have some of these steps already, for reasons of its own. */
    private void handOver(Sequence old) {
        boolean untied = false;
        boolean tied = false;
        boolean logged = false;
        for (PendingStep step : draft.steps()) {
            if (step.action instanceof ObjectAction.Alter alter
                    && alter.before() instanceof Sequence before
                    && alter.after() instanceof Sequence after
                    && after.name().equals(old.name())) {
                tied |= before.owner() == null && after.owner() != null;
                logged |= before.unlogged() != after.unlogged();
                if (before.owner() != null && after.owner() == null) {
                    untied = true;
                    swap.runBefore(step);
                } else {
                    swap.runAfter(step);
                }
            }
        }
        Sequence free = new Sequence(old.name(), old.options(), old.unlogged(), null);
        if (!untied) {
            swap.runBefore(alter(
                            old,
                            free,
                            "ALTER SEQUENCE " + old.name() + " OWNED BY NONE;",
                            "Untie " + old.name() + " from the old table")
                    .provides(new Fact(Fact.Type.READ, old.id())));
        }
        if (!(draft.future.get(old.id()) instanceof Sequence wanted)) {
            return;
        }
        if (!tied && wanted.owner() != null) {
            swap.runAfter(alter(
                            free,
                            old,
                            SequenceDdl.ownedBy(old.name(), wanted.owner()),
                            "Tie " + old.name() + " to the new table")
                    .provides(new Fact(
                            Fact.Type.OWNED,
                            ObjectId.of(Kind.TABLE, wanted.owner().parentName()))));
        }
        if (!logged && wanted.unlogged() != old.unlogged() && draft.inputs.majorVersion() >= 15) {
            swap.runAfter(alter(
                    old,
                    wanted,
                    "ALTER SEQUENCE " + old.name() + (wanted.unlogged() ? " SET UNLOGGED;" : " SET LOGGED;"),
                    "Make " + old.name() + (wanted.unlogged() ? " unlogged" : " logged")));
        }
    }

    private PendingStep alter(Sequence before, Sequence after, String sql, String reason) {
        return draft.add(new ObjectAction.Alter(before, after, sql), Phase.SEQUENCE, reason);
    }
}

package dev.pista.engine.plan.steps;

import dev.pista.engine.plan.TransactionObstacle;
import dev.pista.engine.plan.action.ConstraintClause;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * PostgreSQL ties a foreign key to the oldest index on its columns. If the plan replaces that index by another on the same
 * columns, a changed foreign key can be added only after the old one has gone. Online, a temporary twin is validated
 * against the old index first, so that the old foreign key goes only once the rows are known to meet the new one.
 */
final class ForeignKeyTrials {
    private final PlanDraft draft;
    private final ConstraintSteps constraints;

    ForeignKeyTrials(PlanDraft draft, ConstraintSteps constraints) {
        this.draft = draft;
        this.constraints = constraints;
    }

    /** To be called once all constraints are written. */
    void write() {
        for (PendingStep step : List.copyOf(draft.steps())) {
            if (step.obstacle == TransactionObstacle.ONLINE_VALIDATION
                    && step.action instanceof ConstraintClause.ValidateConstraint validate
                    && validate.constraint().body() instanceof Constraint.ForeignKey key
                    && draft.changes.creates(validate.subject())
                    && draft.changes.rewritten().isEmpty()
                    && !draft.isNew(key.target())
                    && References.keysFor(key, draft.future).stream().allMatch(draft.changes::creates)) {
                write(validate.constraint(), key);
            }
        }
    }

    private void write(Constraint wanted, Constraint.ForeignKey key) {
        List<ObjectId> oldKeys = References.keysFor(key, draft.current).stream()
                .filter(id -> !PlanDraft.isTemporary(id.name()))
                .toList();
        List<Constraint> predecessors = draft.current.members(wanted.table(), Constraint.class).stream()
                .filter(old -> old.body() instanceof Constraint.ForeignKey former
                        && former.target().equals(key.target()))
                .filter(old -> draft.changes.drops(old.id()) && !PlanDraft.isTemporary(old.name()))
                .toList();
        List<PendingStep> keyDrops = releasing(oldKeys.stream());
        if (keyDrops.isEmpty()
                || predecessors.isEmpty()
                || predecessors.stream().anyMatch(old -> asksTheSame(old, key))
                || draft.references.of(wanted).certain().stream().anyMatch(constraints::isRetyped)) {
            return;
        }
        Constraint twin = ConstraintSteps.spareOf(wanted);
        PendingStep add = draft.add(
                        new ConstraintClause.AddConstraint(twin.withValid(false), true),
                        Phase.FOREIGN_KEY,
                        "Try " + PlanDraft.describe(wanted) + " against the old key of " + key.target())
                .needs(Fact.free(twin.id()));
        draft.references.of(wanted).certain().stream()
                .filter(id -> id.kind() == Kind.COLUMN)
                .forEach(id -> add.needs(Fact.ready(id)));
        PendingStep valid = constraints.validateOnline(twin).after(add);
        PendingStep drop = draft.add(
                        new ConstraintClause.DropConstraint(twin),
                        Phase.DROP_FOREIGN_KEY,
                        "Drop the temporary foreign key")
                .after(valid);
        keyDrops.forEach(keyDrop -> keyDrop.after(drop).alongWith(drop));
        releasing(predecessors.stream().map(Constraint::id)).forEach(old -> old.after(valid));
    }

    private static boolean asksTheSame(Constraint old, Constraint.ForeignKey key) {
        Constraint.ForeignKey former = (Constraint.ForeignKey) old.body();
        return former.columns().equals(key.columns())
                && former.targetColumns().equals(key.targetColumns())
                && former.matchFull() == key.matchFull();
    }

    private List<PendingStep> releasing(Stream<ObjectId> ids) {
        List<Fact> facts = ids.map(Fact::released).toList();
        return draft.steps().stream()
                .filter(step ->
                        !Collections.disjoint(step.provides, facts) && !DropConsent.isClosed(step, draft.options))
                .toList();
    }
}

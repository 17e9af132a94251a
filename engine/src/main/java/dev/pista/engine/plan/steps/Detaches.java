package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.catalog.Unread;
import dev.pista.engine.diff.Departures;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ConstraintClause;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.plan.action.TableSetting.DetachPartition.How;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Table;
import java.util.List;

/** Takes partitions out of their parents: plainly, concurrently, or by finishing a concurrent detach that was cut short. */
final class Detaches {
    private final PlanDraft draft;

    Detaches(PlanDraft draft) {
        this.draft = draft;
    }

    /** The partitions whose detach is unfinished. No query of their parent sees them, whatever the files say. */
    static List<ObjectId> unfinished(PlanDraft draft) {
        return draft.inputs.snapshot().unread().stream()
                .filter(Unread::isUnfinishedDetach)
                .map(unread -> draft.inputs.alignment().renames().apply(requireNonNull(unread.holder())))
                .toList();
    }

    boolean isUnfinished(Table partition) {
        return unfinished(draft).contains(partition.id());
    }

    TableSetting.DetachPartition action(Table before, Table after) {
        Name parent = requireNonNull(before.partition()).parent();
        return new TableSetting.DetachPartition(
                parent,
                before.name(),
                isUnfinished(before)
                        ? How.FINALIZE
                        : draft.isOnline(before.id()) && canBeConcurrent(before, after) ? How.CONCURRENTLY : How.PLAIN);
    }

    /**
     * PostgreSQL refuses it beside a default partition. It runs without a lock timeout, so it must need no lock on the
     * other end of a foreign key, where clients would queue behind it.
     */
    private boolean canBeConcurrent(Table before, Table after) {
        Name parent = requireNonNull(before.partition()).parent();
        List<Name> above = Departures.ancestors(draft.current, before.name());
        return after.parents().isEmpty()
                && before.foreign() == null
                && !draft.options.has(PlanOptions.Switch.DISABLE_INDEX_CONCURRENTLY)
                && above.stream().noneMatch(draft.repartitions::covers)
                && draft.current.children(parent).stream()
                        .noneMatch(
                                sibling -> requireNonNull(sibling.partition()).isDefault())
                && draft.current.all(Constraint.class).stream()
                        .noneMatch(constraint -> constraint.body() instanceof Constraint.ForeignKey key
                                && (above.contains(constraint.table()) || above.contains(key.target())));
    }

    /**
     * Drops the check in which a concurrent detach has repeated the bound.
     *
     * @param last the detach or, if the partition comes back, the attach, which the check spares its scan
     */
    void dropBoundCheck(Table table, TableSetting.DetachPartition detach, PendingStep last) {
        if (detach.how() == How.FINALIZE) {
            draft.inputs
                    .facts()
                    .checkOfUnfinishedDetach(draft.inputs.nameInDatabase(table.id()))
                    .map(name -> ObjectId.member(Kind.CONSTRAINT, table.name(), name))
                    .filter(id -> draft.changes.is(id, Difference.Change.DROP) && draft.claim(id))
                    .ifPresent(id -> add(
                                    new ConstraintClause.DropConstraint(
                                            (Constraint) requireNonNull(draft.current.get(id))),
                                    last)
                            .alongWith(last)
                            .removes(id));
        } else if (detach.how() == How.CONCURRENTLY) {
            // A parent can have only one unfinished detach at a time.
            unfinished(draft).forEach(other -> last.follows(Fact.about(Fact.Type.DETACHED, other.qualifiedName())));
            List<Constraint> own = draft.current.members(table.name(), Constraint.class);
            PendingStep drop = add(
                            new ObjectAction.DropBoundCheck(
                                    table.name(),
                                    own.stream().map(Constraint::name).toList()),
                            last)
                    .provides(Fact.about(Fact.Type.DETACHED, table.name()));
            draft.future.members(table.name(), Constraint.class).forEach(next -> drop.provides(Fact.free(next.id())));
        }
    }

    private PendingStep add(Action action, PendingStep last) {
        PendingStep step = draft.add(action, last.phase, "Drop the check in which the detach has repeated the bound")
                .after(last)
                .standingAlone();
        step.sortName = last.sortName;
        return step;
    }
}

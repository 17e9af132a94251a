package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.diff.Departures;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.TransactionObstacle;
import dev.pista.engine.plan.action.ConstraintClause;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Deferral;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.ddl.BoundCheck;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Does beforehand, while writes go on, all that would make PostgreSQL read rows as a partition is attached or created. */
final class OnlineAttach {
    private final PlanDraft draft;
    final IndexCopies copies;
    final IndexSteps indexes;
    private final ConstraintSteps constraints;

    OnlineAttach(PlanDraft draft, IndexCopies copies, IndexSteps indexes, ConstraintSteps constraints) {
        this.draft = draft;
        this.copies = copies;
        this.indexes = indexes;
        this.constraints = constraints;
    }

    /** Whether the table can be prepared where it is. The columns of one that leaves a parent change only afterwards. */
    boolean prepares(Table before) {
        return draft.isOnline(before.id())
                && before.foreign() == null
                && Departures.ancestors(draft.future, before.name()).stream().noneMatch(draft.repartitions::covers)
                && (before.parents().isEmpty()
                        || draft.changes.all().stream()
                                .noneMatch(change -> change.id().kind() == Kind.COLUMN
                                        && change.id().parentName().equals(before.name())));
    }

    /** Has the table prove its bound. The first step is the attach, or the detach that comes just before it. */
    void proveBound(Table before, Table table, PendingStep first, PendingStep attach) {
        Optional<String> within = before.foreign() == null ? BoundCheck.within(table, draft.future) : Optional.empty();
        if (within.isEmpty()) {
            return;
        }
        if (!draft.isOnline(table.id())) {
            draft.offer(attach, table.id(), "online");
        }
        if (!prepares(before)) {
            return;
        }
        prove(
                table.name(),
                table.name(),
                "bound",
                within.get(),
                first,
                attach,
                before.partition() == null
                        ? null
                        : "Until its bound has changed, " + table.name()
                                + " refuses the rows that lie outside the new one.");
        Table.Partition place = requireNonNull(table.partition());
        if (place.isDefault()) {
            // A partition that came later would have the default one read again.
            draft.future.children(place.parent()).stream()
                    .filter(sibling -> !sibling.name().equals(table.name()))
                    .forEach(sibling -> attach.mayNeed(Fact.ready(sibling.id()))
                            .mayNeed(new Fact(Fact.Type.DISTURBED, sibling.id())));
        }
    }

    /** Has the default partition prove that it holds no row of the one that arrives. */
    void proveRoom(Table fallback, Table table, PendingStep first, PendingStep arrival) {
        Table.Partition place = requireNonNull(table.partition());
        Optional<String> within = Optional.ofNullable(draft.future.table(place.parent()))
                .flatMap(parent -> BoundCheck.anyOf(parent, List.of(place.bound())));
        if (within.isEmpty() || fallback.foreign() != null) {
            return;
        }

        boolean online = draft.options.has(PlanOptions.Switch.ONLINE) || draft.hints(table.id(), Directive.Flag.ONLINE);
        if (!online) {
            draft.offer(arrival, table.id(), "online");
        }
        // An empty default partition is read at once, and then no client needs to be refused.
        if (online && draft.inputs.facts().holdsRows(draft.inputs.nameInDatabase(fallback.id()))) {
            prove(
                    fallback.name(),
                    table.name(),
                    "room",
                    "NOT (" + within.get() + ")",
                    first,
                    arrival,
                    "Until " + table.name() + " is a partition, " + place.parent()
                            + " refuses new rows that belong in it.");
        }
    }

    private void prove(
            Name holder,
            Name partition,
            String purpose,
            String condition,
            PendingStep first,
            PendingStep last,
            @Nullable String caution) {
        Constraint check = check(holder, partition, purpose, condition);
        first.after(validated(check, partition, caution));
        draft.add(
                        new ConstraintClause.DropConstraint(check),
                        last.phase,
                        "Drop the check that proved the bound of " + partition)
                .after(last)
                .alongWith(last)
                .provides(Fact.released(check.id()))
                .standingAlone()
                .sortName = last.sortName;
    }

    /** A check that lives only until the partition is attached. */
    static Constraint check(Name holder, Name partition, String purpose, String condition) {
        String name = PlanDraft.temporary(Name.bare(partition.name() + "_" + purpose), "new")
                .name();
        return new Constraint(
                holder,
                name,
                new Constraint.Check(new Expression(condition), false),
                Deferral.NOT_DEFERRABLE,
                true,
                true);
    }

    /** Adds and validates such a check, as far as an earlier run has not. Returns the last step, if there is any. */
    @Nullable
    PendingStep validated(Constraint check, Name partition, @Nullable String caution) {
        Name holder = check.table();
        List<String> path = draft.declared.searchPath(ObjectId.of(Kind.TABLE, partition));
        PendingStep ready = null;
        Constraint leftover = (Constraint) draft.current.get(check.id());
        draft.claim(check.id());
        if (leftover != null && !draft.equivalence.sameShape(leftover, check)) {
            ready = draft.add(
                    new ConstraintClause.DropConstraint(leftover),
                    Phase.CHECK,
                    "Drop the check that an earlier run left behind");
            leftover = null;
        }
        if (leftover == null) {
            ready = draft.add(
                            new ConstraintClause.AddConstraint(check.withValid(false), false),
                            Phase.CHECK,
                            (caution == null || holder.equals(partition)
                                    ? "Keep new rows of " + holder + " within the bound of " + partition
                                    : "Keep new rows of " + partition + " out of " + holder))
                    .after(ready)
                    .uses(draft.references.ofText(check.id(), ((Constraint.Check) check.body()).expression(), holder))
                    .follows(Fact.about(Fact.Type.SETTLED, holder))
                    .outsideTransactions(TransactionObstacle.ONLINE_VALIDATION);
            ready.searchPath = path;
            if (caution != null) {
                ready.caution(Caution.Type.SIDE_EFFECT, caution);
            }
        }
        if (leftover == null || !leftover.valid()) {
            ready = constraints.validateOnline(check).after(ready);
        }
        return ready;
    }

    /** Builds the table's copy of an index or key of its new parent, for the attach to adopt. */
    void buildCopy(Table table, TableMember original, PendingStep attach) {
        if (table.isPartitioned()
                || draft.options.has(PlanOptions.Switch.DISABLE_INDEX_CONCURRENTLY)
                || (draft.changes.creates(original.id()) && !draft.isNew(original.table()))) {
            return;
        }
        Index wanted = requireNonNull(Indexes.of(original));
        String usual = Indexes.generatedName(original, table.name(), name -> false);
        boolean leftOver =
                draft.current.get(ObjectId.of(Kind.INDEX, table.name().sibling(usual))) instanceof Index old
                        && old.table().equals(table.name())
                        && draft.changes.is(old.id(), Difference.Change.DROP)
                        && draft.equivalence.sameShape(old, wanted);
        TableMember copy = Indexes.placed(
                original, table.name(), leftOver ? usual : copies.freeName(original, table.name()), null);
        PendingStep built = null;
        if (copy instanceof Index index) {
            built = indexes.buildOrResume(index, original, true);
        } else if (copy instanceof Constraint key
                && key.body() instanceof Constraint.Key body
                && !body.withoutOverlaps()) {
            built = constraints.addKeyOnline(key, (Constraint) original).follows(Fact.keyless(table.name()));
        }
        if (built != null) {
            attach.after(built.follows(Fact.about(Fact.Type.SETTLED, table.name())));
        }
    }

    /** Gives the table a validated copy of a foreign key of its new parent, unless it has one. */
    void validateForeignKey(Table table, Constraint passed, PendingStep attach) {
        Name target = ((Constraint.ForeignKey) passed.body()).target();
        boolean declared = draft.future.members(table.name(), Constraint.class).stream()
                .anyMatch(own -> draft.declared.schema().has(own.id()) && draft.equivalence.sameShape(own, passed));
        // Rows may refer to rows of the same table, which the target has only after the attach.
        if (!declared
                && passed.valid()
                && passed.enforced()
                && !table.isPartitioned()
                && !Departures.ancestors(draft.future, table.name()).contains(target)) {
            attach.after(constraints.prepareForeignKey(passed, table.name(), true));
        }
    }

    /** Validates a constraint that the table has just got from its new parent, or has had since an earlier run. */
    PendingStep validate(Constraint own) {
        return constraints.validateOnline(own);
    }
}

package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.diff.Departures;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ConstraintClause;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.ddl.BoundCondition;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Ties tables to their parents and row types, and unties them. */
final class ParentSteps {
    private final PlanDraft draft;
    private final IndexCopies copies;
    private final OnlineAttach online;
    private final Detaches detaches;

    ParentSteps(PlanDraft draft, IndexCopies copies, OnlineAttach online) {
        this.online = online;
        detaches = new Detaches(draft);
        this.draft = draft;
        this.copies = copies;
    }

    /** Has a table wait until its parents have their final columns, and room for it. */
    PendingStep prepare(PendingStep step, Table table) {
        return prepare(step, step, table);
    }

    /** The first step is the one that opens the transaction in which the table arrives. */
    private PendingStep prepare(PendingStep first, PendingStep step, Table table) {
        Table.Partition place = table.partition();
        if (place != null && !draft.repartitions.covers(table.name())) {
            for (Table fallback : stayingDefault(place.parent())) {
                if (!fallback.name().equals(table.name())) {
                    refuseIfRowsLieInDefault(fallback, table, place);
                    online.proveRoom(fallback, table, first, step);
                }
            }
        }
        for (Name ancestor : Departures.ancestors(draft.future, table.name())) {
            step.follows(Fact.about(Fact.Type.SETTLED, ancestor)).follows(Fact.about(Fact.Type.ROOM, ancestor));
            if (table.isPartitioned() && !draft.repartitions.covers(ancestor) && !isBelow(table, ancestor)) {
                // A key that is on its way out may lack the columns that this table is partitioned by.
                draft.current.members(ancestor, Constraint.class).stream()
                        .filter(key -> key.body() instanceof Constraint.Key)
                        .forEach(key -> step.follows(Fact.released(key.id())));
            }
        }
        return step;
    }

    /** The default partition, if the table has one that it keeps. */
    private List<Table> stayingDefault(Name parent) {
        return draft.current.children(parent).stream()
                .filter(child -> child.partition() != null
                        && child.partition().isDefault()
                        && !draft.repartitions.covers(child.name())
                        && draft.future.get(child.id()) instanceof Table wanted
                        && child.partition().equals(wanted.partition()))
                .toList();
    }

    private boolean isBelow(Table table, Name ancestor) {
        return !draft.isNew(table.name())
                && Departures.ancestors(draft.current, table.name()).contains(ancestor);
    }

    /** PostgreSQL does not move rows out of the default partition; it refuses the new one. */
    private void refuseIfRowsLieInDefault(Table fallback, Table table, Table.Partition place) {
        Schema database = draft.inputs.snapshot().schema();
        if (!draft.executesFirst()) {
            Table parent = database.table(draft.inputs.nameInDatabase(ObjectId.of(Kind.TABLE, place.parent())));
            Optional.ofNullable(parent == null ? null : parent.partitionKey())
                    .flatMap(key -> BoundCondition.of(key, place.bound()))
                    .filter(within ->
                            draft.inputs.facts().holdsRowWhere(draft.inputs.nameInDatabase(fallback.id()), within))
                    .ifPresent(within -> draft.refuse(
                            table.id(),
                            "the default partition " + fallback.name() + " holds rows that belong in " + table.name()
                                    + ". Move them to another table under -- pista:execute-first, and insert them into "
                                    + place.parent() + " again under -- pista:execute"));
        }
    }

    /** A partition can leave only when no row refers to it through its parent. */
    private void awaitReferences(PendingStep detach, Name table) {
        List<Name> ancestors = Departures.ancestors(draft.current, table);
        Set<Name> family = new HashSet<>(ancestors);
        ancestors.forEach(ancestor -> draft.current.descendants(ancestor).forEach(each -> family.add(each.name())));
        for (Constraint constraint : draft.current.all(Constraint.class)) {
            if (constraint.body() instanceof Constraint.ForeignKey key
                    && ancestors.contains(key.target())
                    && !family.contains(constraint.table())) {
                detach.follows(Fact.released(constraint.id()));
                draft.current
                        .descendants(constraint.table())
                        .forEach(child -> detach.follows(Fact.released(child.id())));
            }
        }
    }

    /** The rows that a foreign key refers to may be in a partition that only joins its target. */
    private void awaitPartitions(PendingStep step, Constraint constraint) {
        if (constraint.body() instanceof Constraint.ForeignKey key
                && !key.target().equals(constraint.table())
                && !Departures.ancestors(draft.future, constraint.table()).contains(key.target())) {
            draft.future
                    .descendants(key.target())
                    .forEach(partition -> step.follows(new Fact(Fact.Type.DISTURBED, partition.id())));
        }
    }

    /**
     * The foreign keys that a partition loses as it leaves its parent. Later versions keep them all, but PostgreSQL 14
     * drops those that refer to a partitioned table.
     */
    static List<Constraint> lostByDetaching(Table before, Table after, PlanDraft draft) {
        Table.Partition place = before.partition();
        if (draft.inputs.majorVersion() != 14
                || place == null
                || after.parents().contains(place.parent())) {
            return List.of();
        }
        return Departures.passedDown(draft.current, place.parent(), true).stream()
                .filter(passed -> passed.body() instanceof Constraint.ForeignKey key
                        && draft.current.get(ObjectId.of(Kind.TABLE, key.target())) instanceof Table target
                        && target.isPartitioned())
                .map(passed -> (Constraint) Indexes.placed(passed, before.name(), passed.name(), null))
                .toList();
    }

    void alter(Table before, Table after) {
        Table.Partition old = before.partition();
        Table.Partition wanted = after.partition();
        if (old != null && wanted != null && old.parent().equals(wanted.parent())) {
            if (!draft.equivalence.samePartition(before, after) || detaches.isUnfinished(before)) {
                moveBound(before, after, wanted);
            }
        } else {
            PendingStep left = null;
            if (old != null) {
                TableSetting.DetachPartition action = detaches.action(before, after);
                PendingStep detach = leave(
                        after,
                        action,
                        (detaches.isUnfinished(before) ? "Finish detaching " : "Detach ") + after.name() + " from "
                                + old.parent());
                detaches.dropBoundCheck(before, action, detach);
                left = detach;
                lostByDetaching(before, after, draft)
                        .forEach(key -> detach.provides(Fact.released(key.id())).provides(Fact.free(key.id())));
            }
            if (wanted != null) {
                join(
                        before,
                        after,
                        wanted.parent(),
                        left,
                        new TableSetting.AttachPartition(after.name(), wanted),
                        "Attach " + after.name() + " to " + wanted.parent());
            }
        }
        before.inherits().stream()
                .filter(parent -> !after.inherits().contains(parent))
                .forEach(parent -> leave(
                        after,
                        new TableSetting.Inherit(after.name(), parent, false),
                        "Stop " + after.name() + " inheriting from " + parent));
        after.inherits().stream()
                .filter(parent -> !before.inherits().contains(parent))
                .forEach(parent -> join(
                        before,
                        after,
                        parent,
                        null,
                        new TableSetting.Inherit(after.name(), parent, true),
                        "Have " + after.name() + " inherit from " + parent));
        rowType(before, after);
    }

    /** All bounds of one table move in one transaction, so that no row finds itself without a partition. */
    private void moveBound(Table before, Table table, Table.Partition place) {
        TableSetting.DetachPartition action = detaches.action(before, table);
        boolean unfinished = detaches.isUnfinished(before);
        ObjectId unit = ObjectId.of(Kind.TABLE, place.parent());
        PendingStep detach = draft.add(
                        action,
                        Phase.TABLE_SETTING,
                        unfinished
                                ? "Finish detaching " + table.name() + ", to attach it again"
                                : "Detach " + table.name() + " to change its bound")
                .inUnit(unit)
                .provides(Fact.about(Fact.Type.ROOM, place.parent()))
                .disturbs(table.id(), PendingStep.Disturbance.Type.DETACH);
        // What its parent loses while it is away would stay on it, so it leaves only when it can come straight back.
        for (Name ancestor : Departures.ancestors(draft.current, table.name())) {
            detach.follows(Fact.about(Fact.Type.SETTLED, ancestor));
            draft.current.descendants(ancestor).forEach(other -> detach.follows(Fact.released(other.id())));
        }
        PendingStep attach = prepare(
                        detach,
                        draft.add(
                                new TableSetting.AttachPartition(table.name(), place),
                                Phase.TABLE_SETTING,
                                "Attach " + table.name() + (unfinished ? " again" : " with its new bound")),
                        table)
                .inUnit(unit)
                .after(detach)
                .provides(new Fact(Fact.Type.DISTURBED, table.id()))
                .provides(Fact.ready(table.id()));
        detaches.dropBoundCheck(before, action, attach);
        if (!unfinished || !draft.equivalence.samePartition(before, table)) {
            online.proveBound(before, table, detach, attach);
        }
    }

    private PendingStep leave(Table table, Action action, String reason) {
        PendingStep step = draft.add(action, Phase.TABLE, reason)
                .provides(Fact.about(Fact.Type.DETACHED, table.name()))
                .provides(Fact.released(table.id()));
        Departures.ancestors(draft.current, table.name())
                .forEach(ancestor -> step.provides(Fact.about(Fact.Type.ROOM, ancestor)));
        if (!table.parents().isEmpty()) {
            step.inUnit(table.id());
        }
        if (action instanceof TableSetting.DetachPartition) {
            awaitReferences(step, table.name());
        }
        return step;
    }

    /** @param left the step by which it has left another partitioned table, if any */
    private void join(
            Table before, Table table, Name parent, @Nullable PendingStep left, Action action, String reason) {
        boolean partition = table.partition() != null;
        boolean beforehand = partition && before.parents().isEmpty() && online.prepares(before);
        PendingStep step = draft.add(action, Phase.TABLE_SETTING, reason);
        PendingStep first = left == null ? step : left;
        prepare(first, step, table)
                .uses(draft.references.of(table))
                .needs(Fact.about(Fact.Type.DETACHED, table.name()))
                .needs(Fact.about(Fact.Type.SETTLED, table.name()))
                .provides(new Fact(Fact.Type.DISTURBED, table.id()));
        if (!table.parents().containsAll(before.parents())) {
            step.inUnit(table.id());
        }
        for (Constraint passed : Departures.passedDown(draft.future, parent, partition)) {
            Constraint own = (Constraint) Indexes.placed(passed, table.name(), passed.name(), null);
            step.needs(Fact.ready(passed.id()));
            awaitPartitions(step, passed);
            if (draft.current.get(own.id()) instanceof Constraint existing
                    && !draft.changes.rebuilds(own.id())
                    && draft.equivalence.sameShape(existing, passed)) {
                draft.claim(own.id());
                if (beforehand && passed.valid() && !existing.valid()) {
                    step.after(online.validate(existing));
                }
            } else if (beforehand && passed.body() instanceof Constraint.ForeignKey) {
                online.validateForeignKey(table, passed, step);
            } else if (passed.body() instanceof Constraint.Check
                    && !draft.declared.schema().has(own.id())) {
                boolean later = beforehand && own.valid() && own.enforced();
                PendingStep add = draft.add(
                        new ConstraintClause.AddConstraint(later ? own.withValid(false) : own, false),
                        Phase.CHECK,
                        "Give " + table.name() + " the check " + quote(own.name()) + " that its parent asks for");
                add.searchPath = draft.declared.searchPath(passed.id());
                if (draft.current.get(own.id()) instanceof Constraint stale) {
                    draft.claim(own.id());
                    draft.add(
                                    new ConstraintClause.DropConstraint(stale),
                                    Phase.DROP_CONSTRAINT,
                                    "Drop " + PlanDraft.describe(stale) + ", which differs from its parent's")
                            .removes(own.id())
                            .needs(Fact.about(Fact.Type.DETACHED, table.name()))
                            .inUnit(table.id());
                    add.inUnit(table.id());
                }
                step.after(add.creates(own.id())
                        .uses(draft.references.of(passed))
                        .follows(Fact.about(Fact.Type.SETTLED, table.name())));
                if (later) {
                    step.after(online.validate(own).after(add));
                }
            }
        }
        draft.future.members(table.name()).stream()
                .filter(member -> member instanceof Constraint || member instanceof Index)
                .forEach(member -> step.follows(Fact.ready(member.id())));
        draft.current.members(table.name()).forEach(member -> step.follows(Fact.released(member.id())));
        // The table must have each check that its parent still has.
        Departures.passedDown(draft.current, parent, false).forEach(old -> step.follows(Fact.released(old.id())));
        if (partition) {
            // It would get a copy of an index that is on its way out, or give one of its own to it.
            draft.current.members(parent).stream()
                    .filter(old -> Indexes.of(old) != null && draft.changes.is(old.id(), Difference.Change.DROP))
                    .forEach(old -> step.mayNeed(Fact.released(old.id())));
            List<TableMember> missing = copies.adoptOnAttach(table, step);
            if (beforehand) {
                missing.forEach(original -> online.buildCopy(table, original, step));
            }
            online.proveBound(before, table, first, step);
        }
    }

    /** A composite type changes under its tables only with {@code CASCADE}, so they step aside instead. */
    private void rowType(Table before, Table after) {
        Name old = before.ofType();
        if (Objects.equals(old, after.ofType())
                && (old == null || draft.changes.get(ObjectId.of(Kind.TYPE, old)) == null)) {
            return;
        }
        // A rename may have untied it already.
        if (old != null && !draft.isClaimed(ObjectId.of(Kind.TYPE, after.name()))) {
            draft.add(
                            new TableSetting.SetRowType(after.name(), null),
                            Phase.TABLE,
                            "Untie " + after.name() + " from its row type")
                    .inUnit(after.id())
                    .provides(Fact.about(Fact.Type.DETACHED, after.name()))
                    .provides(Fact.released(after.id()));
        }
        if (after.ofType() != null) {
            draft.add(
                            new TableSetting.SetRowType(after.name(), after.ofType()),
                            Phase.TABLE_SETTING,
                            "Tie " + after.name() + " to its row type")
                    .inUnit(after.id())
                    .uses(draft.references.of(after))
                    .needs(Fact.about(Fact.Type.DETACHED, after.name()))
                    .needs(Fact.about(Fact.Type.SHAPED, after.name()));
        }
    }
}

package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.locks.CheckProofs;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.ddl.BoundCheck;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The partition that a table itself becomes when it is partitioned online, so that no row is copied.
 *
 * <p>It is not enough that today's rows all fit: until the swap a check holds the table to that partition's bound, and
 * would refuse a client's row for any other. So it must be the only partition, or the table must have such a check already.
 *
 * @param bound the check that proves the bound; null for a default partition without siblings
 * @param kept the members of the old table that stay, each with the member of the new tables that it stands for
 */
record KeptPartition(Table partition, @Nullable String bound, Map<TableMember, TableMember> kept) {
    /** Null unless the table differs from that partition only in what can be changed without reading a row. */
    static @Nullable KeptPartition find(PlanDraft draft, Repartition repartition) {
        Table old = repartition.oldRoot();
        boolean online = (draft.options.has(PlanOptions.Switch.ONLINE) || draft.hints(old.id(), Directive.Flag.ONLINE))
                && !draft.options.has(PlanOptions.Switch.DISABLE_INDEX_CONCURRENTLY);
        if (!online
                || repartition.before().size() > 1
                || !repartition.joining().isEmpty()
                || old.isPartitioned()
                || old.ofType() != null
                || !old.parents().isEmpty()
                || !repartition.newRoot().parents().isEmpty()
                || !old.equals(draft.inputs.snapshot().schema().table(old.name()))
                || draft.changes.all().stream()
                        .anyMatch(change -> change.id().kind() == Kind.COLUMN
                                && change.id().parentName().equals(old.name()))) {
            return null;
        }
        List<Table> partitions = draft.future.children(old.name());
        for (Table partition : partitions) {
            String bound = BoundCheck.within(partition, draft.future).orElse(null);
            boolean takesAll = partitions.size() == 1
                    ? bound != null || requireNonNull(partition.partition()).isDefault()
                    : bound != null
                            && CheckProofs.proves(
                                    withoutHelpers(draft, old),
                                    draft.inputs.facts(),
                                    old.name(),
                                    new Expression(bound));
            if (takesAll && isAlike(draft, old, partition)) {
                Map<TableMember, TableMember> kept = match(draft, old, partition);
                return kept == null ? null : new KeptPartition(partition, bound, kept);
            }
        }
        return null;
    }

    /** The check of a stopped run says nothing of what clients need to write. */
    private static Snapshot withoutHelpers(PlanDraft draft, Table old) {
        Schema database = draft.inputs.snapshot().schema();
        return draft.inputs
                .snapshot()
                .withSchema(database.withObjects(database.objects().stream()
                        .filter(object -> !(object instanceof Constraint check
                                && check.table().equals(old.name())
                                && PlanDraft.isTemporary(check.name())))
                        .toList()));
    }

    private static boolean isAlike(PlanDraft draft, Table old, Table partition) {
        Table root = requireNonNull(draft.future.table(old.name()));
        return !partition.isPartitioned()
                && partition.foreign() == null
                && old.storage().equals(draft.equivalence.effective(old.storage(), partition.storage(), false))
                && old.replicaIdentity().equals(partition.replicaIdentity())
                && partition.rowSecurity().equals(Table.RowSecurity.OFF)
                && Objects.equals(
                        draft.access.ownerAfter(partition.id()),
                        draft.current.owners().get(old.id()))
                && partition.columns().stream().allMatch(column -> {
                    Column own = old.column(column.name()).orElse(null);
                    return own != null
                            && own.notNull() == column.notNull()
                            && own.tuning().equals(column.tuning())
                            && Objects.equals(
                                    column.defaultValue(),
                                    root.column(column.name())
                                            .map(Column::defaultValue)
                                            .orElse(null));
                });
    }

    /** Null if the new tables have a member that the old one lacks and cannot be given beforehand. */
    private static @Nullable Map<TableMember, TableMember> match(PlanDraft draft, Table old, Table partition) {
        Map<TableMember, TableMember> kept = new LinkedHashMap<>();
        List<TableMember> wanted = new ArrayList<>(draft.future.members(old.name()));
        wanted.removeIf(member -> !(member instanceof Index || member instanceof Constraint)
                || draft.changes.is(member.id(), Difference.Change.DROP));
        wanted.addAll(draft.future.members(partition.name()));
        for (TableMember member : wanted) {
            boolean check = member instanceof Constraint constraint && constraint.body() instanceof Constraint.Check;
            boolean toItself = member instanceof Constraint constraint
                    && constraint.body() instanceof Constraint.ForeignKey key
                    && key.target().equals(old.name());
            if (toItself || (!check && member.table().equals(partition.name()))) {
                return null;
            }
            Optional<TableMember> same = draft.current.members(old.name()).stream()
                    .filter(own -> !kept.containsKey(own)
                            && !PlanDraft.isTemporary(own.id().name())
                            && isSound(draft, own))
                    .filter(own -> own.getClass() == member.getClass()
                            && (!check || own.id().name().equals(member.id().name())))
                    .filter(own -> draft.equivalence.sameShape(own, member))
                    .findFirst();
            boolean canBeBuilt = member instanceof Index
                    || (member instanceof Constraint constraint
                            && constraint.body() instanceof Constraint.Key key
                            && !key.withoutOverlaps());
            if (same.isEmpty() && !canBeBuilt) {
                return null;
            }
            same.ifPresent(own -> kept.put(own, member));
        }
        return kept;
    }

    /** Whether it is valid, and nothing that it rests on changes. */
    private static boolean isSound(PlanDraft draft, TableMember member) {
        return (member instanceof Index index
                        ? index.valid()
                        : member instanceof Constraint constraint && constraint.valid())
                && !draft.changes.isStale(member.id())
                && draft.inputs.dependencies().needs(member.id()).stream()
                        .filter(id -> !draft.holder(id).equals(member.table()))
                        .noneMatch(id -> draft.repartitionOf(id) != null || draft.changes.get(id) != null);
    }
}

package dev.pista.engine.plan.locks;

import dev.pista.engine.plan.LockMode;
import dev.pista.engine.schema.Table;
import java.util.List;
import java.util.stream.Stream;

/** A partition comes or goes. That concerns its parent, the default partition, and both sides of every foreign key. */
final class PartitionRules extends Rules {
    PartitionRules(Context context) {
        super(context);
    }

    void create(SimulatedRelation partition, SimulatedRelation parent, Table.Partition place) {
        footprint.lock(parent, LockMode.ACCESS_EXCLUSIVE);
        makeRoom(parent, place);
        adopt(partition, parent, place);
    }

    void attach(SimulatedRelation partition, SimulatedRelation parent, Table.Partition place) {
        footprint.lock(partition.withPartitions(), LockMode.ACCESS_EXCLUSIVE);
        // The parent's checks must be the partition's own by now, so they prove as much before it joins as after.
        makeRoom(parent, place);
        adopt(partition, parent, place);
        if (partition.family().stream().anyMatch(relation -> relation.existed)) {
            scanUnlessProven(partition, PartitionConstraint.withAncestors(partition));
        }
    }

    void detach(SimulatedRelation partition, SimulatedRelation parent) {
        footprint.lock(partition.withPartitions(), LockMode.ACCESS_EXCLUSIVE);
        lockDefault(parent);
        for (KnownForeignKey key : parent.allForeignKeys()) {
            // PostgreSQL 14 drops the partition's key to a partitioned table instead of making it its own.
            if (simulated.majorVersion >= 15 || !key.target.isPartitioned()) {
                footprint.lock(key.target.withPartitions(), LockMode.SHARE_ROW_EXCLUSIVE);
                key.copyTo(partition);
            }
        }
        for (KnownForeignKey key : parent.allReferences()) {
            // No row may still point into the partition.
            footprint.lock(key.table, LockMode.ACCESS_EXCLUSIVE);
            footprint.lock(key.table.withPartitions(), LockMode.ACCESS_SHARE);
            List<SimulatedRelation> searched = key.table.withPartitions().stream()
                    .filter(leaf -> leaf.hasRows() && !isPruned(leaf, key, partition))
                    .toList();
            searched.forEach(footprint::scan);
            if (!searched.isEmpty()) {
                partition.withPartitions().forEach(footprint::scan);
            }
        }
        partition.indexes.forEach(index -> index.attachTo(null));
        separate(partition, parent);
    }

    /** Where a bound allows one value alone, the search for references skips the partitions that cannot hold that value. */
    private boolean isPruned(SimulatedRelation leaf, KnownForeignKey key, SimulatedRelation detached) {
        return singleValues(PartitionConstraint.withAncestors(detached))
                .filter(value -> key.targetColumns.contains(value.operand()))
                .map(value -> Condition.Comparison.of(
                        key.columns.get(key.targetColumns.indexOf(value.operand())), "<>", value.constant()))
                .anyMatch(differs ->
                        new Prover(simulated, leaf).implies(PartitionConstraint.withAncestors(leaf), differs));
    }

    private static Stream<Condition.Comparison> singleValues(Condition bound) {
        if (bound instanceof Condition.All all) {
            return all.parts().stream().flatMap(PartitionRules::singleValues);
        } else if (bound instanceof Condition.Any any && any.parts().size() == 1) {
            return singleValues(any.parts().get(0));
        }
        return bound instanceof Condition.Comparison value && value.equal() && !value.below() && !value.above()
                ? Stream.of(value)
                : Stream.empty();
    }

    void drop(SimulatedRelation parent) {
        footprint.lock(parent, LockMode.ACCESS_EXCLUSIVE);
        lockDefault(parent);
    }

    /** Ends a partition's or a child's tie to its parent. What it inherited becomes its own. */
    static void separate(SimulatedRelation child, SimulatedRelation parent) {
        child.allChecks().forEach(child.checks::putIfAbsent);
        child.leave(parent);
        child.columns.forEach((name, column) ->
                column.local |= child.parents.stream().noneMatch(other -> other.columns.containsKey(name)));
    }

    private void adopt(SimulatedRelation partition, SimulatedRelation parent, Table.Partition place) {
        partition.join(parent, place);
        partition.columns.values().forEach(column -> column.local = false);
        // Its checks merge with the parent's, and go when those are dropped.
        partition.checks.keySet().removeAll(parent.allChecks().keySet());
        List.copyOf(parent.indexes).forEach(index -> new IndexRules(context).extend(index, partition, true));
        parent.allForeignKeys().forEach(key -> new ForeignKeyRules(context).extend(key, partition));
        LockMode onReferencing = simulated.majorVersion >= 15 ? LockMode.SHARE_ROW_EXCLUSIVE : LockMode.ACCESS_SHARE;
        parent.allReferences().forEach(key -> footprint.lock(key.table, onReferencing));
    }

    /** The default partition must hold no row that belongs in the new one. */
    private void makeRoom(SimulatedRelation parent, Table.Partition place) {
        SimulatedRelation fallback = parent.defaultPartition;
        if (fallback != null) {
            footprint.lock(fallback.withPartitions(), LockMode.ACCESS_EXCLUSIVE);
            scanUnlessProven(
                    fallback, PartitionConstraint.of(parent, place.bound()).negated());
        }
    }

    private void lockDefault(SimulatedRelation parent) {
        if (parent.defaultPartition != null) {
            footprint.lock(parent.defaultPartition, LockMode.ACCESS_EXCLUSIVE);
        }
    }

    private void scanUnlessProven(SimulatedRelation table, Condition condition) {
        for (SimulatedRelation leaf : table.withPartitions()) {
            if (leaf.existed && leaf.hasRows() && !new Prover(simulated, leaf).proves(condition)) {
                footprint.scan(leaf);
            }
        }
    }
}

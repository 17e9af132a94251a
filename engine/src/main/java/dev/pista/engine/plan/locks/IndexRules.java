package dev.pista.engine.plan.locks;

import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.action.IndexAction;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import java.util.List;

/** Statements about indexes, and the indexes that keys and new partitions bring with them. */
final class IndexRules extends Rules {
    IndexRules(Context context) {
        super(context);
    }

    void explain(IndexAction action) {
        if (action instanceof IndexAction.CreateIndex create) {
            KnownIndex index = simulated.addIndex(create.index());
            index.valid = true;
            if (create.concurrently()) {
                footprint.lock(index.table, LockMode.SHARE_UPDATE_EXCLUSIVE);
                footprint.scan(index.table);
            } else {
                build(index, create.only());
            }
        } else if (action instanceof IndexAction.DropIndex drop) {
            KnownIndex index = known(drop.index());
            LockMode lock = drop.concurrently() ? LockMode.SHARE_UPDATE_EXCLUSIVE : LockMode.ACCESS_EXCLUSIVE;
            footprint.lock(index.table.withPartitions(), lock);
            simulated.remove(index);
        } else if (action instanceof IndexAction.AttachIndex attach) {
            KnownIndex parent = known(attach.parent());
            KnownIndex child = known(attach.child());
            footprint.lock(child, LockMode.ACCESS_EXCLUSIVE);
            footprint.lock(parent, LockMode.SHARE_UPDATE_EXCLUSIVE);
            child.attachTo(parent);
        } else if (action instanceof IndexAction.SetStatistics statistics) {
            footprint.lock(known(statistics.index()), LockMode.SHARE_UPDATE_EXCLUSIVE);
        } else if (action instanceof IndexAction.SetParameters parameters) {
            // Some parameters of the other access methods need the stronger lock, and none of a B-tree's does.
            boolean btree = parameters.index().shape().method().equals("btree");
            footprint.lock(
                    known(parameters.index()), btree ? LockMode.SHARE_UPDATE_EXCLUSIVE : LockMode.ACCESS_EXCLUSIVE);
        } else if (action instanceof IndexAction.SetTablespace tablespace) {
            footprint.lock(known(tablespace.index()), LockMode.ACCESS_EXCLUSIVE);
        } else {
            reindex((IndexAction.Reindex) action);
        }
    }

    /** Builds an index under the lock that keeps writers out. */
    void build(KnownIndex index, boolean only) {
        footprint.lock(only ? List.of(index.table) : index.table.withPartitions(), LockMode.SHARE);
        footprint.scan(index.table);
        if (index.table.isPartitioned() && !only) {
            index.table.children.forEach(partition -> extend(index, partition, false));
        }
    }

    /** Gives a partition its copy of an index: a matching one that it has, or else a new one. */
    void extend(KnownIndex index, SimulatedRelation partition, boolean attaching) {
        if (partition.form == SimulatedRelation.Form.FOREIGN) {
            return;
        }
        // From PostgreSQL 17, an attach does not take a unique key for a primary key, or the reverse.
        boolean sameKind = attaching && index.backsConstraint && simulated.majorVersion >= 17;
        KnownIndex match = partition.indexes.stream()
                .filter(candidate -> candidate.valid && candidate.canBeCopyOf(index))
                .filter(candidate -> !sameKind || candidate.primary == index.primary)
                .findFirst()
                .orElse(null);
        if (match != null) {
            match.attachTo(index);
            return;
        }
        Index model = new Index(index.qualifiedName(), partition.name, index.unique, index.shape, null, true);
        String name = Indexes.generatedName(
                model, partition.name, taken -> simulated.index(partition.name.sibling(taken)) != null);
        KnownIndex copy = simulated.addIndex((Index) Indexes.placed(model, partition.name, name, null));
        copy.backsConstraint = index.backsConstraint;
        copy.primary = index.primary;
        copy.attachTo(index);
        footprint.scan(partition);
        partition.children.forEach(child -> extend(copy, child, false));
    }

    private void reindex(IndexAction.Reindex reindex) {
        KnownIndex index = known(reindex.index());
        List<SimulatedRelation> tables = index.table.withPartitions();
        footprint.lock(tables, reindex.concurrently() ? LockMode.SHARE_UPDATE_EXCLUSIVE : LockMode.SHARE);
        footprint.lock(index, reindex.concurrently() ? LockMode.SHARE_UPDATE_EXCLUSIVE : LockMode.ACCESS_EXCLUSIVE);
        tables.forEach(footprint::rebuildIndex);
        index.valid = true;
    }

    private KnownIndex known(Index index) {
        KnownIndex known = simulated.index(index.name());
        return known != null ? known : simulated.addIndex(index);
    }
}

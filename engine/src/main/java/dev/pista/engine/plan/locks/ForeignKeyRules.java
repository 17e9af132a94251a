package dev.pista.engine.plan.locks;

import dev.pista.engine.plan.LockMode;
import java.util.List;

/**
 * A foreign key is a pair of triggers on each of its tables. Making triggers blocks writes to a table, and removing
 * them blocks reads too.
 */
final class ForeignKeyRules extends Rules {
    ForeignKeyRules(Context context) {
        super(context);
    }

    void add(KnownForeignKey key) {
        footprint.lock(key.target.withPartitions(), LockMode.SHARE_ROW_EXCLUSIVE);
        if (key.table.isPartitioned()) {
            key.table.children.forEach(partition -> extend(key, partition));
        } else if (key.valid) {
            check(key, key.table);
        }
    }

    /** Brings a partition under its parent's key. A matching key of its own is taken over, and loses its triggers. */
    void extend(KnownForeignKey key, SimulatedRelation partition) {
        KnownForeignKey own = partition.foreignKeys.values().stream()
                .filter(candidate -> candidate.matches(key) && (candidate.valid || simulated.majorVersion >= 18))
                .findFirst()
                .orElse(null);
        footprint.lock(key.target.withPartitions(), LockMode.SHARE_ROW_EXCLUSIVE);
        if (own != null) {
            if (key.target.isPartitioned() && !key.target.children.isEmpty()) {
                // It has a constraint for each referenced partition, and those are dropped.
                footprint.lock(partition, LockMode.ACCESS_EXCLUSIVE);
            }
            dropAlong(own);
            if (key.valid && !own.valid) {
                partition.withPartitions().forEach(leaf -> check(key, leaf));
            }
        } else if (partition.isPartitioned()) {
            partition.children.forEach(child -> extend(key, child));
        } else if (key.valid) {
            check(key, partition);
        }
    }

    void validate(KnownForeignKey key) {
        footprint.lock(key.target.withPartitions(), LockMode.ROW_SHARE);
        key.table.withPartitions().forEach(leaf -> check(key, leaf));
        key.valid = true;
    }

    void drop(KnownForeignKey key) {
        footprint.lock(key.table.withPartitions(), LockMode.ACCESS_EXCLUSIVE);
        footprint.lock(key.target.withPartitions(), LockMode.ACCESS_EXCLUSIVE);
        key.forget();
    }

    /** The key goes with its column or its table, which is locked already. */
    void dropAlong(KnownForeignKey key) {
        removeTriggers(key);
        key.forget();
    }

    /** Drops the key and adds it again. Its rows are checked again if the values are compared in another way now. */
    void rebuild(KnownForeignKey key, boolean comparedAnew) {
        footprint.lock(key.table.withPartitions(), LockMode.ACCESS_EXCLUSIVE);
        footprint.lock(key.target.withPartitions(), LockMode.SHARE_ROW_EXCLUSIVE);
        removeTriggers(key);
        if (key.valid && comparedAnew) {
            key.table.withPartitions().forEach(leaf -> check(key, leaf));
        }
    }

    /** A key that is not enforced has no triggers, and before version 15 a partitioned table had none itself. */
    private void removeTriggers(KnownForeignKey key) {
        List<SimulatedRelation> targets = key.declared.enforced() ? key.target.withPartitions() : List.of();
        if (simulated.majorVersion >= 15) {
            footprint.lock(targets, LockMode.ACCESS_EXCLUSIVE);
        } else {
            targets.stream()
                    .filter(SimulatedRelation::hasRows)
                    .forEach(leaf -> footprint.lock(leaf, LockMode.ACCESS_EXCLUSIVE));
        }
    }

    /** Joins the rows of one table to the referenced ones. A table that the plan has just made has none to look up. */
    private void check(KnownForeignKey key, SimulatedRelation table) {
        if ((table.existed || table.filled) && table.hasRows()) {
            footprint.scan(table);
            key.target.withPartitions().forEach(footprint::scan);
        }
    }
}

package dev.pista.engine.plan.locks;

import dev.pista.engine.schema.Constraint;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A foreign key as it stands at one point of a plan. Its table knows its name. */
final class KnownForeignKey {
    final SimulatedRelation table;
    final SimulatedRelation target;
    final List<String> columns;
    final List<String> targetColumns;
    final Constraint declared;
    boolean valid;

    KnownForeignKey(SimulatedRelation table, SimulatedRelation target, Constraint declared) {
        Constraint.ForeignKey key = (Constraint.ForeignKey) declared.body();
        this.table = table;
        this.target = target;
        this.declared = declared;
        columns = new ArrayList<>(key.columns());
        targetColumns = new ArrayList<>(key.targetColumns());
        valid = declared.valid() && declared.enforced();
    }

    void register(String name) {
        table.foreignKeys.put(name, this);
        target.referencedBy.add(this);
    }

    void forget() {
        table.foreignKeys.values().remove(this);
        target.referencedBy.remove(this);
    }

    /** Gives a partition that leaves its parent a key of its own. */
    void copyTo(SimulatedRelation partition) {
        KnownForeignKey copy = new KnownForeignKey(partition, target, declared);
        Collections.copy(copy.columns, columns);
        Collections.copy(copy.targetColumns, targetColumns);
        copy.valid = valid;
        copy.register(declared.name());
    }

    /** Whether PostgreSQL would take this key of a partition as its copy of the parent's. */
    boolean matches(KnownForeignKey other) {
        Constraint.ForeignKey mine = (Constraint.ForeignKey) declared.body();
        Constraint.ForeignKey theirs = (Constraint.ForeignKey) other.declared.body();
        return target == other.target
                && columns.equals(other.columns)
                && targetColumns.equals(other.targetColumns)
                && declared.deferral() == other.declared.deferral()
                && mine.matchFull() == theirs.matchFull()
                && mine.onUpdate() == theirs.onUpdate()
                && mine.onDelete() == theirs.onDelete();
    }
}

package dev.pista.engine.plan.locks;

import dev.pista.engine.plan.LockMode;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import java.util.List;
import java.util.Map;

/** Renames, and moves to another schema. */
final class RenameRules extends Rules {
    RenameRules(Context context) {
        super(context);
    }

    void explain(ObjectId from, ObjectId to) {
        switch (from.kind()) {
            case SCHEMA -> simulated.renameSchema(from.name(), to.name());
            case TYPE -> simulated.types.rename(from.qualifiedName(), to.qualifiedName());
            case ROUTINE -> simulated.routines.rename(from, to);
            case SEQUENCE -> sequence(from.qualifiedName(), to.qualifiedName());
            case TABLE, VIEW -> {
                SimulatedRelation relation = simulated.relation(from.qualifiedName());
                footprint.lock(relation, LockMode.ACCESS_EXCLUSIVE);
                simulated.rename(relation, to.qualifiedName());
            }
            case INDEX -> index(from.qualifiedName(), to.name());
            case COLUMN -> column(from.parentName(), from.name(), to.name());
            case CONSTRAINT -> constraint(simulated.relation(from.parentName()), from.name(), to.name());
            case TRIGGER -> {
                SimulatedRelation table = simulated.relation(from.parentName());
                footprint.lock(
                        simulated.majorVersion >= 15 ? table.withPartitions() : List.of(table),
                        LockMode.ACCESS_EXCLUSIVE);
            }
            case RULE, POLICY -> footprint.lock(simulated.relation(from.parentName()), LockMode.ACCESS_EXCLUSIVE);
            default -> {
                // The other kinds are no relations and hang on none.
            }
        }
    }

    private void sequence(Name from, Name to) {
        if (simulated.sequenceExisted(from)) {
            footprint.lockOther(from, LockMode.ACCESS_EXCLUSIVE);
        } else {
            simulated.addSequence(to);
        }
    }

    private void index(Name from, String to) {
        KnownIndex index = simulated.index(from);
        if (index != null) {
            footprint.lock(index, LockMode.SHARE_UPDATE_EXCLUSIVE);
            simulated.rename(index, to);
        }
    }

    private void column(Name parent, String from, String to) {
        // Otherwise it is an attribute of a composite type.
        SimulatedRelation table = simulated.known(parent);
        if (table != null) {
            footprint.lock(table.family(), LockMode.ACCESS_EXCLUSIVE);
            table.family().forEach(relation -> relation.renameColumn(from, to));
        }
    }

    private void constraint(SimulatedRelation table, String from, String to) {
        KnownCheck check = table.checks.get(from);
        List<SimulatedRelation> reached = check == null || check.noInherit() ? List.of(table) : table.family();
        footprint.lock(reached, LockMode.ACCESS_EXCLUSIVE);
        reached.forEach(relation -> move(relation.checks, from, to));
        move(table.foreignKeys, from, to);
        KnownIndex index = table.index(from);
        if (index != null && index.backsConstraint) {
            simulated.rename(index, to);
        }
    }

    private static <T> void move(Map<String, T> named, String from, String to) {
        T value = named.remove(from);
        if (value != null) {
            named.put(to, value);
        }
    }
}

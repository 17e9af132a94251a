package dev.pista.engine.plan.locks;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.action.ConstraintClause;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Indexes;
import java.util.List;
import java.util.Optional;

/** The clauses of {@code ALTER TABLE} about one constraint. */
final class ConstraintRules extends Rules {
    ConstraintRules(Context context) {
        super(context);
    }

    void explain(SimulatedRelation table, ConstraintClause clause, LockMode lock) {
        Constraint.Body body = clause.constraint().body();
        if (body instanceof Constraint.Check check) {
            check(table, clause, check, lock);
        } else if (body instanceof Constraint.ForeignKey) {
            foreignKey(table, clause, lock);
        } else {
            indexed(table, clause, lock);
        }
    }

    private void check(SimulatedRelation table, ConstraintClause clause, Constraint.Check check, LockMode lock) {
        Constraint constraint = clause.constraint();
        String name = constraint.name();
        List<SimulatedRelation> reached = check.noInherit() || clause.only() ? List.of(table) : table.family();
        footprint.lock(reached, lock);
        if (clause instanceof ConstraintClause.DropConstraint) {
            table.checks.remove(name);
            return;
        }
        boolean adding = clause instanceof ConstraintClause.AddConstraint;
        if (!adding || (constraint.valid() && constraint.enforced())) {
            // A table that has a valid check of this name already is not read again.
            reached.stream().filter(relation -> !hasValidCheck(relation, name)).forEach(footprint::scan);
        }
        if (adding) {
            simulated.addCheckOrForeignKey(constraint);
        } else {
            reached.forEach(relation -> relation.checks.computeIfPresent(name, (key, known) -> known.validated()));
        }
    }

    private static boolean hasValidCheck(SimulatedRelation table, String name) {
        KnownCheck check = table.allChecks().get(name);
        return check != null && check.valid();
    }

    private void foreignKey(SimulatedRelation table, ConstraintClause clause, LockMode lock) {
        Constraint constraint = clause.constraint();
        footprint.lock(table.withPartitions(), lock);
        if (clause instanceof ConstraintClause.AddConstraint || !table.foreignKeys.containsKey(constraint.name())) {
            simulated.addCheckOrForeignKey(constraint);
        }
        KnownForeignKey key = requireNonNull(table.foreignKeys.get(constraint.name()));
        ForeignKeyRules rules = new ForeignKeyRules(context);
        if (clause instanceof ConstraintClause.AddConstraint) {
            rules.add(key);
        } else if (clause instanceof ConstraintClause.ValidateConstraint) {
            rules.validate(key);
        } else if (clause instanceof ConstraintClause.DropConstraint) {
            rules.drop(key);
        }
    }

    private void indexed(SimulatedRelation table, ConstraintClause clause, LockMode lock) {
        Constraint constraint = clause.constraint();
        if (clause instanceof ConstraintClause.DropConstraint) {
            footprint.lock(table.withPartitions(), lock);
            Optional.ofNullable(table.index(constraint.name())).ifPresent(simulated::remove);
            return;
        }
        if (constraint.body() instanceof Constraint.Key key && key.primary()) {
            setNotNull(table, key, clause.only(), lock);
        }
        if (clause instanceof ConstraintClause.AddKeyUsingIndex using) {
            KnownIndex index = simulated.index(using.index());
            if (index != null) {
                index.back(constraint);
                simulated.rename(index, constraint.name());
            }
        } else if (clause instanceof ConstraintClause.AddConstraint) {
            KnownIndex index = simulated.addIndex(requireNonNull(Indexes.of(constraint)));
            index.back(constraint);
            new IndexRules(context).build(index, clause.only());
        }
    }

    private void setNotNull(SimulatedRelation table, Constraint.Key key, boolean only, LockMode lock) {
        for (String name : key.columns()) {
            KnownColumn column = table.columns.get(name);
            boolean settled =
                    column != null && column.notNull && (table.isPartitioned() || simulated.majorVersion >= 18);
            if (!settled) {
                List<SimulatedRelation> reached = only ? List.of(table) : table.family();
                footprint.lock(reached, lock);
                new ColumnRules(context).setNotNull(reached, name);
            }
        }
    }
}

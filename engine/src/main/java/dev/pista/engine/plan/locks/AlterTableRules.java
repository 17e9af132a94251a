package dev.pista.engine.plan.locks;

import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ConstraintClause;
import dev.pista.engine.plan.action.TableClause;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** {@code ALTER TABLE}, which takes the strongest lock of its clauses on every table that they reach. */
final class AlterTableRules extends Rules {
    /** All other storage parameters can be set beside readers and writers. */
    private static final Set<String> EXCLUSIVE_PARAMETERS =
            Set.of("user_catalog_table", "security_barrier", "security_invoker", "check_option");

    AlterTableRules(Context context) {
        super(context);
    }

    void explain(Name name, List<TableClause> clauses) {
        SimulatedRelation table = simulated.relation(name);
        LockMode lock =
                clauses.stream().map(AlterTableRules::lock).reduce(LockMode.ACCESS_SHARE, StatementEffects::stronger);
        footprint.lock(table, lock);
        // Whether any change of type rewrites is settled first, since foreign keys are then checked again for all of
        // them.
        for (TableClause clause : clauses) {
            if (clause instanceof ColumnClause.ChangeType change) {
                footprint.lock(table.family(), lock);
                new RetypeRules(context).noteRewrite(table.family(), change);
            }
        }
        for (TableClause clause : clauses.stream()
                .sorted(Comparator.comparing(AlterTableRules::pass))
                .toList()) {
            if (clause instanceof ColumnClause column) {
                new ColumnRules(context).explain(table, column, lock);
            } else if (clause instanceof ConstraintClause constraint) {
                new ConstraintRules(context).explain(table, constraint, lock);
            } else {
                explain(table, (TableSetting) clause, lock);
            }
        }
    }

    private static LockMode lockToSet(Collection<String> parameters) {
        return Collections.disjoint(parameters, EXCLUSIVE_PARAMETERS)
                ? LockMode.SHARE_UPDATE_EXCLUSIVE
                : LockMode.ACCESS_EXCLUSIVE;
    }

    private void explain(SimulatedRelation table, TableSetting setting, LockMode lock) {
        if (setting instanceof TableSetting.SetLogged || setting instanceof TableSetting.SetAccessMethod) {
            footprint.work(table, Work.REWRITE);
        } else if (setting instanceof TableSetting.SetTablespace) {
            footprint.copy(table);
        } else if (setting instanceof TableSetting.SetFiring
                && setting.subject().kind() == Kind.TRIGGER) {
            footprint.lock(table.withPartitions(), lock);
        } else if (setting instanceof TableSetting.AttachPartition attach) {
            new PartitionRules(context).attach(simulated.relation(attach.partition()), table, attach.place());
        } else if (setting instanceof TableSetting.DetachPartition detach) {
            new PartitionRules(context).detach(simulated.relation(detach.partition()), table);
        } else if (setting instanceof TableSetting.Inherit inherit) {
            SimulatedRelation parent = simulated.relation(inherit.parent());
            if (inherit.inherits()) {
                footprint.lock(parent, LockMode.SHARE_UPDATE_EXCLUSIVE);
                table.join(parent, null);
            } else {
                PartitionRules.separate(table, parent);
            }
        }
    }

    private static LockMode lock(TableClause clause) {
        if (clause instanceof TableSetting.SetParameters parameters) {
            return lockToSet(parameters.names());
        }
        if (clause instanceof ConstraintClause.ValidateConstraint
                || clause instanceof ColumnClause.ValidateNotNull
                || clause instanceof TableSetting.ClusterOn
                || clause instanceof TableSetting.AttachPartition
                || (clause instanceof TableSetting.DetachPartition detach
                        && detach.how() != TableSetting.DetachPartition.How.PLAIN)
                || (clause instanceof ColumnClause.Tune tune
                        && (tune.setting() == ColumnClause.Tune.Setting.STATISTICS
                                || tune.setting() == ColumnClause.Tune.Setting.OPTIONS))) {
            return LockMode.SHARE_UPDATE_EXCLUSIVE;
        }
        if ((clause instanceof ConstraintClause.AddConstraint add
                        && add.constraint().body() instanceof Constraint.ForeignKey)
                || (clause instanceof TableSetting.SetFiring && clause.subject().kind() == Kind.TRIGGER)) {
            return LockMode.SHARE_ROW_EXCLUSIVE;
        }
        return LockMode.ACCESS_EXCLUSIVE;
    }

    /** However they are written, PostgreSQL runs the drops first, then changes of type, and adds constraints last. */
    private static int pass(TableClause clause) {
        if (clause instanceof ColumnClause.DropColumn
                || clause instanceof ColumnClause.DropNotNull
                || clause instanceof ConstraintClause.DropConstraint) {
            return 0;
        }
        return clause instanceof ColumnClause.ChangeType ? 1 : clause instanceof ColumnClause ? 2 : 3;
    }
}

package dev.pista.engine.plan.locks;

import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Expression;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The clauses of {@code ALTER TABLE} about one column. */
final class ColumnRules extends Rules {
    ColumnRules(Context context) {
        super(context);
    }

    void explain(SimulatedRelation table, ColumnClause clause, LockMode lock) {
        String name = clause.column().name();
        List<SimulatedRelation> reached = reach(table, clause);
        footprint.lock(reached, lock);
        if (clause instanceof ColumnClause.AddColumn add) {
            add(table, add);
        } else if (clause instanceof ColumnClause.DropColumn) {
            drop(table, name, clause.only());
        } else if (clause instanceof ColumnClause.ChangeType change) {
            new RetypeRules(context).changeType(reached, change);
        } else if (clause instanceof ColumnClause.SetExpression set) {
            new RetypeRules(context)
                    .setExpression(reached, name, set.generated().stored());
        } else if (clause instanceof ColumnClause.SetNotNull || clause instanceof ColumnClause.AddNamedNotNull) {
            setNotNull(reached, name);
        } else if (clause instanceof ColumnClause.ValidateNotNull) {
            reached.forEach(footprint::scan);
            reached.forEach(relation -> markNotNull(relation, name, true));
        } else if (clause instanceof ColumnClause.DropNotNull) {
            // Since version 18 a child may have a NOT NULL of its own, which stays; the planner then drops that too.
            reached.forEach(relation -> markNotNull(relation, name, false));
        }
    }

    /** Each table is read unless it has {@code NOT NULL} already, or a valid check that says the same. */
    void setNotNull(List<SimulatedRelation> tables, String column) {
        for (SimulatedRelation table : tables) {
            if (table.existed && table.hasRows() && !new Prover(simulated, table).provesNotNull(column)) {
                footprint.scan(table);
            }
            markNotNull(table, column, true);
        }
    }

    private List<SimulatedRelation> reach(SimulatedRelation table, ColumnClause clause) {
        if (clause instanceof ColumnClause.AddIdentity
                || clause instanceof ColumnClause.AlterIdentity
                || clause instanceof ColumnClause.DropIdentity) {
            return simulated.majorVersion >= 17 ? table.withPartitions() : List.of(table);
        }
        if (clause instanceof ColumnClause.Tune tune
                && tune.setting() != ColumnClause.Tune.Setting.STORAGE
                && tune.setting() != ColumnClause.Tune.Setting.STATISTICS) {
            return List.of(table);
        }
        // Even under ONLY the children are locked, since the column becomes their own.
        return clause.only()
                ? Stream.concat(Stream.of(table), table.children.stream()).toList()
                : table.family();
    }

    private void add(SimulatedRelation table, ColumnClause.AddColumn add) {
        Column column = add.column();
        boolean anyExisted = table.family().stream().anyMatch(relation -> relation.existed);
        Work work = anyExisted ? workToAdd(column, add.serial()) : Work.NONE;
        for (SimulatedRelation relation : table.family()) {
            // A child that has such a column already keeps it, with its values.
            if (relation == table || !relation.columns.containsKey(column.name())) {
                footprint.work(relation, work);
                simulated.addColumn(relation, column, relation == table);
            }
        }
    }

    private Work workToAdd(Column column, boolean serial) {
        if (column.value() instanceof ColumnValue.Generated generated && !generated.stored()) {
            return column.notNull() ? Work.SCAN : Work.NONE;
        }
        TypeUse type = simulated.types.use(column.type());
        if (serial
                || column.value() instanceof ColumnValue.Identity
                || column.value() instanceof ColumnValue.Generated
                || simulated.types.hasConstraints(type)) {
            return Work.REWRITE;
        }
        Expression value = column.defaultValue() != null ? column.defaultValue() : domainDefault(type);
        Work work = value == null || isNull(value)
                ? (column.notNull() ? Work.SCAN : Work.NONE)
                : Volatility.ofDefault(value, simulated, context.searchPath());
        if (work == Work.NONE
                && column.notNull()
                && value != null
                && simulated.server.isNull(value, context.searchPath())) {
            // A null is not kept as the value of the old rows, so they are checked as if there were no default.
            work = Work.SCAN;
        }
        // A type of an extension that is not installed yet may turn out to be a domain with constraints.
        boolean unsure = simulated.extensionPending && !simulated.server.isOffline() && simulated.types.isUnknown(type);
        return unsure && !type.array() ? StatementEffects.stronger(work, Work.MAY_REWRITE) : work;
    }

    /** A domain does not fall back on the default of the one under it, but starts with a copy. */
    private @Nullable Expression domainDefault(TypeUse type) {
        return simulated.types.domains(type).stream()
                .limit(1)
                .map(domain -> domain.defaultValue)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private static boolean isNull(Expression value) {
        return value.syntax().root().uncast().is("null");
    }

    /** The column takes its indexes and constraints with it, and leaves a child that has it from nowhere else. */
    private void drop(SimulatedRelation table, String name, boolean only) {
        for (KnownForeignKey key : List.copyOf(table.foreignKeys.values())) {
            if (key.columns.contains(name)) {
                new ForeignKeyRules(context).dropAlong(key);
            }
        }
        table.indexes.stream().filter(index -> index.uses(name)).toList().forEach(simulated::remove);
        table.checks.values().removeIf(check -> Phrases.mentions(check.expression(), name));
        Optional.ofNullable(table.columns.remove(name)).ifPresent(KnownColumn::forget);
        for (SimulatedRelation child : table.children) {
            KnownColumn inherited = child.columns.get(name);
            if (inherited != null && only) {
                inherited.local = true;
            } else if (inherited != null
                    && !inherited.local
                    && child.parents.stream().noneMatch(parent -> parent.columns.containsKey(name))) {
                drop(child, name, false);
            }
        }
    }

    private static void markNotNull(SimulatedRelation table, String name, boolean notNull) {
        KnownColumn column = table.columns.get(name);
        if (column != null) {
            column.notNull = notNull;
        }
    }
}

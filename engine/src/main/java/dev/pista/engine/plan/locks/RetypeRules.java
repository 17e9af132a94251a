package dev.pista.engine.plan.locks;

import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.schema.Name;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A change of a column's type or generation expression. PostgreSQL drops and adds again every index and constraint on
 * the column, so even a change that leaves the rows alone may have to read them.
 */
final class RetypeRules extends Rules {
    private final Conversions conversions;

    RetypeRules(Context context) {
        super(context);
        conversions = new Conversions(simulated);
    }

    /** Notes whether the change itself rewrites the tables, and returns that work. */
    Work noteRewrite(List<SimulatedRelation> family, ColumnClause.ChangeType change) {
        KnownColumn known = family.get(0).columns.get(change.column().name());
        TypeUse from = known != null ? known.type : simulated.types.use(change.from());
        Work work = known != null && known.virtual
                ? Work.NONE
                : work(from, simulated.types.use(change.column().type()), change);
        family.forEach(table -> footprint.work(table, work));
        return work;
    }

    void changeType(List<SimulatedRelation> family, ColumnClause.ChangeType change) {
        String name = change.column().name();
        TypeUse to = simulated.types.use(change.column().type());
        Name collation = change.column().collation();
        Work work = noteRewrite(family, change);
        for (SimulatedRelation table : family) {
            KnownColumn column = table.columns.get(name);
            if (column == null) {
                continue;
            }
            TypeUse from = column.type;
            if (change.changesValue() != null) {
                footprint.scan(table);
            }
            if (work == Work.NONE) {
                boolean sameCollation = Objects.equals(
                        simulated.types.collation(from, column.collation), simulated.types.collation(to, collation));
                table.indexes.stream()
                        .filter(index -> index.uses(name) && !survives(index, name, from, to, sameCollation))
                        .forEach(index -> footprint.rebuildIndex(table));
                recheck(table, name);
            }
            rebuildForeignKeys(table, name, work != Work.NONE || !conversions.indexedAlike(from, to, "btree"));
            column.retype(to, collation);
        }
    }

    void setExpression(List<SimulatedRelation> family, String name, boolean stored) {
        for (SimulatedRelation table : family) {
            footprint.work(table, stored ? Work.REWRITE : Work.NONE);
            KnownColumn column = table.columns.get(name);
            if (column != null && column.notNull) {
                footprint.scan(table);
            }
            recheck(table, name);
            rebuildForeignKeys(table, name, true);
        }
    }

    private Work work(TypeUse from, TypeUse to, ColumnClause.ChangeType change) {
        if (simulated.server.isOffline()) {
            return Work.MAY_REWRITE;
        }
        if (change.casts() == null) {
            return Work.REWRITE;
        }
        Stream<TypeUse> inner = change.casts().stream().map(simulated.types::use);
        return conversions.of(from, Stream.concat(inner, Stream.of(to)).toList());
    }

    /** Whether the index keeps its file. That of a partition does not, since it goes and comes with its parent's. */
    private boolean survives(KnownIndex index, String column, TypeUse from, TypeUse to, boolean sameCollation) {
        String method = index.shape.method();
        return index.parent == null
                && index.valid
                && !index.shape.hasExpressions()
                && index.shape.keys().stream()
                        .filter(key -> key.expression().asColumn().equals(Optional.of(column)))
                        .allMatch(key -> (sameCollation || key.collation().explicit())
                                && (key.operatorClass().explicit() || conversions.indexedAlike(from, to, method))
                                && (!isPolymorphic(to) || (from.isSameType(to) && !method.equals("gin"))));
    }

    /** Such types share an operator class with others, so PostgreSQL wants the index to store the very same type. */
    private boolean isPolymorphic(TypeUse type) {
        TypeUse base = simulated.types.base(type);
        return base.array() || simulated.types.form(base.type()) != KnownType.Form.PLAIN;
    }

    private void recheck(SimulatedRelation table, String column) {
        if (table.allChecks().values().stream()
                .anyMatch(check -> check.valid() && Phrases.mentions(check.expression(), column))) {
            footprint.scan(table);
        }
    }

    private void rebuildForeignKeys(SimulatedRelation table, String column, boolean comparedAnew) {
        Stream.concat(
                        table.foreignKeys.values().stream().filter(key -> key.columns.contains(column)),
                        table.referencedBy.stream().filter(key -> key.targetColumns.contains(column)))
                .forEach(key -> new ForeignKeyRules(context).rebuild(key, comparedAnew || footprint.rewrites(table)));
    }
}

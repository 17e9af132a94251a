package dev.pista.engine.plan.action;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ddl.TableDdl;

/** One clause of {@code ALTER TABLE}. It reaches partitions and children as PostgreSQL makes it, unless {@link #only}. */
public sealed interface TableClause extends Action permits ColumnClause, ConstraintClause, TableSetting {
    Name table();

    String clause();

    default boolean only() {
        return false;
    }

    @Override
    default String sql() {
        return TableDdl.alter(table(), only(), clause());
    }
}

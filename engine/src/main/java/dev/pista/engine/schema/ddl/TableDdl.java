package dev.pista.engine.schema.ddl;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** {@code CREATE TABLE} and the frame of {@code ALTER TABLE}. */
public final class TableDdl {
    private TableDdl() {}

    /**
     * Creates the table with its own columns.
     *
     * @param serials the columns to write with a serial type, which creates their sequences too
     */
    public static String create(Table table, List<Constraint> constraints, Set<String> serials) {
        List<String> elements = new ArrayList<>();
        if (table.partition() == null && table.ofType() == null) {
            table.columns().stream()
                    .filter(Column::local)
                    .forEach(column -> elements.add(ColumnDdl.definition(column, serials.contains(column.name()))));
        }
        constraints.forEach(constraint -> elements.add(ConstraintDdl.definition(constraint)));
        String optionalBlock = elements.isEmpty() ? "" : " " + Clauses.block(elements);
        StringBuilder sql = new StringBuilder("CREATE ")
                .append(table.storage().unlogged() ? "UNLOGGED " : "")
                .append(Designations.of(table));
        if (table.partition() != null) {
            sql.append(" PARTITION OF ")
                    .append(table.partition().parent())
                    .append(optionalBlock)
                    .append(' ')
                    .append(table.partition().bound());
        } else if (table.ofType() != null) {
            sql.append(" OF ").append(table.ofType()).append(optionalBlock);
        } else {
            sql.append(' ').append(Clauses.block(elements));
        }
        return sql + trailingClauses(table) + ";";
    }

    public static String alter(Name table, boolean only, String clause) {
        return "ALTER TABLE " + (only ? "ONLY " : "") + table + " " + clause + ";";
    }

    public static String replicaIdentity(Table.ReplicaIdentity identity) {
        return "REPLICA IDENTITY " + identity.mode() + Clauses.named("", identity.index());
    }

    private static String trailingClauses(Table table) {
        StringBuilder sql = new StringBuilder();
        if (!table.inherits().isEmpty()) {
            sql.append(table.inherits().stream().map(Name::sql).collect(joining(", ", "\nINHERITS (", ")")));
        }
        if (table.partitionKey() != null) {
            sql.append("\nPARTITION BY ")
                    .append(table.partitionKey().strategy())
                    .append(' ')
                    .append(IndexDdl.keys(table.partitionKey().keys()));
        }
        sql.append(Clauses.named("\nUSING", table.storage().accessMethod()))
                .append(Clauses.with("\n", table.storage().parameters()))
                .append(Clauses.named("\nTABLESPACE", table.storage().tablespace()));
        if (table.foreign() != null) {
            sql.append(Clauses.named("\nSERVER", table.foreign().server()));
            if (!table.foreign().options().isEmpty()) {
                sql.append('\n')
                        .append(Clauses.foreignOptions(
                                Options.NONE, table.foreign().options()));
            }
        }
        return sql.toString();
    }
}

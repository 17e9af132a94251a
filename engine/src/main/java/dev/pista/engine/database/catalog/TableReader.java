package dev.pista.engine.database.catalog;

import static java.util.stream.Collectors.toMap;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Storage;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableSize;
import dev.pista.engine.schema.View;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads tables and views, once their columns and indexes are known. */
final class TableReader {
    private static final String PARENTS = """
            SELECT i.inhrelid AS relation, p.relnamespace AS schema, p.relname AS name
            FROM pg_inherits i JOIN pg_class p ON p.oid = i.inhparent
            WHERE p.relkind IN ('r', 'p', 'f') ORDER BY i.inhrelid, i.inhseqno""";

    private static final String PARTITION_KEYS = """
            SELECT p.partrelid AS relation, p.partstrat, p.partattrs AS columns, p.partclass AS classes,
                   p.partcollation AS collations, pg_get_partkeydef(p.partrelid) AS definition
            FROM pg_partitioned_table p JOIN pg_class c ON c.oid = p.partrelid WHERE c.relnamespace = :schemas""";

    /** The size is an estimate, since measuring it would wait for the table's lock. */
    private static final String RELATIONS = """
            SELECT c.oid AS relation, c.relkind, c.relpersistence = 'u' AS unlogged, c.relispopulated, c.reloptions,
                   toast.reloptions AS toast_options, s.spcname, nullif(am.amname, 'heap') AS method,
                   c.relrowsecurity, c.relforcerowsecurity, c.relreplident, %s AS bound,
                   CASE WHEN c.reloftype <> 0 THEN format_type(c.reloftype, NULL) END AS of_type,
                   server.srvname, f.ftoptions,
                   CASE WHEN c.relkind IN ('v', 'm') THEN pg_get_viewdef(c.oid, :pretty) END AS query,
                   CASE WHEN c.relkind IN ('v', 'm') AND :pretty THEN pg_get_viewdef(c.oid) END AS plain_query,
                   c.relkind IN ('r', 'm') AND c.reltuples >= 0 AS analyzed, c.reltuples::bigint AS row_count,
                   pg_stat_get_live_tuples(c.oid) > CASE c.reltuples WHEN 0 THEN 0 ELSE 3 * c.reltuples + 1000 END AS outgrown,
                   (c.relpages::bigint + coalesce(toast.relpages, 0)) * (SELECT current_setting('block_size')::int) AS bytes,
                   greatest(pg_stat_get_last_vacuum_time(c.oid), pg_stat_get_last_autovacuum_time(c.oid),
                            pg_stat_get_last_analyze_time(c.oid), pg_stat_get_last_autoanalyze_time(c.oid))::date AS as_of
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            LEFT JOIN pg_class toast ON toast.oid = c.reltoastrelid
            LEFT JOIN pg_tablespace s ON s.oid = c.reltablespace
            LEFT JOIN pg_am am ON am.oid = c.relam
            LEFT JOIN pg_foreign_table f ON f.ftrelid = c.oid
            LEFT JOIN pg_foreign_server server ON server.oid = f.ftserver
            WHERE c.relnamespace = :schemas AND c.relkind IN ('r', 'p', 'f', 'v', 'm')
            ORDER BY n.nspname, c.relname""".formatted(Query.expression("c.relpartbound", "0"));

    private final CatalogContents reading;
    private final IndexReader indexes;
    private final IndexKeys keys;
    private final Map<Name, TableSize> sizes;
    private final Map<Name, List<Name>> parents = new HashMap<>();
    private final Map<Name, Table.PartitionKey> partitionKeys = new HashMap<>();

    TableReader(CatalogContents reading, IndexReader indexes, IndexKeys keys, Map<Name, TableSize> sizes) {
        this.reading = reading;
        this.indexes = indexes;
        this.keys = keys;
        this.sizes = sizes;
    }

    List<Query> queries() {
        return List.of(
                reading.memberQuery(
                        PARENTS,
                        (table, row) -> parents.computeIfAbsent(table.name(), name -> new ArrayList<>())
                                .add(reading.name(row))),
                reading.memberQuery(PARTITION_KEYS, this::partitionKey),
                reading.memberQuery(RELATIONS.replace(":pretty", String.valueOf(reading.pretty())), this::relation));
    }

    private void partitionKey(CatalogRelation table, Row row) throws SQLException {
        String strategy = switch (row.code("partstrat")) {
            case 'r' -> "RANGE";
            case 'l' -> "LIST";
            default -> "HASH";
        };
        partitionKeys.put(
                table.name(),
                new Table.PartitionKey(
                        strategy, keys.read(table, row, row.numbers("columns"), new long[0], row.text("definition"))));
    }

    private void relation(CatalogRelation relation, Row row) throws SQLException {
        if (row.flag("analyzed")) {
            sizes.put(
                    relation.name(),
                    new TableSize(
                            row.number("row_count"),
                            row.number("bytes"),
                            row.optionalText("as_of"),
                            row.flag("outgrown")));
        }
        reading.add(
                SystemCatalog.PG_CLASS.row(row.number("relation")),
                relation.id().kind() == Kind.VIEW ? view(relation, row) : table(relation, row));
    }

    private View view(CatalogRelation view, Row row) throws SQLException {
        return new View(
                view.name(),
                row.code("relkind") == 'm',
                List.of(),
                Printed.faithful(Printed.statement(row.text("query")), row.optionalText("plain_query")),
                view.attributes(),
                storage(view, row),
                row.flag("relispopulated"),
                view.columns().stream()
                        .filter(column -> !column.tuning().equals(Column.Tuning.DEFAULT))
                        .collect(toMap(Column::name, Column::tuning)));
    }

    private Table table(CatalogRelation table, Row row) throws SQLException {
        List<Name> ownParents = parents.getOrDefault(table.name(), List.of());
        Expression bound = row.optionalExpression("bound");
        String server = row.optionalText("srvname");
        return new Table(
                table.name(),
                table.columns(),
                partitionKeys.get(table.name()),
                bound == null ? null : new Table.Partition(ownParents.get(0), bound),
                bound == null ? ownParents : List.of(),
                row.optionalName("of_type"),
                storage(table, row),
                new Table.RowSecurity(row.flag("relrowsecurity"), row.flag("relforcerowsecurity")),
                server == null ? replicaIdentity(table, row) : Table.ReplicaIdentity.DEFAULT,
                server == null ? null : new Table.Foreign(server, row.options("ftoptions")));
    }

    private Storage storage(CatalogRelation relation, Row row) throws SQLException {
        Map<String, String> parameters = new TreeMap<>(row.options("reloptions").values());
        row.options("toast_options").values().forEach((name, value) -> parameters.put("toast." + name, value));
        return new Storage(
                row.flag("unlogged"),
                Options.of(parameters),
                row.optionalText("spcname"),
                row.optionalText("method"),
                indexes.clusterIndex(relation));
    }

    private Table.ReplicaIdentity replicaIdentity(CatalogRelation table, Row row) throws SQLException {
        char mode = row.code("relreplident");
        String index = indexes.replicaIndex(table);
        if (mode == 'i' && index != null) {
            return new Table.ReplicaIdentity("USING INDEX", index);
        }
        // A table whose identity index was dropped behaves as with NOTHING.
        return mode == 'd'
                ? Table.ReplicaIdentity.DEFAULT
                : new Table.ReplicaIdentity(mode == 'f' ? "FULL" : "NOTHING", null);
    }
}

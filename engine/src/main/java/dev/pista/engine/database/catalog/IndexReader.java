package dev.pista.engine.database.catalog;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.TableSize;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads indexes. Those behind a constraint are kept for {@link ConstraintReader}. */
final class IndexReader {
    /** A B-tree of plain columns is read without its definition, which is slow to print and waits for the table's lock. */
    private static final String INDEXES = """
            SELECT c.oid, c.relname, i.indrelid AS relation, am.amname, i.indisunique, i.indisvalid, i.indisclustered,
                   i.indisreplident, %s AS nulls_not_distinct, i.indkey AS columns, i.indnkeyatts, i.indclass AS classes,
                   i.indcollation AS collations, i.indoption, %s AS predicate, c.reloptions, s.spcname,
                   CASE WHEN i.indexprs IS NOT NULL OR am.amname <> 'btree' THEN coalesce(pg_get_indexdef(c.oid), '') END AS definition,
                   CASE WHEN i.indexprs IS NOT NULL AND NOT i.indisexclusion THEN ARRAY(
                       SELECT coalesce(attstattarget, -1) FROM pg_attribute WHERE attrelid = c.oid ORDER BY attnum)
                   END AS statistics,
                   parent.relnamespace AS schema, parent.relname AS name,
                   c.relkind = 'i' AS stored, greatest(c.reltuples, 0)::bigint AS row_count,
                   c.relpages::bigint * (SELECT current_setting('block_size')::int) AS bytes
            FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid JOIN pg_am am ON am.oid = c.relam
            LEFT JOIN pg_tablespace s ON s.oid = c.reltablespace
            LEFT JOIN (pg_inherits h JOIN pg_class parent ON parent.oid = h.inhparent) ON h.inhrelid = c.oid
            WHERE c.relnamespace = :schemas ORDER BY c.relname""";

    /** Only its owner and monitoring roles may see what a session builds, but anyone may see what it has locked. */
    static final String BEING_BUILT = """
            SELECT c.relnamespace AS schema, c.relname AS name
            FROM pg_stat_progress_create_index p JOIN pg_index i ON NOT i.indisvalid JOIN pg_class c ON c.oid = i.indexrelid
            WHERE p.datname = current_database() AND c.relnamespace = :schemas
              AND (p.index_relid = i.indexrelid
                   OR p.relid = i.indrelid AND p.command = 'REINDEX CONCURRENTLY'
                   OR p.relid IS NULL AND EXISTS (
                       SELECT FROM pg_locks l WHERE l.pid = p.pid AND l.relation = i.indrelid AND l.granted
                       AND l.mode = 'ShareUpdateExclusiveLock'))""";

    private final CatalogContents reading;
    private final IndexKeys keys;
    private final Map<Name, TableSize> sizes;
    private final Map<Long, Index> ofConstraints = new HashMap<>();
    private final Map<Name, String> clusterIndexes = new HashMap<>();
    private final Map<Name, String> replicaIndexes = new HashMap<>();
    private final Set<Name> beingBuilt = new HashSet<>();

    IndexReader(CatalogContents reading, IndexKeys keys, Map<Name, TableSize> sizes) {
        this.reading = reading;
        this.keys = keys;
        this.sizes = sizes;
    }

    List<Query> queries() {
        String indexes = INDEXES.formatted(
                reading.since(15, "i.indnullsnotdistinct", "false"), Query.expression("i.indpred", "i.indrelid"));
        return List.of(
                reading.memberQuery(indexes, this::index),
                reading.query(BEING_BUILT, row -> beingBuilt.add(reading.name(row))));
    }

    Index ofConstraint(long indexOid) {
        return requireNonNull(ofConstraints.get(indexOid));
    }

    @Nullable
    String clusterIndex(CatalogRelation relation) {
        return clusterIndexes.get(relation.name());
    }

    @Nullable
    String replicaIndex(CatalogRelation table) {
        return replicaIndexes.get(table.name());
    }

    Set<Name> beingBuilt() {
        return Set.copyOf(beingBuilt);
    }

    private void index(CatalogRelation table, Row row) throws SQLException {
        Name name = table.name().sibling(row.identifier("relname"));
        Name parent = row.optionalText("name") == null ? null : reading.name(row);
        Index index = new Index(
                name, table.name(), row.flag("indisunique"), shape(table, row), parent, row.flag("indisvalid"));
        Address address = SystemCatalog.PG_CLASS.row(row.number("oid"));
        if (reading.whole(address) == null) {
            reading.addMember(table, address, index);
        } else {
            ofConstraints.put(address.oid(), index);
            reading.identify(address, index.id());
        }
        if (row.flag("indisclustered")) {
            clusterIndexes.put(table.name(), name.name());
        }
        if (row.flag("indisreplident")) {
            replicaIndexes.put(table.name(), name.name());
        }
        if (row.flag("stored")) {
            sizes.put(name, new TableSize(row.number("row_count"), row.number("bytes"), null));
        }
    }

    private IndexShape shape(CatalogRelation table, Row row) throws SQLException {
        long[] columns = row.numbers("columns");
        Expression definition = row.optionalExpression("definition");
        IndexShape shape = new IndexShape(
                row.identifier("amname"),
                keys.read(table, row, columns, row.numbers("indoption"), definition == null ? null : definition.sql()),
                table.columnNames(Arrays.copyOfRange(columns, row.integer("indnkeyatts"), columns.length)),
                row.flag("nulls_not_distinct"),
                row.optionalExpression("predicate"),
                row.options("reloptions"),
                row.optionalText("spcname"));
        long[] targets = row.numbers("statistics");
        for (int key = 0; key < targets.length; key++) {
            if (targets[key] >= 0) {
                shape = shape.withStatistics(key, (int) targets[key]);
            }
        }
        return shape;
    }
}

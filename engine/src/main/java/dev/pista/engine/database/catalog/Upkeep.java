package dev.pista.engine.database.catalog;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The indexes and constraints of a database that may need attention. Reading them locks no table.
 *
 * @param invalid without those that a session is still building
 * @param unused those that no scan has used and that enforce nothing; of a partitioned one, no copy was used
 */
public record Upkeep(
        List<IndexState> invalid, List<IndexState> unused, List<Unvalidated> unvalidated, Counting counting) {
    private static final String INDEXES = """
            WITH RECURSIVE family AS (
                SELECT i.indexrelid AS root, i.indexrelid AS member FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
                WHERE NOT (c.relispartition AND i.indisvalid) AND c.relpersistence <> 't'
                  AND c.relnamespace NOT IN ('pg_catalog'::regnamespace, 'pg_toast'::regnamespace)
                UNION ALL
                SELECT f.root, h.inhrelid FROM family f JOIN pg_inherits h ON h.inhparent = f.member
            ), totals AS (
                SELECT f.root, sum(pg_stat_get_numscans(f.member)) AS scans, count(*) FILTER (WHERE c.relkind = 'i') AS parts,
                       sum(c.relpages) * current_setting('block_size')::int AS bytes
                FROM family f JOIN pg_class c ON c.oid = f.member GROUP BY f.root
            )
            SELECT i.indexrelid::regclass AS name, i.indrelid::regclass AS relation, i.indisvalid, t.bytes,
                   c.relkind = 'I' AS partitioned,
                   (SELECT min(k.conname) FROM pg_constraint k
                    WHERE k.conrelid = i.indrelid AND k.contype = 'f'
                      AND (i.indpred IS NULL OR i.indpred::text LIKE '{NULLTEST %')
                      AND k.conkey <@ (i.indkey::int2[])[0:cardinality(k.conkey) - 1]) AS foreign_key
            FROM totals t JOIN pg_index i ON i.indexrelid = t.root JOIN pg_class c ON c.oid = t.root
            WHERE NOT i.indisvalid
               OR t.scans = 0 AND t.parts > 0 AND NOT (i.indisunique OR i.indisexclusion OR i.indisclustered)
                  AND NOT EXISTS (SELECT FROM pg_depend d WHERE d.classid = 'pg_class'::regclass
                                  AND d.objid = i.indrelid AND d.deptype = 'e')
            ORDER BY i.indexrelid::regclass::text""";

    /** A copy that a partition or a child has of its parent's constraint is validated with that. */
    private static final String CONSTRAINTS = """
            SELECT k.conname, k.contype, k.conrelid::regclass AS relation, format_type(k.contypid, NULL) AS domain
            FROM pg_constraint k LEFT JOIN pg_class c ON c.oid = k.conrelid
            WHERE NOT k.convalidated AND k.conislocal AND k.conparentid = 0 AND c.relpersistence IS DISTINCT FROM 't'
              AND to_jsonb(k) -> 'conenforced' IS DISTINCT FROM 'false'
            ORDER BY k.conrelid::regclass::text, k.contypid, k.conname""";

    private static final String COUNTING = """
            SELECT current_setting('track_counts')::bool AS tracked, pg_is_in_recovery() AS standby,
                   extract(epoch FROM now() - pg_stat_get_db_stat_reset_time(d.oid))::bigint AS since_reset,
                   extract(epoch FROM now() - pg_postmaster_start_time())::bigint AS uptime
            FROM pg_database d WHERE d.datname = current_database()""";

    /**
     * An index, with all its copies on partitions.
     *
     * @param bytes as of the last vacuum or analyze
     * @param foreignKey one whose columns it starts with
     */
    public record IndexState(
            Name name,
            Name table,
            boolean partitioned,
            long bytes,
            @Nullable String foreignKey) {}

    public record Unvalidated(ObjectId id, boolean foreignKey) {}

    /**
     * How the scans were counted.
     *
     * @param sinceReset null if the statistics have never been reset
     */
    public record Counting(
            boolean tracked, boolean standby, @Nullable Duration sinceReset, Duration uptime) {}

    public static Upkeep read(Connection connection) {
        List<IndexState> invalid = new ArrayList<>();
        List<IndexState> unused = new ArrayList<>();
        List<Unvalidated> unvalidated = new ArrayList<>();
        List<Counting> counting = new ArrayList<>();
        Set<Name> beingBuilt = new HashSet<>();
        String building =
                "SELECT n.nspname, b.name FROM (" + IndexReader.BEING_BUILT.replace(":schemas", "c.relnamespace")
                        + ") b JOIN pg_namespace n ON n.oid = b.schema";
        Batch.ask(
                connection,
                "the statistics",
                List.of(
                        new Query(INDEXES, row -> (row.flag("indisvalid") ? unused : invalid).add(index(row))),
                        new Query(building, row -> beingBuilt.add(new Name(row.text("nspname"), row.text("name")))),
                        new Query(CONSTRAINTS, row -> unvalidated.add(constraint(row))),
                        new Query(COUNTING, row -> counting.add(counting(row)))));
        invalid.removeIf(index -> beingBuilt.contains(index.name()));
        return new Upkeep(invalid, unused, unvalidated, counting.get(0));
    }

    private static IndexState index(Row row) throws SQLException {
        return new IndexState(
                row.name("name"),
                row.name("relation"),
                row.flag("partitioned"),
                row.number("bytes"),
                row.optionalText("foreign_key"));
    }

    private static Unvalidated constraint(Row row) throws SQLException {
        Name table = row.optionalName("relation");
        return new Unvalidated(
                table != null
                        ? ObjectId.member(Kind.CONSTRAINT, table, row.text("conname"))
                        : ObjectId.member(Kind.DOMAIN_CONSTRAINT, row.name("domain"), row.text("conname")),
                row.code("contype") == 'f');
    }

    private static Counting counting(Row row) throws SQLException {
        return new Counting(
                row.flag("tracked"),
                row.flag("standby"),
                row.optionalText("since_reset") == null ? null : Duration.ofSeconds(row.number("since_reset")),
                Duration.ofSeconds(row.number("uptime")));
    }
}

package dev.pista.engine.database.catalog;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SequenceOptions;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How far a sequence has counted, and where its numbers go.
 *
 * @param last the latest number, or the first if none has been drawn; null if the user may not read it
 * @param holders the columns that take their values from it, and those that reference them
 */
public record SequenceUsage(
        Name name, SequenceOptions options, @Nullable Long last, List<Holder> holders) {
    /** Each read locks its sequence until the transaction ends, and the server has room for only so many locks. */
    private static final int AT_ONCE = 200;

    private static final String SEQUENCES = """
            SELECT c.oid, c.oid::regclass AS name, s.*, format_type(s.seqtypid, NULL) AS type,
                   CASE WHEN c.relpersistence = 'u' AND pg_is_in_recovery() THEN ' '
                        WHEN has_sequence_privilege(c.oid, 'SELECT') AND has_schema_privilege(c.relnamespace, 'USAGE') THEN 's'
                        WHEN has_sequence_privilege(c.oid, 'SELECT, USAGE') THEN 'u' END AS access
            FROM pg_sequence s JOIN pg_class c ON c.oid = s.seqrelid
            WHERE c.relpersistence <> 't' ORDER BY c.oid::regclass::text""";

    /** A default counts only if it passes the number on unchanged. It is printed without its table, which takes no lock. */
    private static final String HOLDERS =
            """
            WITH RECURSIVE drawn AS (
                SELECT d.refobjid AS sequence, d.classid, d.objid FROM pg_depend d JOIN pg_sequence s ON s.seqrelid = d.refobjid
                WHERE d.refclassid = 'pg_class'::regclass
            ), fed AS (
                SELECT d.objid AS sequence, a.attrelid, a.attnum
                FROM pg_depend d JOIN pg_sequence s ON s.seqrelid = d.objid
                JOIN pg_attribute a ON a.attrelid = d.refobjid AND a.attnum = d.refobjsubid
                WHERE d.classid = 'pg_class'::regclass AND d.refclassid = 'pg_class'::regclass
                  AND d.deptype IN ('a', 'i') AND NOT a.atthasdef
                UNION
                SELECT d.sequence, a.attrelid, a.attnum
                FROM drawn d JOIN pg_attrdef v ON d.classid = 'pg_attrdef'::regclass AND v.oid = d.objid
                JOIN pg_attribute a ON a.attrelid = v.adrelid AND a.attnum = v.adnum
                WHERE CASE WHEN a.attgenerated = '' THEN pg_get_expr(v.adbin, 0) ~ :plain END
                UNION
                SELECT d.sequence, a.attrelid, a.attnum
                FROM drawn d JOIN pg_type t ON d.classid = 'pg_type'::regclass AND t.oid = d.objid
                JOIN pg_attribute a ON a.atttypid = t.oid AND NOT a.atthasdef
                WHERE t.typdefault ~ :plain
            ), held AS (
                SELECT *, true AS direct FROM fed
                UNION
                SELECT h.sequence, k.conrelid, k.conkey[array_position(k.confkey, h.attnum)], false
                FROM held h JOIN pg_constraint k ON k.confrelid = h.attrelid AND h.attnum = ANY (k.confkey)
                WHERE k.conparentid = 0
            ), based AS (
                SELECT h.*, a.attname, a.attinhcount, a.atttypid AS type, a.atttypmod AS modifier
                FROM held h JOIN pg_attribute a USING (attrelid, attnum)
                UNION ALL
                SELECT b.sequence, b.attrelid, b.attnum, b.direct, b.attname, b.attinhcount, t.typbasetype, t.typtypmod
                FROM based b JOIN pg_type t ON t.oid = b.type AND t.typtype = 'd'
            )
            SELECT b.sequence, b.attrelid::regclass AS relation, b.attname, bool_or(b.direct) AS direct,
                   b.attinhcount > 0 AS inherited, format_type(b.type, b.modifier) AS type
            FROM based b JOIN pg_type t ON t.oid = b.type AND t.typtype <> 'd'
            JOIN pg_class c ON c.oid = b.attrelid AND c.relkind IN ('r', 'p')
            GROUP BY b.sequence, b.attrelid, b.attname, b.attinhcount, b.type, b.modifier
            ORDER BY b.attrelid::regclass::text, b.attname""".replace(":plain", "'^[(]*nextval[(].*::regclass[)]+(::[^)]+([(][0-9,]+[)])?)?$'");

    /**
     * A column that holds a sequence's numbers.
     *
     * @param type under all its domains
     * @param direct false if it has them only through a foreign key
     */
    public record Holder(ObjectId column, TypeRef type, boolean direct, boolean inherited) {}

    private record Listed(long oid, Name name, SequenceOptions options, char access) {}

    /** Reads the sequences that pass the test, or have a holder whose table does. No table is read or locked. */
    public static List<SequenceUsage> read(Connection connection, Predicate<Name> wanted) {
        List<Listed> all = new ArrayList<>();
        Map<Long, List<Holder>> holders = new HashMap<>();
        Batch.ask(
                connection,
                "the sequences",
                List.of(
                        new Query(SEQUENCES, row -> all.add(listed(row))),
                        new Query(
                                HOLDERS,
                                row -> holders.computeIfAbsent(row.number("sequence"), oid -> new ArrayList<>())
                                        .add(holder(row)))));
        all.removeIf(sequence -> !wanted.test(sequence.name())
                && holders.getOrDefault(sequence.oid(), List.of()).stream()
                        .noneMatch(holder -> wanted.test(holder.column().parentName())));
        Map<Long, Long> values = lastValues(
                connection,
                all.stream().filter(sequence -> sequence.access() != ' ').toList());
        return all.stream()
                .map(sequence -> new SequenceUsage(
                        sequence.name(),
                        sequence.options(),
                        values.get(sequence.oid()),
                        holders.getOrDefault(sequence.oid(), List.of())))
                .toList();
    }

    private static Listed listed(Row row) throws SQLException {
        SequenceOptions options = new SequenceOptions(
                Printed.type(row.text("type")),
                row.number("seqstart"),
                row.number("seqincrement"),
                row.number("seqmin"),
                row.number("seqmax"),
                row.number("seqcache"),
                row.flag("seqcycle"));
        return new Listed(row.number("oid"), row.name("name"), options, row.code("access"));
    }

    private static Holder holder(Row row) throws SQLException {
        return new Holder(
                ObjectId.member(Kind.COLUMN, row.name("relation"), row.text("attname")),
                Printed.type(row.text("type")),
                row.flag("direct"),
                row.flag("inherited"));
    }

    /** The sequence itself is read where that is allowed, since the function says nothing after a {@code RESTART}. */
    private static Map<Long, Long> lastValues(Connection connection, List<Listed> readable) {
        Map<Long, Long> values = new HashMap<>();
        for (int from = 0; from < readable.size(); from += AT_ONCE) {
            String sql = readable.subList(from, Math.min(readable.size(), from + AT_ONCE)).stream()
                    .map(sequence -> "SELECT " + sequence.oid() + "::oid AS oid, "
                            + (sequence.access() == 's'
                                    ? "last_value FROM " + sequence.name()
                                    : "coalesce(pg_sequence_last_value(" + sequence.oid() + "::oid), "
                                            + sequence.options().start() + ") AS last_value"))
                    .collect(joining("\nUNION ALL "));
            try {
                Batch.begin()
                        .command("SET LOCAL lock_timeout = '5s'")
                        .query(new Query(sql, row -> values.put(row.number("oid"), row.number("last_value"))))
                        .command("COMMIT")
                        .run(connection);
            } catch (SQLException e) {
                throw new PistaException("failed to read the sequences: " + ServerErrors.describe(e), e);
            }
        }
        return values;
    }
}

package dev.pista.engine.database.catalog;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.SequenceOptions;
import dev.pista.engine.schema.ViewDefault;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the relations, and reads their columns and the sequences that may belong to those. */
final class ColumnReader {
    private static final String RELATIONS = """
            SELECT c.oid, c.relnamespace AS schema, c.relname AS name, c.relkind, c.reltype
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relnamespace = :schemas AND c.relkind IN ('r', 'p', 'f', 'v', 'm', 'c')
            ORDER BY n.nspname, c.relname""";

    private static final String SEQUENCES = """
            SELECT c.oid, c.relnamespace AS schema, c.relname AS name, c.relpersistence = 'u' AS unlogged,
                   format_type(s.seqtypid, NULL) AS type, s.seqstart, s.seqincrement, s.seqmin, s.seqmax, s.seqcache, s.seqcycle,
                   d.refobjid AS relation, d.refobjsubid AS attnum, d.deptype = 'i' AS identity
            FROM pg_sequence s JOIN pg_class c ON c.oid = s.seqrelid
            LEFT JOIN pg_depend d ON d.classid = 'pg_class'::regclass AND d.objid = c.oid
                 AND d.refclassid = 'pg_class'::regclass AND d.deptype IN ('a', 'i')
            WHERE c.relnamespace = :schemas
            ORDER BY c.relnamespace::regnamespace::text COLLATE "C", c.relname""";

    /** Only a generated column's expression needs its table, which printing it would wait for. */
    private static final String EXPRESSIONS = """
            SELECT d.oid, d.adrelid AS relation, d.adnum AS attnum, %s AS expression
            FROM pg_attrdef d JOIN pg_class c ON c.oid = d.adrelid WHERE c.relnamespace = :schemas""".formatted(Query.expression(
            "d.adbin", "CASE WHEN strpos(d.adbin::text, '{VAR ') > 0 THEN d.adrelid ELSE 0 END"));

    private static final String NOT_NULLS = """
            SELECT conrelid AS relation, conkey[1] AS attnum, conname, convalidated, obj_description(oid, 'pg_constraint') AS comment
            FROM pg_constraint
            WHERE contype = 'n' AND connamespace = :schemas AND conrelid <> 0
              AND (right(rtrim(conname, '0123456789'), 9) <> '_not_null' OR NOT convalidated)""";

    private static final String COLUMNS = """
            SELECT a.attrelid AS relation, a.attnum, a.attname, a.atttypid, format_type(a.atttypid, a.atttypmod) AS type,
                   a.attcollation, a.attcollation <> t.typcollation AS collated, a.attnotnull, a.attidentity, a.attgenerated,
                   a.attislocal AND NOT c.relispartition AS local,
                   a.attstorage <> t.typstorage OR a.attcompression <> '' OR a.attstattarget >= 0
                       OR a.attoptions IS NOT NULL OR a.attfdwoptions IS NOT NULL AS tuned,
                   nullif(a.attstorage, t.typstorage) AS storage, a.attcompression, a.attstattarget, a.attoptions, a.attfdwoptions
            FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid JOIN pg_type t ON t.oid = a.atttypid
            WHERE c.relnamespace = :schemas AND c.relkind IN ('r', 'p', 'f', 'v', 'm', 'c') AND a.attnum > 0 AND NOT a.attisdropped
            ORDER BY a.attrelid, a.attnum""";

    private record Place(long relation, long column) {
        static Place of(Row row) throws SQLException {
            return new Place(row.number("relation"), row.number("attnum"));
        }

        /** Written out for speed, as in {@link ObjectId}. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Place that && relation == that.relation && column == that.column;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(relation * 31 + column);
        }
    }

    private record StoredSequence(long oid, Name name, SequenceOptions options, boolean unlogged, Place owner) {}

    private record StoredExpression(long oid, Expression expression) {}

    private record NotNull(
            String name, boolean valid, @Nullable String comment) {}

    private final CatalogContents reading;
    private final List<StoredSequence> sequences = new ArrayList<>();
    private final Map<Place, StoredSequence> identities = new HashMap<>();
    private final Map<Place, StoredExpression> expressions = new HashMap<>();
    private final Map<Place, NotNull> notNulls = new HashMap<>();
    private final Map<ObjectId, String> notNullComments = new HashMap<>();

    ColumnReader(CatalogContents reading) {
        this.reading = reading;
    }

    List<Query> queries() {
        return List.of(
                reading.query(RELATIONS, this::relation),
                reading.query(SEQUENCES, this::sequence),
                reading.query(
                        EXPRESSIONS,
                        row -> expressions.put(
                                Place.of(row), new StoredExpression(row.number("oid"), row.expression("expression")))),
                reading.query(
                        NOT_NULLS,
                        row -> notNulls.put(
                                Place.of(row),
                                new NotNull(
                                        row.text("conname"), row.flag("convalidated"), row.optionalText("comment")))),
                reading.memberQuery(COLUMNS, this::column));
    }

    /** These constraints are no objects of the model, so their comments are not found by address. */
    Map<ObjectId, String> notNullComments() {
        return notNullComments;
    }

    /** Adds the sequences, now that the columns that own them are known. */
    void finish() {
        for (StoredSequence sequence : sequences) {
            CatalogRelation table = reading.relation(sequence.owner().relation());
            ObjectId owner = table == null ? null : table.part(sequence.owner().column());
            reading.add(
                    SystemCatalog.PG_CLASS.row(sequence.oid()),
                    new Sequence(sequence.name(), sequence.options(), sequence.unlogged(), owner));
        }
    }

    private void relation(Row row) throws SQLException {
        Kind kind = switch (row.code("relkind")) {
            case 'v', 'm' -> Kind.VIEW;
            case 'c' -> Kind.TYPE;
            default -> Kind.TABLE;
        };
        long oid = row.number("oid");
        Address address =
                kind == Kind.TYPE ? SystemCatalog.PG_TYPE.row(row.number("reltype")) : SystemCatalog.PG_CLASS.row(oid);
        if (reading.whole(address) == null) {
            reading.addRelation(oid, new CatalogRelation(ObjectId.of(kind, reading.name(row))));
        }
    }

    private void sequence(Row row) throws SQLException {
        SequenceOptions options = new SequenceOptions(
                reading.type(row.text("type")),
                row.number("seqstart"),
                row.number("seqincrement"),
                row.number("seqmin"),
                row.number("seqmax"),
                row.number("seqcache"),
                row.flag("seqcycle"));
        StoredSequence sequence =
                new StoredSequence(row.number("oid"), reading.name(row), options, row.flag("unlogged"), Place.of(row));
        if (row.flag("identity")) {
            identities.put(sequence.owner(), sequence);
        } else {
            sequences.add(sequence);
        }
    }

    private void column(CatalogRelation relation, Row row) throws SQLException {
        Place place = Place.of(row);
        String name = row.identifier("attname");
        // A NOT NULL that has not been validated promises nothing yet, and SET NOT NULL is what validates it.
        NotNull constraint = notNulls.get(place);
        boolean notNull = row.flag("attnotnull") && (constraint == null || constraint.valid());
        long collation = row.number("attcollation");
        Column column = new Column(
                relation.name(),
                name,
                reading.type(row.text("type")),
                row.flag("collated") ? reading.collation(collation) : null,
                notNull,
                notNull && constraint != null ? constraint.name() : null,
                value(ObjectId.member(Kind.DEFAULT, relation.name(), name), place, row),
                row.flag("tuned") ? tuning(row) : Column.Tuning.DEFAULT,
                row.flag("local"));
        if (constraint != null && constraint.comment() != null) {
            String comment = constraint.comment();
            column.notNullId().ifPresent(id -> notNullComments.put(id, comment));
        }
        relation.addColumn(place.column(), column, row.number("atttypid"), collation);
        Expression defaultValue = column.defaultValue();
        if (relation.id().kind() == Kind.VIEW && defaultValue != null) {
            relation.addMember(new ViewDefault(relation.name(), name, defaultValue));
        }
    }

    private ColumnValue value(ObjectId id, Place place, Row row) throws SQLException {
        StoredExpression stored = expressions.get(place);
        if (stored != null) {
            reading.identify(SystemCatalog.PG_ATTRDEF.row(stored.oid()), id);
            char generated = row.code("attgenerated");
            return generated == ' '
                    ? new ColumnValue.Default(stored.expression())
                    : new ColumnValue.Generated(stored.expression(), generated == 's');
        }
        StoredSequence sequence = identities.get(place);
        if (sequence == null) {
            return ColumnValue.NONE;
        }
        reading.identify(SystemCatalog.PG_CLASS.row(sequence.oid()), ObjectId.of(Kind.SEQUENCE, sequence.name()));
        return new ColumnValue.Identity(row.code("attidentity") == 'a', sequence.name(), sequence.options());
    }

    private static Column.Tuning tuning(Row row) throws SQLException {
        char storage = row.code("storage");
        String compression = switch (row.code("attcompression")) {
            case 'p' -> "pglz";
            case 'l' -> "lz4";
            default -> null;
        };
        return new Column.Tuning(
                storage == ' ' ? null : storageMode(storage),
                compression,
                row.statisticsTarget("attstattarget"),
                row.options("attoptions"),
                row.options("attfdwoptions"));
    }

    static String storageMode(char code) {
        return switch (code) {
            case 'p' -> "PLAIN";
            case 'm' -> "MAIN";
            case 'e' -> "EXTERNAL";
            default -> "EXTENDED";
        };
    }
}

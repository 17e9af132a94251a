package dev.pista.engine.database.catalog;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.RangeType;
import dev.pista.engine.text.Quoting;
import java.sql.SQLException;
import java.util.List;

/** Reads enums, domains with their checks, composite types and ranges. */
final class TypeReader {
    private static final String TYPES = """
            SELECT t.oid, t.typnamespace AS schema, t.typname AS name, t.typtype, t.typrelid, t.typnotnull,
                   ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder) AS labels,
                   format_type(base.oid, CASE WHEN t.typtype = 'd' THEN t.typtypmod END) AS base,
                   nullif(coalesce(r.rngcollation, t.typcollation), base.typcollation) AS collation, %s AS default_value, t.typdefaultbin IS NULL AND base.typdefault IS NOT NULL AS drops_base_default,
                   CASE WHEN NOT class.opcdefault THEN class.opcname END AS class_name, class.opcnamespace AS class_schema,
                   r.rngcanonical::regproc AS canonical, r.rngsubdiff::regproc AS difference,
                   multi.typnamespace AS multirange_schema, multi.typname AS multirange_name
            FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace
            LEFT JOIN pg_range r ON r.rngtypid = t.oid
            LEFT JOIN pg_type base ON base.oid = coalesce(r.rngsubtype, t.typbasetype)
            LEFT JOIN pg_opclass class ON class.oid = r.rngsubopc
            LEFT JOIN pg_type multi ON multi.oid = r.rngmultitypid
            WHERE t.typnamespace = :schemas AND (t.typtype IN ('e', 'd', 'r') OR t.typrelid IN (SELECT oid FROM pg_class WHERE relkind = 'c'))
            ORDER BY n.nspname, t.typname""".formatted(Query.expression("t.typdefaultbin", "0"));

    private static final String CHECKS = """
            SELECT oid, contypid, conname, convalidated, %s AS expression FROM pg_constraint
            WHERE connamespace = :schemas AND contypid <> 0 AND contype = 'c' ORDER BY contypid::regtype::text COLLATE "C", conname""".formatted(Query.expression("conbin", "0"));

    private final CatalogContents reading;

    TypeReader(CatalogContents reading) {
        this.reading = reading;
    }

    List<Query> queries() {
        return List.of(reading.query(TYPES, this::type), reading.query(CHECKS, this::check));
    }

    private void type(Row row) throws SQLException {
        Address address = SystemCatalog.PG_TYPE.row(row.number("oid"));
        if (reading.whole(address) != null) {
            return;
        }
        Name name = reading.name(row);
        reading.add(
                address,
                switch (row.code("typtype")) {
                    case 'e' -> new EnumType(name, row.texts("labels"));
                    case 'd' ->
                        new Domain(
                                name,
                                reading.type(row.text("base")),
                                reading.collation(row.number("collation")),
                                row.optionalExpression("default_value"),
                                row.flag("typnotnull"),
                                row.flag("drops_base_default"));
                    case 'r' -> range(name, row);
                    default ->
                        new CompositeType(
                                name,
                                requireNonNull(reading.relation(row.number("typrelid")))
                                        .attributes());
                });
    }

    private RangeType range(Name name, Row row) throws SQLException {
        String operatorClass = row.optionalText("class_name");
        Name multirange = new Name(reading.schema(row.number("multirange_schema")), row.text("multirange_name"));
        return new RangeType(
                name,
                reading.type(row.text("base")),
                operatorClass == null ? null : new Name(reading.schema(row.number("class_schema")), operatorClass),
                reading.collation(row.number("collation")),
                row.optionalName("canonical"),
                row.optionalName("difference"),
                multirange.equals(name.sibling(multirangeName(name.name()))) ? null : multirange);
    }

    private static String multirangeName(String range) {
        String suffix = "_multirange";
        return range.contains("range")
                ? Quoting.truncate(range.replaceFirst("range", "multirange"), Quoting.MAX_NAME_BYTES)
                : Quoting.truncate(range, Quoting.MAX_NAME_BYTES - suffix.length()) + suffix;
    }

    private void check(Row row) throws SQLException {
        ObjectId domain = reading.id(new CatalogContents.Part(SystemCatalog.PG_TYPE.row(row.number("contypid")), 0));
        if (domain != null) {
            reading.add(
                    SystemCatalog.PG_CONSTRAINT.row(row.number("oid")),
                    new DomainConstraint(
                            domain.qualifiedName(),
                            row.text("conname"),
                            row.expression("expression"),
                            row.flag("convalidated")));
        }
    }
}

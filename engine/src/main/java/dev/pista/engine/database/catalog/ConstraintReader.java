package dev.pista.engine.database.catalog;

import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Deferral;
import dev.pista.engine.schema.Index;
import java.sql.SQLException;

/** Reads the constraints of tables. */
final class ConstraintReader {
    private static final String CONSTRAINTS = """
            SELECT k.oid, k.conrelid AS relation, k.conname, k.contype, k.condeferrable, k.condeferred, k.convalidated,
                   %s AS enforced, %s AS period, %s AS delete_columns, %s AS expression, %s AS plain_expression,
                   k.connoinherit, k.conindid, k.conkey,
                   CASE WHEN k.contype = 'x' THEN ARRAY(
                       SELECT o.oprname::text FROM unnest(k.conexclop) WITH ORDINALITY AS listed(oid, place)
                       JOIN pg_operator o USING (oid) ORDER BY place) END AS operators,
                   k.confrelid, nullif(k.confrelid, 0)::regclass AS target, k.confkey, k.confmatchtype, k.confupdtype, k.confdeltype,
                   CASE WHEN k.contype = 'f' THEN ARRAY(
                       SELECT (SELECT attname::text FROM pg_attribute WHERE attrelid = k.confrelid AND attnum = number)
                       FROM unnest(k.confkey) WITH ORDINALITY AS listed(number, place) ORDER BY place) END AS target_columns
            FROM pg_constraint k
            WHERE k.connamespace = :schemas AND k.conrelid <> 0
              AND (k.contype IN ('p', 'u', 'x') OR k.contype = 'c' AND k.conislocal OR k.contype = 'f' AND k.conparentid = 0)
            ORDER BY k.conname""";

    private final CatalogContents reading;
    private final IndexReader indexes;

    ConstraintReader(CatalogContents reading, IndexReader indexes) {
        this.reading = reading;
        this.indexes = indexes;
    }

    Query query() {
        String sql = CONSTRAINTS.formatted(
                reading.since(18, "k.conenforced", "true"),
                reading.since(18, "k.conperiod", "false"),
                reading.since(15, "k.confdelsetcols", "NULL"),
                Query.expression("k.conbin", "k.conrelid", reading.pretty()),
                reading.pretty()
                        ? "CASE WHEN k.conbin LIKE '%BOOLEXPR%BOOLEXPR%' THEN pg_get_expr(k.conbin, k.conrelid) END"
                        : "NULL");
        return reading.memberQuery(sql, this::constraint);
    }

    private void constraint(CatalogRelation table, Row row) throws SQLException {
        Constraint constraint = new Constraint(
                table.name(),
                row.text("conname"),
                body(table, row),
                deferral(row.flag("condeferrable"), row.flag("condeferred")),
                row.flag("convalidated"),
                row.flag("enforced"));
        reading.addMember(table, SystemCatalog.PG_CONSTRAINT.row(row.number("oid")), constraint);
    }

    static Deferral deferral(boolean deferrable, boolean deferred) {
        if (!deferrable) {
            return Deferral.NOT_DEFERRABLE;
        }
        return deferred ? Deferral.INITIALLY_DEFERRED : Deferral.INITIALLY_IMMEDIATE;
    }

    private Constraint.Body body(CatalogRelation table, Row row) throws SQLException {
        char type = row.code("contype");
        if (type == 'c') {
            return new Constraint.Check(
                    Printed.faithful(row.expression("expression"), row.optionalText("plain_expression")),
                    row.flag("connoinherit"));
        }
        if (type == 'f') {
            return foreignKey(table, row);
        }
        Index index = indexes.ofConstraint(row.number("conindid"));
        return type == 'x'
                ? new Constraint.Exclusion(index.shape(), row.texts("operators"), index.parent())
                : new Constraint.Key(type == 'p', index.shape(), row.flag("period"), index.parent());
    }

    private static Constraint.ForeignKey foreignKey(CatalogRelation table, Row row) throws SQLException {
        return new Constraint.ForeignKey(
                table.columnNames(row.numbers("conkey")),
                row.name("target"),
                row.texts("target_columns"),
                row.code("confmatchtype") == 'f',
                reaction(row.code("confupdtype")),
                reaction(row.code("confdeltype")),
                table.columnNames(row.numbers("delete_columns")),
                row.flag("period"));
    }

    private static Constraint.Reaction reaction(char code) {
        return switch (code) {
            case 'r' -> Constraint.Reaction.RESTRICT;
            case 'c' -> Constraint.Reaction.CASCADE;
            case 'n' -> Constraint.Reaction.SET_NULL;
            case 'd' -> Constraint.Reaction.SET_DEFAULT;
            default -> Constraint.Reaction.NO_ACTION;
        };
    }
}

package dev.pista.engine.workflow.preflight;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.ddl.BoundCondition;
import dev.pista.engine.text.Quoting;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The SQL that finds each kind of failing row. See {@link RowQuestion.Query} for what it returns. */
final class RowQueries {
    private static final String EACH_ROW = "SELECT 1 AS weight, %s AS sample FROM %s WHERE %s";

    private RowQueries() {}

    static String where(FutureRows rows, boolean children, String condition) {
        return where(rows, children, condition, rows.sources(condition));
    }

    /** @param offending the stored columns that a sample shows beside the key */
    static String where(FutureRows rows, boolean children, String condition, List<String> offending) {
        return EACH_ROW.formatted(rows.sample(rows.alias(), offending), rows.from(condition, children), condition);
    }

    /** {@code IS NULL} would also hold for a composite value whose fields are all null. */
    static String isNull(String value) {
        return "pg_catalog.num_nulls(" + value + ") = 1";
    }

    /** Each group of equal keys, with all its rows counted. */
    static String duplicates(FutureRows rows, IndexShape shape, UnaryOperator<Expression> adapt) {
        List<String> keys = shape.keys().stream()
                .map(key -> BoundCondition.compared(key.withExpression(adapt.apply(key.expression()))))
                .toList();
        String list = String.join(", ", keys);
        String condition = (shape.nullsNotDistinct() ? "true" : "pg_catalog.num_nulls(" + list + ") = 0")
                + (shape.predicate() == null ? "" : " AND (" + adapt.apply(shape.predicate()) + ")");
        String names = shape.keys().stream().map(key -> key.expression().sql()).collect(joining(", ", "(", ")="));
        return "SELECT count(*) AS weight, %s || ROW(%s)::text || ' in ' || count(*) || ' rows' AS sample FROM %s WHERE %s GROUP BY %s HAVING count(*) > 1"
                .formatted(literal(names), list, rows.from(list + " " + condition, false), condition, list);
    }

    /** The rows whose key has no partner. A target that the plan creates has no rows. */
    static String orphans(FutureRows rows, Constraint.ForeignKey key, @Nullable FutureRows target) {
        List<String> columns = key.columns().stream()
                .map(column -> rows.alias() + "." + quote(column))
                .toList();
        String condition = "pg_catalog.num_nulls(" + String.join(", ", columns) + ")"
                + (key.matchFull() ? " < " + columns.size() : " = 0");
        String from = rows.from(condition, false);
        if (target != null) {
            String equal = IntStream.range(0, columns.size())
                    .mapToObj(i -> "pista_target." + quote(key.targetColumns().get(i)) + " = " + columns.get(i))
                    .collect(joining(" AND "));
            condition += " AND NOT EXISTS (SELECT FROM "
                    + target.from(Quoting.quoteAll(key.targetColumns()), false, "pista_target") + " WHERE " + equal
                    + ")";
        }
        return EACH_ROW.formatted(
                rows.sample(rows.alias(), rows.sources(Quoting.quoteAll(key.columns()))), from, condition);
    }

    /** The condition that a value breaks a domain's check, which calls it {@code VALUE}. */
    static String breaks(String check, String value) {
        return "(SELECT NOT (" + check + ") FROM (SELECT " + value + " AS value) AS pista_domain)";
    }
}

package dev.pista.engine.workflow.preflight;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Table;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A table's rows as they will be at one point of a plan, written as a query on the table as it is now. The lock
 * analysis follows the same steps, but models definitions; this models values, which no definition keeps.
 */
final class FutureRows {
    /** The whole row as it is stored. */
    static final String STORED = "pista_stored";

    private final Name stored;
    private final boolean partitioned;
    private final List<String> key;
    private final Map<String, Value> values = new LinkedHashMap<>();
    private Name name;

    /** A column's value, and the stored columns that it comes from. */
    private record Value(String sql, List<String> sources) {}

    /** @param key the columns by which a user would find a row; empty if there are none */
    FutureRows(Table table, List<String> key) {
        this(table.name(), table.columns().stream().map(Column::name).toList(), table.isPartitioned(), key);
    }

    FutureRows(Name stored, List<String> columns, boolean partitioned, List<String> key) {
        this.stored = stored;
        this.partitioned = partitioned;
        this.key = key;
        name = stored;
        columns.forEach(column -> values.put(column, new Value(STORED + "." + quote(column), List.of(column))));
    }

    Name name() {
        return name;
    }

    Name stored() {
        return stored;
    }

    void rename(Name other) {
        name = other;
    }

    void renameColumn(String from, String to) {
        Value value = values.remove(from);
        if (value != null) {
            values.put(to, value);
        }
    }

    /** Gives a column the value of an expression over the columns as they stand. */
    void set(String column, String expression) {
        List<String> inputs = mentioned(expression);
        String sql = inputs.isEmpty()
                ? expression
                : "(SELECT " + expression + " FROM (SELECT " + list(inputs) + ") AS " + alias() + ")";
        values.put(column, new Value(sql, sources(expression)));
    }

    /**
     * A {@code FROM} item under the table's name. It has only the columns that the text mentions, since another may
     * need a function or type that is not there yet.
     *
     * @param children whether the rows of inheritance children count; those of partitions always do
     */
    String from(String text, boolean children) {
        return from(text, children, alias());
    }

    String from(String text, boolean children, String alias) {
        List<String> columns = mentioned(text);
        return "(SELECT " + STORED + ", " + STORED + ".ctid, " + STORED + ".tableoid"
                + (columns.isEmpty() ? "" : ", " + list(columns)) + " FROM "
                + ((children || partitioned) ? "" : "ONLY ") + stored + " AS " + STORED + ") AS " + alias;
    }

    String alias() {
        return quote(name.name());
    }

    /** Its columns that the text names. */
    List<String> mentioned(String text) {
        return Tokens.words(text).stream().filter(values::containsKey).toList();
    }

    /** The stored columns that an expression reads. A function, type or table is not the column of the same name. */
    List<String> sources(String expression) {
        return new Expression(expression)
                .columns().stream()
                        .map(values::get)
                        .filter(Objects::nonNull)
                        .flatMap(value -> value.sources().stream())
                        .distinct()
                        .toList();
    }

    /**
     * An expression for the text that stands for a failing row: its key, or else its place, and the offending columns.
     *
     * @param row the name of a row that {@link #from} gives
     * @param offending stored columns
     */
    String sample(String row, List<String> offending) {
        List<String> fields = new ArrayList<>();
        if (key.isEmpty() && partitioned) {
            fields.add(row + ".tableoid::pg_catalog.regclass AS tableoid");
        }
        if (key.isEmpty()) {
            fields.add(row + ".ctid");
        }
        Stream.concat(key.stream(), offending.stream())
                .distinct()
                .forEach(column -> fields.add("(" + row + "." + STORED + ")." + quote(column)));
        return "(SELECT pg_catalog.row_to_json(pista_shown.*)::text FROM (SELECT " + String.join(", ", fields)
                + ") AS pista_shown)";
    }

    private String list(List<String> columns) {
        return columns.stream()
                .map(column -> requireNonNull(values.get(column)).sql() + " AS " + quote(column))
                .collect(joining(", "));
    }
}

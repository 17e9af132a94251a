package dev.pista.engine.plan.rewrite;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static dev.pista.engine.text.Quoting.quoteAll;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TypeRef;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a row of the old table becomes a row of the new one, and how the two are matched.
 *
 * @param values one for each column that is neither generated nor filled by its default
 * @param label the columns that name a row in a message
 */
public record RowMapping(Table source, List<Value> values, List<KeyPart> key, List<String> label) {
    /** Matches rows by their place in the old table. The new table has these columns until the swap. */
    public static final List<KeyPart> ADDRESS = List.of(
            new KeyPart("tableoid", "pista_table", TypeRef.builtIn("oid")),
            new KeyPart("ctid", "pista_row", TypeRef.builtIn("tid")));

    /** A column of the old table, and the one of the new table that compares equal to it. */
    public record KeyPart(String source, String shadow, TypeRef type) {}

    /**
     * What a column of the new table gets.
     *
     * @param expression over a row of the old table
     * @param changes the condition, on a row called {@link ColumnClause.ChangeType#ROW}, under which the conversion
     *     would change a value; null if there is none, or the user has agreed to it
     */
    public record Value(
            Column column,
            String expression,
            Origin origin,
            @Nullable String changes) {
        public enum Origin {
            KEPT,
            CAST,
            /** By an expression that need not give the same value twice. */
            COMPUTED
        }
    }

    /** The columns of a B-tree that finds rows by plain equality; empty for any other index. */
    public static List<String> plainColumns(Index index) {
        IndexShape shape = index.shape();
        boolean plain = index.valid() && shape.method().equals("btree") && shape.namesOnlyColumns();
        return plain
                ? shape.keys().stream()
                        .map(key -> key.expression().asColumn().orElseThrow())
                        .toList()
                : List.of();
    }

    public boolean isByAddress() {
        return key.equals(ADDRESS);
    }

    /** What expressions call a row of the old table, as in {@code ALTER TABLE}. */
    String alias() {
        return quote(source.name().name());
    }

    /** The columns of the new table that {@link #select} fills. */
    String columns() {
        return Stream.concat(
                        values.stream().map(value -> quote(value.column().name())),
                        address().map(KeyPart::shadow))
                .collect(joining(", "));
    }

    /** The select list that converts a row. The assignment to a column does the last cast, and never cuts a value. */
    String select(Helpers helpers) {
        return Stream.concat(
                        values.stream().map(value -> checked(value, helpers)),
                        address().map(KeyPart::source))
                .collect(joining(", "));
    }

    private String checked(Value value, Helpers helpers) {
        if (value.changes() == null) {
            return value.expression();
        }
        String column = quote(value.column().name());
        String message = "converting " + value.column().id().label() + " to "
                + value.column().type() + " would change its value";
        return "CASE WHEN CASE WHEN (SELECT " + value.changes() + " FROM (SELECT " + column + ") AS "
                + ColumnClause.ChangeType.ROW + ") THEN " + helpers.schema() + ".refuse(" + literal(message)
                + ") ELSE true END THEN " + value.expression() + " END";
    }

    private Stream<KeyPart> address() {
        return isByAddress() ? key.stream() : Stream.empty();
    }

    /** The values as a record with the new table's types. */
    static String converted(List<Value> values) {
        return values.stream()
                .map(value -> value.origin() == Value.Origin.KEPT
                        ? value.expression()
                        : "(" + value.expression() + ")::" + value.column().type())
                .collect(joining(", ", "ROW(", ")"));
    }

    /** The same record, from the row of the new table that is called {@code pista_n}. */
    static String stored(List<Value> values) {
        return values.stream()
                .map(value -> "pista_n." + quote(value.column().name()))
                .collect(joining(", ", "ROW(", ")"));
    }

    /** The values that must come out the same whenever they are computed. */
    List<Value> repeatable() {
        return values.stream()
                .filter(value -> value.origin() != Value.Origin.COMPUTED)
                .toList();
    }

    /** Whether {@code pista_n} is the conversion of the one old row that a {@code FROM} clause gives. */
    String isInStep(String from) {
        // A cast cuts a string that an assignment would refuse, so such values must also read the same.
        List<Value> cut = values.stream()
                .filter(value -> value.origin() != Value.Origin.KEPT
                        && mayCut(value.column().type()))
                .toList();
        String old = Stream.concat(
                        Stream.of(converted(values)), cut.stream().map(value -> "(" + value.expression() + ")::text"))
                .collect(joining(", "));
        String copy = Stream.concat(
                        Stream.of(stored(values)),
                        cut.stream()
                                .map(value -> "pista_n." + quote(value.column().name()) + "::text"))
                .collect(joining(", "));
        return cut.isEmpty()
                ? "record_image_eq(" + copy + ", (SELECT " + old + " FROM " + from + "))"
                : "record_image_eq(ROW(" + copy + "), (SELECT ROW(" + old + ") FROM " + from + "))";
    }

    private static boolean mayCut(TypeRef type) {
        String name = type.name().name();
        return !type.name().schema().isEmpty()
                || (!type.modifier().isEmpty() && (name.startsWith("character") || name.startsWith("bit")));
    }

    /** A {@code FROM} item with the columns of a trigger's record. */
    String record(String variable) {
        Stream<String> columns = source.columns().stream()
                .map(column -> variable + "." + quote(column.name()) + " AS " + quote(column.name()));
        Stream<String> place = Stream.of("pista_relation AS tableoid", variable + "_place AS ctid");
        return Stream.concat(columns, place).collect(joining(", ", "(SELECT ", ") AS " + alias()));
    }

    /** Joins a text for each part of the key, which is given with the name of its column in the table of changes. */
    String eachKey(BiFunction<KeyPart, String, String> text, String separator) {
        return IntStream.range(0, key.size())
                .mapToObj(i -> text.apply(key.get(i), "pista_key" + (i + 1)))
                .collect(joining(separator));
    }

    /** An expression that names a row of the old table, such as {@code (id)=(7)}. */
    String rowName() {
        return literal("(" + quoteAll(label) + ")=") + " || ROW("
                + label.stream().map(column -> alias() + "." + quote(column)).collect(joining(", ")) + ")::text";
    }
}

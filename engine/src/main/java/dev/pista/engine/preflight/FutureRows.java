package dev.pista.engine.preflight;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.model.Column;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.Table;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A table's rows as they will be at one point of a plan, written as a query on the table as it is now. */
final class FutureRows {
    /** The whole row as it is stored, for samples. */
    static final String STORED = "pista_stored";

    private final Name stored;
    private final boolean partitioned;
    private final Map<String, String> values = new LinkedHashMap<>();
    private Name name;

    FutureRows(Table table) {
        this(table.name(), table.columns().stream().map(Column::name).toList(), table.isPartitioned());
    }

    FutureRows(Name stored, List<String> columns, boolean partitioned) {
        this.stored = stored;
        this.partitioned = partitioned;
        name = stored;
        columns.forEach(column -> values.put(column, STORED + "." + quote(column)));
    }

    Name name() {
        return name;
    }

    void rename(Name other) {
        name = other;
    }

    void renameColumn(String from, String to) {
        String value = values.remove(from);
        if (value != null) {
            values.put(to, value);
        }
    }

    /** Gives a column the value of an expression over the columns as they stand. */
    void set(String column, String expression) {
        List<String> inputs = mentioned(expression);
        values.put(
                column,
                inputs.isEmpty()
                        ? expression
                        : "(SELECT " + expression + " FROM (SELECT " + list(inputs) + ") AS " + alias() + ")");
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
        return "(SELECT " + STORED + (columns.isEmpty() ? "" : ", " + list(columns)) + " FROM "
                + ((children || partitioned) ? "" : "ONLY ") + stored + " AS " + STORED + ") AS " + alias;
    }

    String alias() {
        return quote(name.name());
    }

    /** Its columns that the text names. */
    List<String> mentioned(String text) {
        return Tokens.of(text).stream()
                .filter(Token::isName)
                .map(Token::value)
                .filter(values::containsKey)
                .distinct()
                .toList();
    }

    private String list(List<String> columns) {
        return columns.stream()
                .map(column -> values.get(column) + " AS " + quote(column))
                .collect(joining(", "));
    }
}

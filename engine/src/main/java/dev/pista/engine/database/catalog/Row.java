package dev.pista.engine.database.catalog;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Options;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The current row of a result, by column name. */
final class Row {
    private final ResultSet rows;

    Row(ResultSet rows) {
        this.rows = rows;
    }

    /** The functions that print an object answer null once it has been dropped. */
    String text(String column) throws SQLException {
        String text = rows.getString(column);
        if (text == null) {
            throw new CatalogChanged();
        }
        return text;
    }

    /** A name without its schema. Interned, as the lexer's words are, names take less memory and compare at once. */
    String identifier(String column) throws SQLException {
        return text(column).intern();
    }

    @Nullable
    String optionalText(String column) throws SQLException {
        return rows.getString(column);
    }

    /** An oid or any other whole number; 0 for null. */
    long number(String column) throws SQLException {
        return rows.getLong(column);
    }

    int integer(String column) throws SQLException {
        return rows.getInt(column);
    }

    float real(String column) throws SQLException {
        return rows.getFloat(column);
    }

    boolean flag(String column) throws SQLException {
        return rows.getBoolean(column);
    }

    /** A one-letter code; a space for none. */
    char code(String column) throws SQLException {
        String code = rows.getString(column);
        return code == null || code.isEmpty() ? ' ' : code.charAt(0);
    }

    /** A {@code text[]}; empty for null. */
    List<String> texts(String column) throws SQLException {
        java.sql.Array array = rows.getArray(column);
        return array == null ? List.of() : Arrays.asList((String[]) array.getArray());
    }

    /** A {@code text[][]} of schemas and names. */
    List<Name> names(String column) throws SQLException {
        return Arrays.stream((Object[]) rows.getArray(column).getArray())
                .map(parts -> new Name(((String[]) parts)[0], ((String[]) parts)[1]))
                .toList();
    }

    /** An array or vector of whole numbers; empty for null. */
    long[] numbers(String column) throws SQLException {
        char[] text = Objects.requireNonNullElse(rows.getString(column), "").toCharArray();
        int most = 1;
        for (char next : text) {
            most += next == ',' || next == ' ' ? 1 : 0;
        }
        long[] numbers = new long[most];
        int count = 0;
        for (int at = 0; at < text.length; at++) {
            int first = at;
            long number = 0;
            while (at < text.length && text[at] >= '0' && text[at] <= '9') {
                number = number * 10 + (text[at++] - '0');
            }
            if (at > first) {
                numbers[count++] = first > 0 && text[first - 1] == '-' ? -number : number;
            }
        }
        return count == most ? numbers : Arrays.copyOf(numbers, count);
    }

    /** A {@code text[]} of {@code name=value}. */
    Options options(String column) throws SQLException {
        List<String> items = texts(column);
        if (items.isEmpty()) {
            return Options.NONE;
        }
        Map<String, String> values = new TreeMap<>();
        for (String item : items) {
            String[] parts = item.split("=", 2);
            values.put(parts[0], parts.length > 1 ? parts[1] : "true");
        }
        return Options.of(values);
    }

    /** What {@link Query#expression} selected. */
    @Nullable
    Expression optionalExpression(String column) throws SQLException {
        return rows.getString(column) == null ? null : expression(column);
    }

    Expression expression(String column) throws SQLException {
        String sql = text(column);
        if (sql.isEmpty()) {
            throw new CatalogChanged();
        }
        return new Expression(sql.strip());
    }

    /** A {@code regproc}, {@code regclass} or the like; null for none. */
    @Nullable
    Name optionalName(String column) throws SQLException {
        String text = rows.getString(column);
        return text == null || text.equals("-") ? null : Printed.name(text);
    }

    Name name(String column) throws SQLException {
        return Printed.name(text(column));
    }

    /** A statistics target, whose default is -1 or null according to the server's version. */
    @Nullable
    Integer statisticsTarget(String column) throws SQLException {
        int target = rows.getInt(column);
        return rows.wasNull() || target < 0 ? null : target;
    }
}

package dev.pista.engine.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pista.engine.text.Quoting;
import java.util.function.Predicate;

/** The names that PostgreSQL gives to what a statement leaves unnamed. */
public final class GeneratedNames {
    private GeneratedNames() {}

    /** {@code table_columns_suffix}, with the longer of the first two parts shortened until it fits. */
    public static String of(String table, String columns, String suffix) {
        int tableBytes = table.getBytes(UTF_8).length;
        int columnBytes = columns.getBytes(UTF_8).length;
        int room = Quoting.MAX_NAME_BYTES - suffix.length() - (columns.isEmpty() ? 1 : 2);
        while (tableBytes + columnBytes > room) {
            if (tableBytes > columnBytes) {
                tableBytes--;
            } else {
                columnBytes--;
            }
        }
        String middle = columns.isEmpty() ? "" : "_" + Quoting.truncate(columns, columnBytes);
        return Quoting.truncate(table, tableBytes) + middle + "_" + suffix;
    }

    /** The same, with the first number after the suffix that makes it free. */
    public static String free(String table, String columns, String suffix, Predicate<String> taken) {
        String name = of(table, columns, suffix);
        for (int number = 1; taken.test(name); number++) {
            name = of(table, columns, suffix + number);
        }
        return name;
    }
}

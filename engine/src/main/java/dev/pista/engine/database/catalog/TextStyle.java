package dev.pista.engine.database.catalog;

import java.util.List;

/**
 * How the server prints what it has parsed.
 *
 * @param searchPath what this reaches has no schema in texts, nor as a type, an operator class, a function that an
 *     object names or the target of a foreign key. Such a snapshot is for printing, not for comparing
 * @param pretty whether views and the checks of tables lose their needless parentheses
 */
public record TextStyle(List<String> searchPath, boolean pretty) {
    /** Means the same under any search path. */
    public static final TextStyle EXACT = new TextStyle(List.of(), false);

    public TextStyle {
        searchPath = searchPath.stream()
                .filter(schema -> !schema.isEmpty() && !schema.equals("pg_catalog"))
                .toList();
    }
}

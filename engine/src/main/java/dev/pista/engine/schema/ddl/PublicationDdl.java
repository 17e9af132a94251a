package dev.pista.engine.schema.ddl;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Publication;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Publications. */
public final class PublicationDdl {
    private static final Map<String, String> DEFAULTS = Map.of(
            "publish",
            "insert, update, delete, truncate",
            "publish_via_partition_root",
            "false",
            "publish_generated_columns",
            "none");

    private PublicationDdl() {}

    static String create(Publication publication) {
        List<String> objects = new ArrayList<>();
        publication.tables().forEach(table -> objects.add((objects.isEmpty() ? "TABLE " : "") + table(table)));
        publication.schemas().forEach(schema -> objects.add(schema(schema)));
        return "CREATE " + Designations.of(publication)
                + (publication.allTables()
                        ? " FOR ALL TABLES"
                        : objects.isEmpty() ? "" : " FOR " + String.join(", ", objects))
                + Clauses.with(" ", publication.options()) + ";";
    }

    /** What follows {@code TABLE}. */
    public static String table(Publication.Published table) {
        return "ONLY " + table.table() + Clauses.names(" ", table.columns())
                + (table.filter() == null ? "" : " WHERE (" + table.filter() + ")");
    }

    public static String schema(String schema) {
        return "TABLES IN SCHEMA " + quote(schema);
    }

    /** A publication has no {@code RESET}, so an option that is left out is set to its default. */
    public static String setOptions(Options before, Options after) {
        Map<String, String> options = new TreeMap<>(after.values());
        before.values().keySet().forEach(name -> options.computeIfAbsent(name, DEFAULTS::get));
        return "SET (" + Clauses.parameters(Options.of(options)) + ")";
    }
}

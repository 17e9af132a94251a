package dev.pista.engine.database.catalog;

import dev.pista.engine.schema.Name;
import dev.pista.engine.text.Diagnostic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The helpers of an online rewrite that has not reached its swap. They are no part of a snapshot's schema.
 *
 * @param schema the private schema that holds them
 * @param table the table that is being copied; null if no trigger ties the helpers to one any more
 * @param intact whether its triggers are all enabled as they were made, so that the copy can go on
 */
public record UnfinishedRewrite(String schema, @Nullable Name table, boolean intact) {
    /** The name of each private schema is this, followed by twelve hexadecimal digits. */
    public static final String SCHEMA_PREFIX = "pista_rewrite_";

    /** Triggers fire in the order of their names, and these must see a change before other triggers build on it. */
    public static final String TRIGGER_PREFIX = "!pista_rewrite";

    static final String SCHEMA_PATTERN = "^" + SCHEMA_PREFIX + "[0-9a-f]{12}$";

    public static boolean isHelperSchema(String name) {
        return name.startsWith(SCHEMA_PREFIX) && name.matches(SCHEMA_PATTERN);
    }

    /** The SQL with the digits left out of each private schema's name, since they differ from one target to the next. */
    public static String withoutDigits(String sql) {
        return sql.contains(SCHEMA_PREFIX) ? sql.replaceAll("(?<=" + SCHEMA_PREFIX + ")[0-9a-f]{12}", "") : sql;
    }

    /** Such as {@code the online rewrite of public.orders is unfinished}. */
    public String message() {
        return "the online rewrite " + (table == null ? "in schema " + schema : "of " + table) + " is unfinished";
    }

    public Diagnostic warning() {
        return Diagnostic.warning(message() + "; its helpers are left out", null);
    }

    /** Asked only of a database that has such schemas. */
    static Query query(List<UnfinishedRewrite> found) {
        String sql = """
                SELECT n.nspname, min(home.nspname::text) AS schema, min(root.relname::text) AS name,
                       coalesce(bool_and(t.tgenabled = 'A') AND count(t.oid) = 2 * count(DISTINCT t.tgrelid), false) AS intact
                FROM pg_namespace n
                LEFT JOIN (pg_proc p JOIN pg_trigger t ON t.tgfoid = p.oid
                           JOIN pg_class root ON root.oid = coalesce(pg_partition_root(t.tgrelid), t.tgrelid)
                           JOIN pg_namespace home ON home.oid = root.relnamespace) ON p.pronamespace = n.oid
                WHERE n.nspname ~ '%s' GROUP BY n.nspname ORDER BY n.nspname""";
        return new Query(sql.formatted(SCHEMA_PATTERN), row -> {
            String table = row.optionalText("name");
            found.add(new UnfinishedRewrite(
                    row.text("nspname"),
                    table == null ? null : new Name(row.text("schema"), table),
                    row.flag("intact")));
        });
    }
}

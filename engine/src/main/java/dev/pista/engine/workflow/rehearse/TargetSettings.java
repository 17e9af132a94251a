package dev.pista.engine.workflow.rehearse;

import static dev.pista.engine.text.Quoting.literal;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.Rows;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.database.connect.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The settings of the target's session that decide what a statement means, carried over to a scratch database. */
final class TargetSettings {
    /** The one setting that the text of the copied schema depends on. The others are for the plan alone. */
    private static final String MONEY = "lc_monetary";

    private static final List<String> NAMES = List.of(
            "DateStyle",
            "TimeZone",
            "timezone_abbreviations",
            "IntervalStyle",
            "extra_float_digits",
            "bytea_output",
            MONEY,
            "array_nulls",
            "backslash_quote",
            "transform_null_equals",
            "xmloption",
            "xmlbinary",
            "default_text_search_config",
            "default_table_access_method",
            "default_tablespace",
            "default_toast_compression");

    private final Map<String, String> wanted;

    TargetSettings(Connection target) throws SQLException {
        wanted = read(target);
    }

    /** Readies the connection for the text of the target's schema. */
    void prepareForCopy(Connection scratch) throws SQLException {
        try {
            set(scratch, MONEY);
        } catch (SQLException noSuchLocale) {
            // The warning comes when all the settings are tried.
        }
        Connections.execute(scratch, "SET array_nulls = on; SET xmloption = content");
    }

    /**
     * The scratch database with the settings in its login, where they hold for every connection and outlast a
     * {@code RESET ALL}. The schema must have been copied, since a setting can name one of its objects.
     *
     * @param connection is used to try them
     */
    Target imitate(Target scratch, Connection connection, Consumer<String> warnings) throws SQLException {
        Connections.execute(connection, "RESET array_nulls; RESET xmloption; RESET " + MONEY);
        Map<String, String> present = read(connection);
        Target result = scratch;
        for (String name : NAMES) {
            String value = wanted.getOrDefault(name, "");
            if (!value.equals(present.get(name))) {
                try {
                    set(connection, name);
                    result = with(result, name, value);
                } catch (SQLException refused) {
                    warnings.accept("the scratch database cannot take the target's " + name + " = " + literal(value)
                            + ", so statements that depend on it may behave differently: "
                            + ServerErrors.describe(refused));
                }
            }
        }
        return result;
    }

    private void set(Connection connection, String name) throws SQLException {
        Connections.execute(
                connection,
                "SELECT pg_catalog.set_config(" + literal(name) + ", " + literal(wanted.getOrDefault(name, ""))
                        + ", false)");
    }

    private static Target with(Target target, String name, String value) {
        return switch (name) {
            case "DateStyle" -> target.with(Keyword.DATESTYLE, value);
            case "TimeZone" -> target.with(Keyword.TIMEZONE, value);
            default ->
                target.with(
                        Keyword.OPTIONS,
                        target.value(Keyword.OPTIONS).orElse("") + " -c " + name + "="
                                + value.replaceAll("[\\s\\\\]", "\\\\$0"));
        };
    }

    private static Map<String, String> read(Connection connection) throws SQLException {
        String sql = NAMES.stream()
                .map(name -> "(" + literal(name) + ", pg_catalog.current_setting(" + literal(name) + "))")
                .collect(joining(", ", "VALUES ", ""));
        Map<String, String> values = new LinkedHashMap<>();
        Rows.of(connection, sql).forEach(row -> values.put(row.get(0), row.get(1)));
        return values;
    }
}

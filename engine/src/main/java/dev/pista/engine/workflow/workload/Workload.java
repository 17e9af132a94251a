package dev.pista.engine.workflow.workload;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Rows;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The queries that {@code pg_stat_statements} has recorded for one database, the most called first.
 *
 * @param hidden how many more there are whose text the user may not see
 * @param obstacle why some or all of the queries could not be read, if so
 */
public record Workload(
        List<Query> queries, int hidden, @Nullable String obstacle) {
    private static final String HIDDEN_TEXT = "<insufficient privilege>";
    private static final String NOT_LOADED = "55000";
    private static final String NO_PRIVILEGE = "42501";

    private static final String EXTENSION = """
            SELECT extnamespace::pg_catalog.regnamespace FROM pg_catalog.pg_extension WHERE extname = 'pg_stat_statements'""";

    /** A query's search path is not recorded, so it gets the one that its role logs in with. */
    private static final String QUERIES = """
            SELECT s.query, s.calls, coalesce(r.rolname, ''), coalesce((
                       SELECT pg_catalog.substr(setting, 13) FROM pg_catalog.pg_db_role_setting c, pg_catalog.unnest(c.setconfig) setting
                       WHERE c.setrole IN (0, s.userid) AND c.setdatabase IN (0, s.dbid) AND setting ~ '^search_path='
                       ORDER BY c.setrole DESC, c.setdatabase DESC LIMIT 1),
                   (SELECT reset_val FROM pg_catalog.pg_settings WHERE name = 'search_path' AND source = 'configuration file'),
                   '"$user", public')
            FROM %s.pg_stat_statements s LEFT JOIN pg_catalog.pg_roles r ON r.oid = s.userid
            WHERE s.dbid = (SELECT oid FROM pg_catalog.pg_database WHERE datname = pg_catalog.current_database())""";

    /** The text is empty if the server has discarded it. */
    public record Query(String text, long calls, List<String> searchPath) {}

    public static Workload read(Connection target) throws SQLException {
        String schema = Connections.value(target, EXTENSION);
        if (schema.isEmpty()) {
            return unreadable("the target database lacks the extension pg_stat_statements; add it to"
                    + " shared_preload_libraries, and run CREATE EXTENSION pg_stat_statements there");
        }
        try {
            return of(Rows.of(target, QUERIES.formatted(schema)));
        } catch (SQLException e) {
            if (ServerErrors.is(e, NOT_LOADED)) {
                return unreadable(
                        "the extension pg_stat_statements records nothing until it is in shared_preload_libraries");
            } else if (ServerErrors.is(e, NO_PRIVILEGE)) {
                return unreadable("reading pg_stat_statements needs the SELECT privilege on it, and USAGE on schema "
                        + schema + ": " + ServerErrors.describe(e));
            }
            throw e;
        }
    }

    private static Workload of(List<List<String>> rows) {
        Map<Query, Long> calls = new HashMap<>();
        int hidden = 0;
        for (List<String> row : rows) {
            if (row.get(0).equals(HIDDEN_TEXT)) {
                hidden++;
                continue;
            }
            List<String> path =
                    Tokens.of(row.get(3).replace("\"$user\"", "$user").replace("$user", quote(row.get(2)))).stream()
                            .filter(Token::isName)
                            .map(Token::value)
                            .filter(name -> !name.isEmpty())
                            .toList();
            calls.merge(new Query(row.get(0), 0, path), Long.parseLong(row.get(1)), Long::sum);
        }
        return new Workload(
                calls.entrySet().stream()
                        .map(entry -> new Query(
                                entry.getKey().text(),
                                entry.getValue(),
                                entry.getKey().searchPath()))
                        .sorted(Comparator.comparingLong(Query::calls)
                                .reversed()
                                .thenComparing(Query::text))
                        .toList(),
                hidden,
                hidden == 0
                        ? null
                        : "pg_stat_statements hides the queries of other roles; seeing them needs the privileges of pg_read_all_stats");
    }

    private static Workload unreadable(String obstacle) {
        return new Workload(List.of(), 0, obstacle);
    }
}

package dev.pista.engine.database.catalog;

import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.StringJoiner;

/** Statements that go to the server together, in one round trip. */
final class Batch {
    /** Settings that a role or database may have changed, and that would change what is printed or slow it down. */
    private static final String SETTINGS = """
            SET LOCAL search_path = ''; SET LOCAL quote_all_identifiers = off; SET LOCAL IntervalStyle = postgres;
            SET LOCAL standard_conforming_strings = on; SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex;
            SET LOCAL DateStyle = ISO;
            SET LOCAL jit = off; SET LOCAL max_parallel_workers_per_gather = 0; SET LOCAL cursor_tuple_fraction = 1""";

    private final StringJoiner sql = new StringJoiner(";\n");
    private final Deque<Query.Handler> handlers = new ArrayDeque<>();

    /** A batch that opens a read-only transaction, in which all queries see the same rows. */
    static Batch begin() {
        return new Batch()
                .command("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
                .command(SETTINGS);
    }

    /** Runs queries in a transaction of their own. */
    static void ask(Connection connection, String subject, List<Query> queries) {
        try {
            begin().queries(queries, List.of()).command("COMMIT").run(connection);
        } catch (SQLException e) {
            throw new PistaException("failed to read " + subject + ": " + ServerErrors.describe(e), e);
        }
    }

    Batch command(String command) {
        sql.add(command);
        return this;
    }

    Batch query(Query query) {
        handlers.add(query.handler());
        return command(query.sql());
    }

    /**
     * Adds queries that print names under a search path. They are opened as cursors before it is set, so that nobody's
     * function or operator can take the place of a built-in one that they call.
     */
    Batch queries(List<Query> queries, List<String> searchPath) {
        if (searchPath.isEmpty()) {
            queries.forEach(this::query);
            return this;
        }
        for (int i = 0; i < queries.size(); i++) {
            command("DECLARE pista_" + i + " NO SCROLL CURSOR FOR "
                    + queries.get(i).sql());
        }
        command("SET LOCAL search_path = " + Quoting.quoteAll(searchPath));
        for (int i = 0; i < queries.size(); i++) {
            query(new Query("FETCH ALL FROM pista_" + i, queries.get(i).handler()));
        }
        return this;
    }

    /** Hands out the rows in the order of the queries. A failure leaves no transaction open. */
    void run(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            boolean hasRows = statement.execute(sql.toString());
            for (Query.Handler handler : handlers) {
                while (!hasRows) {
                    hasRows = statement.getMoreResults();
                }
                ResultSet rows = statement.getResultSet();
                Row row = new Row(rows);
                while (rows.next()) {
                    handler.accept(row);
                }
                hasRows = statement.getMoreResults();
            }
        } catch (SQLException e) {
            rollBack(connection, e);
            throw e;
        }
    }

    private static void rollBack(Connection connection, SQLException cause) {
        try (Statement statement = connection.createStatement()) {
            statement.execute("ROLLBACK");
        } catch (SQLException e) {
            cause.addSuppressed(e);
        }
    }
}

package dev.pista.engine.database.catalog;

import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Statements that go to the server together, in one round trip. */
final class Batch {
    /** Settings that a role or database may have changed, and that would change what is printed or slow it down. */
    private static final String SETTINGS = """
            SET LOCAL search_path = ''; SET LOCAL quote_all_identifiers = off; SET LOCAL IntervalStyle = postgres;
            SET LOCAL standard_conforming_strings = on; SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex;
            SET LOCAL DateStyle = ISO;
            SET LOCAL work_mem = '32MB'; SET LOCAL jit = off; SET LOCAL max_parallel_workers_per_gather = 0; SET LOCAL cursor_tuple_fraction = 1""";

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
            deliver(statement, send(statement));
        } catch (SQLException e) {
            rollBack(connection, e);
            throw e;
        }
    }

    /**
     * Runs batches in turn, and hands out the rows of one while the server works on the next. That costs a round trip
     * for each, and pays where the catalog is large.
     */
    static void runOverlapping(Connection connection, List<Batch> batches) throws SQLException {
        ExecutorService sender = Executors.newSingleThreadExecutor();
        CompletableFuture<@Nullable Statement> last = CompletableFuture.completedFuture(null);
        List<CompletableFuture<Statement>> sent = new ArrayList<>();
        for (Batch batch : batches) {
            sent.add(last.thenApplyAsync(earlier -> batch.sendOn(connection), sender));
            last = sent.get(sent.size() - 1);
        }
        try {
            for (int i = 0; i < batches.size(); i++) {
                try (Statement statement = sent.get(i).join()) {
                    batches.get(i).deliver(statement, statement.getResultSet() != null);
                }
            }
        } catch (CompletionException failure) {
            if (failure.getCause() instanceof SQLException cause) {
                throw cause;
            }
            throw failure;
        } finally {
            // Whatever a handler has thrown, the connection is the caller's again only once the transaction has ended.
            last.exceptionally(reported -> null).join();
            sender.shutdown();
        }
    }

    private Statement sendOn(Connection connection) {
        try {
            Statement statement = connection.createStatement();
            send(statement);
            return statement;
        } catch (SQLException e) {
            rollBack(connection, e);
            throw new CompletionException(e);
        }
    }

    private boolean send(Statement statement) throws SQLException {
        statement.setEscapeProcessing(false);
        return statement.execute(sql.toString());
    }

    private void deliver(Statement statement, boolean startsWithRows) throws SQLException {
        boolean hasRows = startsWithRows;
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
    }

    private static void rollBack(Connection connection, SQLException cause) {
        try (Statement statement = connection.createStatement()) {
            statement.execute("ROLLBACK");
        } catch (SQLException e) {
            cause.addSuppressed(e);
        }
    }
}

package dev.pista.engine.diff.spelling;

import static dev.pista.engine.text.Quoting.literal;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Gathers probes, runs them together in one round trip, and keeps their results. */
final class Probes {
    private static final int MAX_KEPT = 200_000;
    private static final String LOCK_NOT_AVAILABLE = "55P03";

    /** These keep a plan close to its query, and quick to make, and print unequal constants unequally. */
    private static final String SETTINGS = """
            SET LOCAL transaction_read_only = on;
            SET LOCAL jit = off;
            SET LOCAL max_parallel_workers_per_gather = 0;
            SET LOCAL join_collapse_limit = 1;
            SET LOCAL from_collapse_limit = 1;
            SET LOCAL constraint_exclusion = off;
            SET LOCAL enable_partition_pruning = off;
            SET LOCAL enable_indexscan = off;
            SET LOCAL enable_indexonlyscan = off;
            SET LOCAL enable_bitmapscan = off;
            SET LOCAL client_min_messages = error;
            SET LOCAL DateStyle = ISO;
            SET LOCAL extra_float_digits = 3;
            """;

    /** The probes arrive as data. A cursor takes only a single query, and a failure ends only its own probe. */
    private static final String BATCH = """
            SELECT pg_catalog.set_config('pista.probes', ?::text[]::text, true) IS NULL,
                   pg_catalog.set_config('pista.paths', ?::text[]::text, true) IS NULL;
            DO $$
            DECLARE
                probes text[] := pg_catalog.current_setting('pista.probes');
                paths text[] := pg_catalog.current_setting('pista.paths');
                results text[] := '{}';
                states text[] := '{}';
                hints text[] := '{}';
                lines text[];
                line text;
            BEGIN
                FOR i IN 1 .. pg_catalog.cardinality(probes) LOOP
                    IF paths[i] IS DISTINCT FROM paths[i - 1] THEN
                        PERFORM pg_catalog.set_config('search_path', paths[i], true);
                    END IF;
                    BEGIN
                        lines := '{}';
                        FOR line IN EXECUTE probes[i] LOOP
                            lines := pg_catalog.array_append(lines, line);
                        END LOOP;
                        results[i] := pg_catalog.array_to_string(lines, E'\\n');
                        states[i] := '';
                        hints[i] := '';
                    EXCEPTION
                        WHEN %s deadlock_detected OR transaction_rollback OR insufficient_resources THEN
                            RAISE;
                        WHEN OTHERS THEN
                            GET STACKED DIAGNOSTICS line = PG_EXCEPTION_HINT;
                            results[i] := SQLERRM;
                            states[i] := SQLSTATE;
                            hints[i] := line;
                    END;
                END LOOP;
                PERFORM pg_catalog.set_config('pista.results', ARRAY[results, states, hints]::text, true);
            END $$;
            SELECT pg_catalog.unnest(r[1:1]), pg_catalog.unnest(r[2:2]), pg_catalog.unnest(r[3:3])
            FROM CAST(pg_catalog.current_setting('pista.results') AS text[]) AS r;
            """;

    private final Connection connection;
    private final OnLock onLock;
    private final Map<Probe, Probe.Result> results = new HashMap<>();
    private final Set<Probe> wanted = new LinkedHashSet<>();

    /** What becomes of a probe that needs a table which another session has locked. */
    enum OnLock {
        /** It waits as long as the session does, and then fails the whole batch. */
        WAIT,
        /** It alone fails, almost at once. */
        GIVE_UP
    }

    Probes(Connection connection, OnLock onLock) {
        this.connection = connection;
        this.onLock = onLock;
    }

    /** The result if it is known; otherwise the probe joins the next batch. */
    Probe.Result ask(Probe probe) {
        Probe.Result result = results.get(probe);
        if (result == null) {
            wanted.add(probe);
        }
        return result == null ? Probe.Result.PENDING : result;
    }

    /** The result, at the price of a round trip if it is not known. */
    Probe.Result askNow(Probe probe) {
        if (ask(probe).isPending()) {
            runWanted();
        }
        return ask(probe);
    }

    void forget() {
        results.clear();
    }

    /** A long editing session leaves a result behind for each state of the text. */
    void trim() {
        if (results.size() > MAX_KEPT) {
            forget();
        }
    }

    void runWanted() {
        List<Probe> batch = List.copyOf(wanted);
        wanted.clear();
        try {
            if (!batch.isEmpty() && !runTogether(batch)) {
                for (Probe probe : batch) {
                    results.put(probe, runAlone(probe));
                }
            }
        } catch (SQLException e) {
            throw new PistaException(
                    LOCK_NOT_AVAILABLE.equals(e.getSQLState())
                            ? "failed to compare expressions: timed out waiting for a table that another session has locked"
                            : "failed to compare expressions: " + ServerErrors.describe(e),
                    e);
        }
    }

    /** False where PL/pgSQL may not be used, or some text does not fit the server's encoding. */
    private boolean runTogether(List<Probe> batch) throws SQLException {
        String sql = begin() + BATCH.formatted(onLock == OnLock.WAIT ? "lock_not_available OR" : "") + end();
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setObject(1, batch.stream().map(Probe::sql).toArray(String[]::new));
            statement.setObject(2, batch.stream().map(Probes::path).toArray(String[]::new));
            List<Probe.Result> rows = lastRows(statement, statement.execute(), true);
            for (int i = 0; i < batch.size(); i++) {
                results.put(batch.get(i), rows.get(i));
            }
            return true;
        } catch (SQLException e) {
            recover(e);
            return false;
        }
    }

    private Probe.Result runAlone(Probe probe) throws SQLException {
        String path = "SELECT pg_catalog.set_config('search_path', " + literal(path(probe)) + ", true);";
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            List<Probe.Result> rows =
                    lastRows(statement, statement.execute(begin() + path + probe.sql() + ";" + end()), false);
            return Probe.Result.done(rows.stream().map(Probe.Result::text).collect(joining("\n")));
        } catch (SQLException e) {
            recover(e);
            return new Probe.Result(Probe.Status.FAILED, ServerErrors.message(e), requireNonNull(e.getSQLState()), "");
        }
    }

    private static List<Probe.Result> lastRows(Statement statement, boolean firstHasRows, boolean batch)
            throws SQLException {
        List<Probe.Result> last = new ArrayList<>();
        for (boolean hasRows = firstHasRows;
                hasRows || statement.getUpdateCount() >= 0;
                hasRows = statement.getMoreResults()) {
            if (hasRows) {
                last.clear();
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    last.add(batch && rows.getMetaData().getColumnCount() == 3 ? ofBatch(rows) : alone(rows));
                }
            }
        }
        return last;
    }

    private static Probe.Result ofBatch(ResultSet row) throws SQLException {
        String state = row.getString(2);
        return new Probe.Result(
                state.isEmpty() ? Probe.Status.DONE : Probe.Status.FAILED, row.getString(1), state, row.getString(3));
    }

    private static Probe.Result alone(ResultSet row) throws SQLException {
        return Probe.Result.done(Objects.requireNonNullElse(row.getString(1), ""));
    }

    /** Ends the failed transaction. It rethrows what is no fault of the text: a lost connection, a cancel, a lock. */
    private void recover(SQLException failure) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(end());
        } catch (SQLException e) {
            failure.addSuppressed(e);
            throw failure;
        }
        String state = Objects.requireNonNullElse(failure.getSQLState(), "08");
        if ((state.equals(LOCK_NOT_AVAILABLE) && onLock == OnLock.WAIT)
                || Stream.of("08", "40", "53", "57").anyMatch(state::startsWith)) {
            throw failure;
        }
    }

    private String begin() throws SQLException {
        return (connection.getAutoCommit() ? "BEGIN;" : "SAVEPOINT pista_probes;")
                + SETTINGS
                + (onLock == OnLock.GIVE_UP ? "SET LOCAL lock_timeout = '100ms';" : "");
    }

    private String end() throws SQLException {
        return connection.getAutoCommit() ? "ROLLBACK" : "ROLLBACK TO pista_probes; RELEASE pista_probes";
    }

    private static String path(Probe probe) {
        return Quoting.quoteAll(probe.searchPath());
    }
}

package dev.pista.engine.workflow.preflight;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Rows;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.Durations;
import dev.pista.engine.text.Quoting;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Answers {@link RowQuestion}s, each in a read-only transaction of its own and under the timeout. */
final class RowCounter {
    private static final int SAMPLE_ROWS = 5;
    private static final int SAMPLE_LENGTH = 200;

    /** Tries each value, as the step would. A block cannot return anything, so it leaves its findings in settings. */
    private static final String TRY_EACH = """
            DECLARE %8$s record; pista_value %1$s; pista_count int8 := 0; pista_sample text[] := '{}';
            BEGIN
              FOR %8$s IN SELECT * FROM %2$s LOOP
                BEGIN
                  SELECT %3$s INTO pista_value FROM (SELECT %7$s) AS %4$s;
                EXCEPTION WHEN data_exception OR integrity_constraint_violation THEN
                  pista_count := pista_count + 1;
                  IF pista_count <= %5$s THEN
                    pista_sample := pista_sample || %6$s;
                  END IF;
                END;
              END LOOP;
              PERFORM set_config('pista.count', pista_count::text, true), set_config('pista.sample', pista_sample::text, true);
            END""";

    private final Connection connection;
    private final Duration timeout;
    private final Cancellation cancellation;

    private record Found(long count, List<String> sample) {}

    private interface Search {
        Found run() throws SQLException;
    }

    RowCounter(Connection connection, Duration timeout, Cancellation cancellation) {
        this.connection = connection;
        this.timeout = timeout;
        this.cancellation = cancellation;
    }

    List<PreflightReport.RowCheck> run(List<RowQuestion> questions) throws SQLException {
        List<PreflightReport.RowCheck> checks = new ArrayList<>();
        for (RowQuestion question : questions) {
            cancellation.throwIfRequested();
            checks.add(answer(question));
        }
        return checks;
    }

    private PreflightReport.RowCheck answer(RowQuestion question) throws SQLException {
        RowQuestion.Subject subject = question.subject();
        Found found = new Found(0, List.of());
        String unchecked = null;
        try {
            if (question instanceof RowQuestion.Query query) {
                found = inTransaction(subject, () -> count(query.sql()));
            } else if (question instanceof RowQuestion.Conversion conversion) {
                found = convert(conversion);
            } else {
                unchecked = "such rows are not searched for";
            }
        } catch (SQLException e) {
            cancellation.throwIfRequested();
            if (connection.isClosed()) {
                throw e;
            }
            unchecked = ServerErrors.is(e, ServerErrors.QUERY_CANCELED)
                    ? "not finished within " + Durations.format(timeout)
                    : ServerErrors.describe(e);
        }
        return new PreflightReport.RowCheck(
                subject.step(), subject.table(), subject.problem(), found.count(), found.sample(), unchecked);
    }

    private Found count(String sql) throws SQLException {
        return read(
                "SELECT coalesce(sum(weight), 0) FROM (" + sql + ") AS failing",
                "SELECT sample FROM (" + sql + ") AS failing");
    }

    /** Casting all values at once is much faster than trying each, and is enough where none fails. */
    private Found convert(RowQuestion.Conversion conversion) throws SQLException {
        TypeRef type = conversion.type();
        // An explicit cast cuts a string that is too long, be it in an array or under a domain, where the step would
        // fail.
        boolean castCuts = type.array()
                || !type.name().schema().isEmpty()
                || type.name().name().startsWith("bit");
        try {
            if (!castCuts) {
                String all = "SELECT 0 * count(CAST((" + conversion.value() + ") AS " + type + ")) FROM "
                        + conversion.rows();
                return inTransaction(conversion.subject(), () -> read(all, ""));
            }
        } catch (SQLException e) {
            if (!Objects.toString(e.getSQLState(), "").startsWith("22")) {
                throw e;
            }
        }
        return inTransaction(conversion.subject(), () -> tryEach(conversion));
    }

    private Found tryEach(RowQuestion.Conversion conversion) throws SQLException {
        String block = TRY_EACH.formatted(
                conversion.type(),
                conversion.rows(),
                conversion.value(),
                quote(conversion.subject().table().name()),
                SAMPLE_ROWS,
                conversion.sample(),
                conversion.columns().stream()
                        .map(column -> RowQuestion.Conversion.ROW + "." + quote(column))
                        .collect(joining(", ")),
                RowQuestion.Conversion.ROW);
        Connections.execute(connection, "DO " + literal(block));
        return read(
                "SELECT current_setting('pista.count')",
                "SELECT unnest(current_setting('pista.sample')::text[]) AS sample");
    }

    private Found read(String countSql, String sampleSql) throws SQLException {
        long count = Long.parseLong(Rows.of(connection, countSql).get(0).get(0));
        if (count == 0) {
            return new Found(0, List.of());
        }
        String sql =
                "SELECT left(sample, " + SAMPLE_LENGTH + ") FROM (" + sampleSql + ") AS samples LIMIT " + SAMPLE_ROWS;
        return new Found(
                count, Rows.of(connection, sql).stream().map(row -> row.get(0)).toList());
    }

    /** With row security off, a policy that would hide rows is an error rather than a count that is too low. */
    private Found inTransaction(RowQuestion.Subject subject, Search search) throws SQLException {
        try {
            Connections.execute(
                    connection,
                    "BEGIN READ ONLY; SET LOCAL row_security = off; SET LOCAL statement_timeout = "
                            + Math.min(
                                    Integer.MAX_VALUE,
                                    timeout.plusNanos(999_999).toMillis())
                            + "; SELECT pg_catalog.set_config('search_path', "
                            + literal(Quoting.quoteAll(subject.searchPath())) + ", true)");
            return search.run();
        } finally {
            if (!connection.isClosed()) {
                Connections.execute(connection, "ROLLBACK");
            }
        }
    }
}

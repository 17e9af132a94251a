package dev.pista.engine.workflow.workload;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.workflow.rehearse.Rehearsal;
import dev.pista.engine.workflow.rehearse.Rehearser;
import java.sql.Connection;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WorkloadTest {
    private static final String BEFORE = """
            CREATE TABLE teams (id int PRIMARY KEY, name text, founded timestamptz);
            CREATE TABLE players (id int PRIMARY KEY, shirt int, code int, tags jsonb);
            CREATE VIEW shown AS SELECT id FROM teams;
            """;
    private static final String EXTENSION = "CREATE SCHEMA stats; CREATE EXTENSION pg_stat_statements SCHEMA stats;";
    private static final String AFTER = """
            CREATE TABLE teams (id bigint PRIMARY KEY, name text, founded timestamptz);
            CREATE TABLE players (
                id int PRIMARY KEY,
                -- pista:renamed-from shirt
                number int,
                code text,
                tags jsonb
            );
            CREATE VIEW shown AS SELECT id FROM teams;
            """;

    private static Rehearsal rehearse(Target target, String schema) {
        return new Rehearser(target, TestPostgres.target(), true)
                .rehearse(Plans.parse(schema), Plans.options(), new Cancellation(), progress -> {});
    }

    private static void record(TestDatabase database, String... queries) {
        Connection session = database.session("SET pg_stat_statements.track = top");
        Stream.of(queries).forEach(query -> TestDatabase.execute(session, query));
    }

    @Test
    void namesWhatBreaksOnItsStepAndCountsWhatItCannotCheck() {
        try (TestDatabase database = TestPostgres.create(BEFORE + EXTENSION)) {
            record(
                    database,
                    "SELECT max(shirt) FROM players WHERE id = 7",
                    "SELECT max(shirt) FROM players WHERE id = 8",
                    "SELECT id FROM players WHERE code = 7 AND tags ? 'captain'",
                    "PREPARE mine (int) AS DELETE FROM players WHERE shirt = $1",
                    "EXECUTE mine (1)",
                    "SELECT * FROM shown",
                    "UPDATE teams SET name = 'harmless' WHERE id = 1",
                    "SELECT name FROM teams WHERE founded > now() - interval '1 day' AND founded < date '2030-01-01'",
                    "SELECT date_trunc('day', founded), extract(year FROM min(founded)), sum(1) FROM teams GROUP BY date_trunc('day', founded)",
                    "SELECT json_build_object('n', name), 1 + 2, founded AT TIME ZONE 'UTC' FROM teams, generate_series(1, 3)",
                    "CREATE TEMP TABLE scratch (a int)",
                    "SELECT a FROM scratch");
            Rehearsal rehearsal = rehearse(database.target(), AFTER);
            WorkloadReport report = requireNonNull(rehearsal.workload());

            assertThat(report.affected())
                    .extracting(
                            query -> query.query().calls(),
                            query -> query.message().replaceAll(" \\(SQLSTATE.*", ""),
                            query -> rehearsal
                                    .plan()
                                    .steps()
                                    .get(requireNonNull(query.step()))
                                    .sql()
                                    .replaceAll("(?s).*(RENAME|TYPE text|CREATE).*", "$1"))
                    .containsExactlyInAnyOrder(
                            tuple(2L, "ERROR: column \"shirt\" does not exist", "RENAME"),
                            tuple(1L, "ERROR: column \"shirt\" does not exist", "RENAME"),
                            tuple(1L, "ERROR: operator does not exist: text = integer", "TYPE text"),
                            tuple(1L, "its result has id bigint instead of id integer", "CREATE"));
            assertThat(report.checked()).as("%s", report.unchecked()).isEqualTo(8);
            assertThat(report.unchecked())
                    .extracting(WorkloadReport.Unchecked::error)
                    .filteredOn(Objects::nonNull)
                    .singleElement()
                    .asString()
                    .contains("\"scratch\" does not exist");
            assertThat(report.summary())
                    .matches(
                            "Checked 8 recorded queries: 3 would fail, 1 would return other columns; \\d more could not be checked");
            assertThat(rehearsal.workloadFailure()).contains("3 recorded queries would fail after the plan");
        }
    }

    @Test
    void aMissingExtensionOrPrivilegeIsNamedAndIsNoPass() {
        try (TestDatabase database = TestPostgres.create(BEFORE + "CREATE ROLE unmonitored;")) {
            assertThat(rehearse(database.target(), BEFORE).workloadFailure().orElseThrow())
                    .contains("lacks the extension pg_stat_statements");

            database.execute(EXTENSION);
            record(database, "SELECT shirt FROM players");
            Target limited = database.targetAs("unmonitored");
            assertThat(rehearse(limited, BEFORE).workloadFailure().orElseThrow())
                    .contains("USAGE on schema stats");

            database.execute("GRANT USAGE ON SCHEMA stats TO unmonitored");
            assertThat(rehearse(limited, BEFORE).workloadFailure().orElseThrow())
                    .contains("pg_read_all_stats");
        }
    }

    @Test
    void aTextThatIsNotOneQueryIsNeverSent() {
        assertThat(Stream.of(
                        "SELECT 1; DROP TABLE t",
                        "SELECT (1; DROP TABLE t)",
                        "SELECT 'cut off",
                        "DO $$ $$",
                        "COPY t TO stdout",
                        ""))
                .allMatch(text -> Preparable.of(text).isEmpty());
        assertThat(Preparable.of("DECLARE c CURSOR WITH HOLD FOR SELECT $1;")
                        .orElseThrow()
                        .sql())
                .isEqualTo("SELECT $1");
    }
}

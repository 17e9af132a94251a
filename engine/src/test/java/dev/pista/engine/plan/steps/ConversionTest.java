package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.literal;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.workflow.session.PlanningSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A type change runs if every value survives it, and otherwise stops and leaves the value as it was. */
class ConversionTest {
    private static final PlanOptions NO_CONSENT = PlanOptions.of(Plans.PUBLIC);
    private static TestDatabase database;

    @BeforeAll
    static void create() {
        database = TestPostgres.create("");
        database.execute("ALTER DATABASE " + database.target().database() + " SET timezone = 'Europe/Berlin'");
    }

    @AfterAll
    static void drop() {
        database.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            numeric(12,4)    | numeric(12,2)    | 12.5                        | 12.3456
            numeric          | integer          | 7.00                        | 7.5
            numeric          | real             | 0.1                         | 0.123456789
            numeric          | money            | 1.25                        | 1.255
            integer          | real             | 16777216                    | 16777217
            integer          | boolean          | 1                           | 2
            bigint           | double precision | 9007199254740992            | 9007199254740993
            double precision | real             | 0.5                         | 0.1234567890123
            double precision | numeric          | 0.1                         | 0.30000000000000004
            real             | integer          | 2                           | 2.5
            timestamp        | date             | 2024-01-01                  | 2024-01-01 00:00:01
            timestamp        | timestamp(0)     | 2024-01-01 10:00:00         | 2024-01-01 10:00:00.5
            timestamp        | timestamptz      | 2024-03-31 03:30            | 2024-03-31 02:30
            timestamptz      | timestamp        | 2024-10-27 03:30+01         | 2024-10-27 02:30+02
            interval         | interval day     | 3 days                      | 3 days 1 hour
            interval         | time             | 02:00                       | 1 day 02:00
            inet             | cidr             | 10.0.0.0/8                  | 10.0.0.1/8
            json             | jsonb            | {"b": "\\"", "a": 1}        | {"a": 1, "a": 2}
            jsonb            | integer          | 2.0                         | 2.5
            tsrange          | daterange        | [2024-01-01,2024-01-03)     | [2024-01-01 10:00,2024-01-03)
            numeric[]        | integer[]        | {{1,NULL},{2,3}}            | {{1,NULL},{2,3.5}}
            text             | varchar(3)       | abc                         | `abc  `
            text             | name             | abc                         | 0123456789012345678901234567890123456789012345678901234567890123
            text             | "char"           | a                           | ab
            text             | date             | Jan 2 2024                  | 2024-01-02 13:45
            text             | timestamp        | 2024-01-02T13:45:00         | 2024-01-02 13:45+09
            text             | timestamptz      | 2024-01-02 13:45:00.1234560 | 2024-01-02 13:45:00.1234567
            text             | time             | 1:45 PM                     | 2024-01-02 13:45
            text             | numeric(5,2)     | 01.50                       | 1.505
            text             | real             | 1e3                         | 1.23456789
            text             | money            | 1,200.50                    | 1.205
            text             | interval hour    | 120 minutes                 | 90 minutes
            text             | jsonb            | [1,  "a"]                   | {"a": 1, "a": 1}
            text             | date[]           | {2024-01-02}                | {"2024-01-02 10:00"}
            """)
    void stopsAtTheRowThatWouldChange(String from, String to, String survives, String changes) {
        database.execute("DROP TABLE IF EXISTS t; CREATE TABLE t (id integer PRIMARY KEY, v " + from + ");"
                + "INSERT INTO t VALUES (1, " + literal(survives) + "), (2, NULL), (3, " + literal(changes) + ")");
        String script = script("CREATE TABLE t (id integer PRIMARY KEY, v " + to + ");");

        assertThatThrownBy(() -> database.execute(script)).hasMessageContainingAll("public.t.v", "(id)=(3)");

        database.execute("DELETE FROM t WHERE id = 3");
        database.execute(script);
        assertThat(database.holds("SELECT pg_typeof(v) = " + literal(to.replaceAll(" day| hour", ""))
                        + "::regtype FROM t LIMIT 1"))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE TABLE t (v numeric(9,2))                     | CREATE TABLE t (@ v numeric(12,2))                   | numeric(9,2)
            CREATE DOMAIN d AS integer; CREATE TABLE t (v d)    | CREATE DOMAIN d AS bigint; CREATE TABLE t (@ v d)    | integer
            """)
    void aScriptThatRunsTwiceConvertsOnce(String before, String after, String source) {
        database.execute("DROP TABLE IF EXISTS t; DROP DOMAIN IF EXISTS d; " + before + "; INSERT INTO t VALUES (5)");
        String script =
                script(after.replace("@", "\n-- pista:retype-from " + source + "\n-- pista:retype-using v * 100\n"));
        database.execute(script);

        assertThatThrownBy(() -> database.execute(script)).hasMessageContaining("no longer has the type");
        assertThat(database.holds("SELECT v = 500 FROM t")).isTrue();
    }

    @Test
    void aCounterThatWasPlannedForAnEmptyTableStopsAtRows() {
        database.execute("DROP TABLE IF EXISTS t; CREATE TABLE t (id integer NOT NULL)");
        String script = script("CREATE TABLE t (id integer GENERATED ALWAYS AS IDENTITY);");
        database.execute("INSERT INTO t VALUES (1)");

        assertThatThrownBy(() -> database.execute(script)).hasMessageContaining("now has rows");
    }

    /** The plan's guards and statements, which {@link TestDatabase#execute} runs as one transaction. */
    private static String script(String schema) {
        try (PlanningSession session = PlanningSession.open(database.target(), Plans.PUBLIC, new Cancellation())) {
            return session.plan(Plans.parse(schema), NO_CONSENT).steps().stream()
                    .map(step -> String.join("\n", step.guards()) + step.sql())
                    .collect(joining("\n"));
        }
    }
}

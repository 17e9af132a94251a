package dev.pista.engine.workflow.preflight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.apply.Backends;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.workflow.session.PlanningSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreflightTest {
    private static final Duration AMPLE = Duration.ofMinutes(1);
    private static final String FAMILY = """
            CREATE TABLE items (id integer%s) PARTITION BY RANGE (id);
            CREATE TABLE items_all PARTITION OF items DEFAULT;
            CREATE TABLE other (id integer);
            """;

    private static PreflightReport check(
            Target target, String schema, @Nullable Duration rows, PlanOptions.Switch... switches) {
        try (PlanningSession session = PlanningSession.open(target, Plans.PUBLIC, new Cancellation())) {
            return Preflight.check(
                    session,
                    session.declarations(Plans.parse(schema)),
                    Plans.options(switches),
                    rows,
                    new Cancellation());
        }
    }

    /** Each search as {@code problem: count}, or with the reason why there is no count. */
    private static List<String> findings(String before, String after, PlanOptions.Switch... switches) {
        try (TestDatabase database = TestPostgres.create(before)) {
            return check(database.target(), after, AMPLE, switches).rows().stream()
                    .map(row -> row.problem() + ": "
                            + Objects.requireNonNullElse(row.unchecked(), String.valueOf(row.count())))
                    .toList();
        }
    }

    @Test
    void namesTheSessionsThatAStepWouldWaitFor() throws SQLException {
        try (TestDatabase database = TestPostgres.create(FAMILY.formatted(""));
                Connection reader = database.session("SET application_name = report; BEGIN; SELECT * FROM items_all");
                Connection bystander = database.session("BEGIN; INSERT INTO other VALUES (1)")) {
            PreflightReport report = check(database.target(), FAMILY.formatted(", v text"), null);

            assertThat(report.isClear()).isFalse();
            assertThat(report.blockers()).singleElement().satisfies(blocker -> {
                assertThat(blocker.pid())
                        .isEqualTo(Connections.announcedPid(reader))
                        .isNotEqualTo(Connections.announcedPid(bystander));
                assertThat(blocker.application()).isEqualTo("report");
                assertThat(blocker.state()).isEqualTo("idle in transaction");
                assertThat(blocker.query()).contains("items_all");
                assertThat(blocker.transactionAge()).isNotNull();
                assertThat(blocker.reason()).isEqualTo("holds ACCESS SHARE on public.items_all");
                assertThat(blocker.steps()).containsExactly(0);
            });
            assertThat(check(database.target(), FAMILY.formatted("") + "CREATE INDEX ON items (id);", null)
                            .isClear())
                    .as("a reader is not in the way of an index build")
                    .isTrue();
        }
    }

    @Test
    void aConcurrentBuildWaitsForAnyOldSnapshot() throws SQLException {
        try (TestDatabase database = TestPostgres.create(FAMILY.formatted(""));
                Connection old = database.session("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")) {
            PreflightReport report =
                    check(database.target(), FAMILY.formatted("") + "CREATE INDEX CONCURRENTLY ON other (id);", null);

            assertThat(report.blockers())
                    .extracting(PreflightReport.Blocker::pid)
                    .containsExactly(Connections.announcedPid(old));
        }
    }

    @Test
    void saysWhatTheRoleDoesNotOwnAndCannotSee() throws SQLException {
        String setup = """
                CREATE ROLE preflight_deployer;
                REVOKE CREATE ON SCHEMA public FROM PUBLIC;
                CREATE TABLE mine (id integer); ALTER TABLE mine OWNER TO preflight_deployer;
                CREATE TABLE theirs (id integer);
                """;
        String schema = """
                CREATE TABLE mine (id integer, v text);
                -- pista:renamed-from theirs
                CREATE TABLE renamed (id integer NOT NULL);
                """;
        try (TestDatabase database = TestPostgres.create(setup);
                Connection reader = database.session("BEGIN; SELECT * FROM theirs")) {
            PreflightReport report = check(database.targetAs("preflight_deployer"), schema, AMPLE);

            assertThat(report.notOwned())
                    .extracting(PreflightReport.NotOwned::object)
                    .containsExactly("table public.theirs", "schema public (no CREATE privilege)");
            assertThat(report.notOwned().get(0).steps()).hasSize(2);
            assertThat(report.blockers())
                    .extracting(PreflightReport.Blocker::pid)
                    .containsExactly(Connections.announcedPid(reader));
            assertThat(String.join("\n", PreflightText.lines(report)))
                    .contains("details need pg_read_all_stats", "permission denied for table theirs");
        }
    }

    @Test
    void countsNullsDuplicatesOrphansAndBrokenChecks() {
        String before = """
                CREATE TABLE owners (id integer PRIMARY KEY);
                CREATE TABLE items (owner integer, code text, price integer);
                INSERT INTO owners VALUES (1);
                INSERT INTO items VALUES (1, 'a', 1), (2, 'a', 0), (NULL, 'A', NULL), (3, NULL, -1), (4, NULL, 5);
                """;
        String after = """
                CREATE TABLE owners (id integer PRIMARY KEY, name text NOT NULL);
                CREATE TABLE items (owner integer NOT NULL REFERENCES owners, code text UNIQUE, price integer CHECK (price > 0));
                CREATE UNIQUE INDEX folded ON items (lower(code)) WHERE price IS DISTINCT FROM 0;
                """;
        String[] expected = {
            "rows where name is null: 1",
            "rows without a partner in public.owners for items_owner_fkey: 3",
            "duplicates for items_code_key: 2",
            "duplicates for folded: 2",
            "rows that break the check items_price_check: 2"
        };

        assertThat(findings(before, after))
                .contains(expected)
                .contains("rows where owner is null: 1")
                .hasSize(6);
        assertThat(findings(before, after, PlanOptions.Switch.ONLINE))
                .contains(expected)
                .contains("rows that break the check items_owner_not_null_check: 1");
    }

    @Test
    void countsValuesThatDoNotFit() {
        String before = """
                CREATE TABLE items (n bigint, s text, t text, m text, d integer, a text[], fine integer);
                INSERT INTO items VALUES (1, 'ab   ', '1', 'calm', 1, '{abc}', 1), (9999999999, 'abc', 'x', 'odd', -1, '{a}', 2), (NULL, 'abcd', '', NULL, NULL, NULL, 3);
                """;
        String after = """
                CREATE TYPE mood AS ENUM ('calm');
                CREATE DOMAIN positive AS integer CHECK (VALUE > 0);
                CREATE TABLE items (n integer, s varchar(2), t integer, m mood, d positive, a varchar(2)[], fine bigint);
                """;

        assertThat(findings(before, after))
                .containsExactlyInAnyOrder(
                        "values of n that do not fit integer: 1",
                        "values of s that do not fit character varying(2): 2",
                        "values of t that do not fit integer: 2",
                        "values of m that do not fit public.mood: 1",
                        "values of d that do not fit integer: 0",
                        "values of d that do not fit public.positive: 1",
                        "values of a that do not fit character varying(2)[]: 1",
                        "values of fine that do not fit bigint: 0");
    }

    @Test
    void countsTheValuesThatAGuardWouldStopAt() {
        try (TestDatabase database = TestPostgres.create(
                        "CREATE TABLE t (v numeric(9, 3)); INSERT INTO t VALUES (1), (1.005), (NULL)");
                PlanningSession session = PlanningSession.open(database.target(), Plans.PUBLIC, new Cancellation())) {
            Declarations declared = session.declarations(Plans.parse("CREATE TABLE t (v numeric(9, 2));"));

            PreflightReport report = Preflight.check(
                    session, declared, PlanOptions.of(Plans.PUBLIC), Duration.ofMinutes(1), new Cancellation());

            assertThat(String.join("\n", PreflightText.lines(report)))
                    .contains("would fail on 1 row", "values of v that numeric(9,2) would change");
        }
    }

    @Test
    void countsRowsOnTheWrongSideOfABound() {
        String kept = """
                CREATE TABLE ranged (a integer, b date) PARTITION BY RANGE (a, b);
                CREATE TABLE ranged_rest PARTITION OF ranged DEFAULT;
                CREATE TABLE listed (v text) PARTITION BY LIST (lower(v));
                CREATE TABLE hashed (v text) PARTITION BY HASH (v);
                """;
        String before = kept + """
                CREATE TABLE listed_a (v text);
                CREATE TABLE hashed_0 (v text);
                INSERT INTO ranged VALUES (1, '2019-12-31'), (1, '2020-01-01'), (2, '1999-01-01'), (2, NULL), (3, '1999-01-01');
                INSERT INTO listed_a VALUES ('A'), (NULL), ('b');
                """;
        // Unless a statement runs first, planning itself refuses the partition whose rows lie in the default one.
        String after = kept + """
                -- pista:execute-first
                ANALYZE ranged;
                CREATE TABLE ranged_new PARTITION OF ranged FOR VALUES FROM (1, '2020-01-01') TO (3, MINVALUE);
                CREATE TABLE listed_a PARTITION OF listed FOR VALUES IN ('a', NULL);
                CREATE TABLE hashed_0 PARTITION OF hashed FOR VALUES WITH (MODULUS 2, REMAINDER 0);
                """;

        assertThat(findings(before, after))
                .containsExactlyInAnyOrder(
                        "rows that belong in public.ranged_new: 2",
                        "rows outside its partition bound: 1",
                        "rows outside its partition bound: such rows are not searched for");
    }

    @Test
    void seesRowsAsEarlierStepsLeaveThem() {
        String before = """
                CREATE DOMAIN amount AS integer;
                CREATE TABLE old_items (old_price numeric, stock amount);
                INSERT INTO old_items VALUES (1.2, 1), (1.4, -1), (3, -2);
                """;
        String after = """
                CREATE DOMAIN amount AS integer CHECK (VALUE > 0);
                -- pista:renamed-from old_items
                CREATE TABLE items (
                    -- pista:renamed-from old_price
                    price integer UNIQUE,
                    stock amount,
                    id serial PRIMARY KEY,
                    token uuid NOT NULL DEFAULT gen_random_uuid() UNIQUE,
                    cap integer DEFAULT 2 CONSTRAINT capped CHECK (price <= cap)
                );
                """;

        assertThat(findings(before, after))
                .filteredOn(finding -> !finding.endsWith(": 0"))
                .containsExactlyInAnyOrder(
                        "values of stock that public.amount would refuse: 2",
                        "duplicates for items_price_key: 2",
                        "rows that break the check capped: 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ward text | ward text NOT NULL                                       | {"id":2,"ward":null}
            ward text | ward integer                                             | {"id":1,"ward":"east"}
            ward text | ward varchar(2)                                          | {"id":1,"ward":"east"}
            ward text | ward mood                                                | {"id":1,"ward":"east"}
            ward text | ward short                                               | {"id":1,"ward":"east"}
            ward text | ward text CHECK (length(ward::text) < 2)                 | {"id":1,"ward":"east"}
            ward text | ward text REFERENCES wards (value)                       | {"id":1,"ward":"east"}
            ward text | ward text, added integer NOT NULL                        | {"id":1}
            ward code | ward code                                                | {"id":1,"ward":"east"}
            """)
    void aSampleIsTheKeyAndTheOffendingColumns(String before, String after, String sample) {
        String schema = """
                CREATE DOMAIN code AS text %s;
                CREATE TABLE wards (value text PRIMARY KEY);
                CREATE TABLE people (text text, length text, value text, id integer PRIMARY KEY, %s);
                """;
        String added = "CREATE TYPE mood AS ENUM ('ok'); CREATE DOMAIN short AS text CHECK (length(VALUE) < 2);";
        try (TestDatabase database = TestPostgres.create(
                schema.formatted("", before)
                        + "INSERT INTO people VALUES ('private', 'private', 'private', 1, 'east'), ('private', '', '', 2, NULL)")) {
            PreflightReport report =
                    check(database.target(), added + schema.formatted("CHECK (VALUE = '')", after), AMPLE);

            assertThat(report.rows())
                    .flatExtracting(PreflightReport.RowCheck::sample)
                    .contains(sample);
            assertThat(report.toString()).doesNotContain("private");
        }
    }

    @Test
    void aRowWithoutAKeyIsShownByItsPlace() {
        String schema = """
                CREATE TABLE visits (note text, day integer %s) PARTITION BY LIST (note);
                CREATE TABLE visits_all PARTITION OF visits DEFAULT;
                """;
        try (TestDatabase database =
                TestPostgres.create(schema.formatted("") + "INSERT INTO visits VALUES ('private')")) {
            assertThat(check(database.target(), schema.formatted("NOT NULL"), AMPLE)
                            .rows())
                    .flatExtracting(PreflightReport.RowCheck::sample)
                    .contains("{\"tableoid\":\"visits_all\",\"ctid\":\"(0,1)\",\"day\":null}");
        }
    }

    @Test
    void aBlockersPasswordIsHiddenWhereverItsQueryIsShown() throws SQLException {
        String query = "BEGIN; LOCK other IN %s MODE; SELECT 'host=db password=hunter " + "x".repeat(2000) + "'";
        try (TestDatabase database =
                        TestPostgres.create("CREATE TABLE other (id integer); CREATE VIEW seen AS TABLE other");
                Connection holder = database.session(query.formatted("SHARE"));
                Connection observer = database.connect()) {
            assertThat(check(database.target(), "CREATE TABLE other (id bigint);", null)
                            .blockers()
                            .toString())
                    .contains("LOCK other", "'***'")
                    .doesNotContain("hunter");
            assertThat(Backends.find(observer, "SELECT " + Connections.announcedPid(holder))
                            .toString())
                    .contains("LOCK other", "'***'")
                    .doesNotContain("hunter");
            Connections.execute(holder, query.formatted("ACCESS EXCLUSIVE"));
            assertThatThrownBy(() -> check(database.target().with(Keyword.OPTIONS, "-c lock_timeout=50"), "--", null))
                    .hasMessageContainingAll("LOCK other", "'***'")
                    .hasMessageNotContaining("hunter");
        }
    }

    @Test
    void samplesAFewRowsAndGivesUpAtTheTimeout() {
        String slow =
                "CREATE FUNCTION slow(integer) RETURNS boolean LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(600); RETURN true; END';";
        try (TestDatabase database = TestPostgres.create(
                slow + "CREATE TABLE items (id integer, v text); INSERT INTO items SELECT generate_series(1, 20)")) {
            PreflightReport.RowCheck nulls = check(
                            database.target(), slow + "CREATE TABLE items (id integer, v text NOT NULL);", AMPLE)
                    .rows()
                    .get(0);
            PreflightReport late = check(
                    database.target(),
                    slow + "CREATE TABLE items (id integer CHECK (slow(id)), v text);",
                    Duration.ofMillis(200));

            assertThat(nulls.count()).isEqualTo(20);
            assertThat(nulls.sample()).hasSize(5).contains("{\"ctid\":\"(0,1)\",\"v\":null}");
            assertThat(late.rows())
                    .extracting(PreflightReport.RowCheck::unchecked)
                    .containsExactly("not finished within 200ms");
        }
    }

    @Test
    void notesStandbysAndSubscribers() {
        try (TestDatabase database =
                TestPostgres.create(FAMILY.formatted("") + "CREATE PUBLICATION feed FOR TABLE items")) {
            // A temporary slot goes with the session that makes it.
            database.query("SELECT pg_create_physical_replication_slot('preflight_standby', false, true)");

            assertThat(check(database.target(), FAMILY.formatted(", v text"), null)
                            .notes())
                    .satisfiesExactly(
                            note -> assertThat(note).contains("standby"),
                            note -> assertThat(note).contains("feed sends public.items", "no DDL"));
        }
    }
}

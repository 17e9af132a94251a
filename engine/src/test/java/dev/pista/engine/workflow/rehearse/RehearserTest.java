package dev.pista.engine.workflow.rehearse;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.CancelledException;
import dev.pista.engine.database.connect.Endpoint;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Step;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.PistaException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RehearserTest {
    private static final String SCRATCH_DATABASES =
            "SELECT datname FROM pg_database WHERE datname LIKE 'pista_scratch%'";
    private static final String BEFORE = """
            CREATE SCHEMA other;
            CREATE TABLE other.owners (id integer PRIMARY KEY);
            CREATE TABLE items (id integer, owner integer);
            CREATE VIEW shown AS SELECT id FROM items;
            INSERT INTO items VALUES (1, NULL);
            """;
    private static final String AFTER = """
            CREATE TABLE items (id bigint, owner integer REFERENCES other.owners);
            CREATE VIEW shown AS SELECT id FROM items;
            CREATE INDEX CONCURRENTLY items_idx ON items (owner);
            """;

    private static Rehearsal rehearse(TestDatabase target, @Nullable Target scratch, String schema) {
        return new Rehearser(target.target(), scratch, false)
                .rehearse(Plans.parse(schema), Plans.options(), new Cancellation(), progress -> {});
    }

    @Test
    void measuresEachStepAndLeavesNothingBehind() {
        try (TestDatabase target = TestPostgres.create(BEFORE)) {
            Rehearsal rehearsal = rehearse(target, TestPostgres.target(), AFTER);

            assertThat(rehearsal.succeeded()).isTrue();
            assertThat(rehearsal.warnings()).isEmpty();
            assertThat(RehearsalText.lines(rehearsal))
                    .contains(
                            "--   public.items: announced ACCESS EXCLUSIVE, rewrite; measured ACCESS EXCLUSIVE, rewrite",
                            "--   public.items: announced SHARE UPDATE EXCLUSIVE, scan; measured SHARE UPDATE EXCLUSIVE, scan",
                            "--   public.shown: announced ACCESS EXCLUSIVE; measured ACCESS EXCLUSIVE",
                            "-- Rehearsed 5 statements: all as announced",
                            "-- A second plan is empty");
            assertThat(target.query("SELECT pg_typeof(id) FROM items")).containsExactly("integer");
            assertThat(target.query(SCRATCH_DATABASES)).isEmpty();
        }
    }

    @Test
    void anExecuteStatementWritesToNoOtherServer() {
        try (TestDatabase remote = TestPostgres.create("CREATE TABLE kept AS SELECT 1 AS id");
                TestDatabase target = TestPostgres.create("")) {
            Endpoint server = remote.target().endpoints().get(0);
            String schema = """
                    CREATE EXTENSION dblink;
                    CREATE EXTENSION postgres_fdw;
                    -- pista:execute
                    SELECT dblink_exec('%s', 'DELETE FROM kept');
                    -- pista:execute
                    CREATE SERVER far FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '%s', port '%s', dbname '%s');
                    -- pista:execute
                    CREATE USER MAPPING FOR CURRENT_USER SERVER far OPTIONS (user 'postgres', password '%s');
                    -- pista:execute
                    IMPORT FOREIGN SCHEMA public FROM SERVER far INTO public;
                    -- pista:execute
                    DELETE FROM kept;
                    """.formatted(
                            remote.connectionString(),
                            server.host(),
                            server.port(),
                            remote.target().database(),
                            remote.target().value(Keyword.PASSWORD).orElseThrow());
            List<String> lines = RehearsalText.lines(rehearse(target, TestPostgres.target(), schema));

            assertThat(lines)
                    .as(String.join("\n", lines))
                    .filteredOn(line -> line.contains("could write to another server"))
                    .hasSize(2);
            assertThat(remote.query("TABLE kept")).containsExactly("1");
        }
    }

    @Test
    void showsNoPasswordAndOutlastsAReset() {
        String schema = """
                -- pista:execute-first
                RESET ALL;
                CREATE FUNCTION f() RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM later';
                -- pista:execute
                CREATE ROLE reporter LOGIN PASSWORD 'hunter2';
                -- pista:execute
                SELECT 'dbname=x password=hunter2'::integer;
                """;
        try (TestDatabase target = TestPostgres.create("")) {
            assertThat(String.join("\n", RehearsalText.lines(rehearse(target, TestPostgres.target(), schema))))
                    .contains("CREATE ROLE reporter", "Failed at statement 4 of 4")
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void theCopyReadsTextAsTheTargetDoes() {
        String schema = """
                CREATE TABLE visits (
                    day date DEFAULT '13/04/2024',
                    at timestamptz DEFAULT '2024-01-01 12:00',
                    gap interval DEFAULT '-1 2:00:00');
                -- pista:execute
                RESET ALL;
                -- pista:execute
                SELECT 1 / ('03/04/2024'::date::text = '03.04.2024' AND '-1 2:00'::interval = '-26 hours'
                            AND current_setting('TimeZone') = 'Asia/Tokyo')::int;
                """;
        try (TestDatabase target = TestPostgres.create("")) {
            for (String setting :
                    List.of("datestyle = German", "timezone = 'Asia/Tokyo'", "intervalstyle = sql_standard")) {
                target.execute("ALTER DATABASE " + target.target().database() + " SET " + setting);
            }
            Rehearsal rehearsal = rehearse(target, TestPostgres.target(), schema);

            assertThat(RehearsalText.lines(rehearsal)).contains("-- A second plan is empty");
            assertThat(rehearsal.warnings()).isEmpty();
        }
    }

    @Test
    void showsALockThatWasNotAnnounced() {
        String trap = """
                CREATE TABLE items (id integer);
                CREATE TABLE audit (id integer);
                CREATE FUNCTION grab() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN LOCK public.audit; END';
                """;
        try (TestDatabase target = TestPostgres.create(trap
                + "CREATE EVENT TRIGGER grab ON ddl_command_end WHEN TAG IN ('COMMENT') EXECUTE FUNCTION grab()")) {
            Rehearsal rehearsal = rehearse(target, TestPostgres.target(), trap + "COMMENT ON TABLE items IS 'new';");

            assertThat(RehearsalText.lines(rehearsal))
                    .contains(
                            "--   public.audit: announced nothing; measured ACCESS EXCLUSIVE (differs)",
                            "-- Rehearsed 1 statement: 1 not as announced");
        }
    }

    @Test
    void stopsAtTheServersError() {
        try (TestDatabase target = TestPostgres.create(BEFORE)) {
            Rehearsal rehearsal = rehearse(
                    target, TestPostgres.target(), AFTER + "CREATE INDEX CONCURRENTLY ON items ((id + random()));");

            assertThat(rehearsal.succeeded()).isFalse();
            assertThat(rehearsal.failure().orElseThrow()).contains("IMMUTABLE", "42P17");
            assertThat(target.query(SCRATCH_DATABASES)).isEmpty();
        }
    }

    @Test
    void noticesWhenASecondPlanIsNotEmpty() {
        try (TestDatabase target = TestPostgres.create("CREATE TABLE items (id integer)")) {
            Rehearsal rehearsal = rehearse(target, TestPostgres.target(), """
                    CREATE TABLE items (id integer);
                    -- pista:execute
                    ALTER TABLE items ADD COLUMN stray text;
                    -- pista:execute
                    CREATE ROLE rehearsed_role;
                    """);

            assertThat(rehearsal.succeeded()).isFalse();
            assertThat(requireNonNull(rehearsal.secondPlan()).steps())
                    .extracting(Step::sql)
                    .containsExactly("ALTER TABLE public.items DROP COLUMN stray;");
            assertThat(rehearsal.steps().get(1).note()).startsWith("not run");
            assertThat(target.query("SELECT 1 FROM pg_roles WHERE rolname = 'rehearsed_role'"))
                    .isEmpty();
        }
    }

    @Test
    void dropsTheScratchDatabaseAfterACancel() {
        try (TestDatabase target = TestPostgres.create("")) {
            Cancellation cancellation = new Cancellation();
            CompletableFuture<Rehearsal> running =
                    CompletableFuture.supplyAsync(() -> new Rehearser(target.target(), TestPostgres.target(), false)
                            .rehearse(
                                    Plans.parse("-- pista:execute\nSELECT pg_sleep(600);"),
                                    Plans.options(),
                                    cancellation,
                                    progress -> {}));
            target.await(
                    "SELECT count(*) = 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname LIKE 'pista_scratch%'");

            cancellation.request();

            assertThatThrownBy(running::join).hasCauseInstanceOf(CancelledException.class);
            assertThat(target.query(SCRATCH_DATABASES)).isEmpty();
        }
    }

    @Test
    void pointsToScratchWhenAnExtensionIsMissing() {
        try (TestDatabase target = TestPostgres.create("")) {
            assertThatThrownBy(() -> rehearse(target, TestPostgres.target(), "CREATE EXTENSION no_such_extension;"))
                    .isInstanceOf(PistaException.class)
                    .hasMessageContainingAll("no_such_extension", "--scratch");
            assertThat(target.query(SCRATCH_DATABASES)).isEmpty();
        }
    }

    @Test
    void theEmbeddedServerGetsTheTargetsRoles() {
        String schema =
                "CREATE TABLE items (id integer%s); CREATE POLICY own ON items TO rehearsal_reader USING (true);";
        try (TestDatabase target = TestPostgres.create("CREATE ROLE rehearsal_reader;" + schema.formatted(""))) {
            assertThat(rehearse(target, null, schema.formatted(", v text")).succeeded())
                    .isTrue();
        }
    }

    @Test
    void whatTheScratchRoleMayNotCreateIsLeftOutUnlessThePlanChangesIt() {
        String schema = """
                CREATE EXTENSION cube;
                CREATE EXTENSION earthdistance;
                CREATE EXTENSION moddatetime;
                CREATE TABLE places (id integer PRIMARY KEY, spot earth, radius float8 DEFAULT earth(), at timestamp%s);
                CREATE INDEX places_spot_idx ON places USING gist (spot);
                CREATE TRIGGER touch BEFORE UPDATE ON places FOR EACH ROW EXECUTE FUNCTION moddatetime(at);
                CREATE VIEW spots AS SELECT spot FROM places;
                CREATE FUNCTION watch() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN END';
                CREATE EVENT TRIGGER watch ON sql_drop EXECUTE FUNCTION watch();
                """;
        try (TestDatabase target = TestPostgres.create(
                "CREATE ROLE rehearsal_tenant CREATEDB; CREATE EXTENSION pg_buffercache;" + schema.formatted(""))) {
            Target scratch = target.targetAs("rehearsal_tenant");

            Rehearsal rehearsal = rehearse(target, scratch, schema.formatted(", name text"));

            assertThat(RehearsalText.lines(rehearsal))
                    .contains("-- Rehearsed 1 statement: all as announced", "-- A second plan is empty");
            assertThat(String.join("\n", rehearsal.warnings()))
                    .contains(
                            "not copied: extension pg_buffercache, since",
                            "not copied: extension earthdistance and what depends on it",
                            "not copied: event trigger watch")
                    .doesNotContain("extension cube");
            assertThatThrownBy(
                            () -> rehearse(target, scratch, schema.formatted("") + "COMMENT ON VIEW spots IS 'near';"))
                    .hasMessageContainingAll("earthdistance", "it changes view public.spots");
            assertThat(target.query(SCRATCH_DATABASES)).isEmpty();
        }
    }
}

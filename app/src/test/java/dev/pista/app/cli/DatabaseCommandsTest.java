package dev.pista.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.testing.Eventually;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plan, apply, apply-from and dump against a real server. */
class DatabaseCommandsTest {
    private static final String USERS = "CREATE TABLE users (id integer NOT NULL);\n";
    private static final String WITH_EMAIL = "CREATE TABLE users (id integer NOT NULL, email text);\n";
    private static final String ADD_EMAIL = "ALTER TABLE public.users ADD COLUMN email text;";
    private static final String CENSUS =
            "schema public (1 table, 0 views, 0 enums, 0 domains, 0 composite types, 0 sequences)";

    @TempDir
    Path folder;

    private TestDatabase database;
    private Shell shell;

    @BeforeEach
    void connect() {
        database = TestPostgres.create(USERS + "INSERT INTO users VALUES (1), (1);");
        shell = new Shell(folder).set("PISTA_CONN_STR", database.connectionString());
        shell.file("schema.sql", WITH_EMAIL);
    }

    @AfterEach
    void drop() {
        database.close();
    }

    private String connected() {
        return "-- Connected to " + database.target().describe();
    }

    @Test
    void planPrintsItsHeaderPreSqlAndStatements() {
        assertThat(shell.run("plan", "--pre-sql", "-- mine\nSET ROLE NONE;", "schema.sql")
                        .ok()
                        .lines())
                .containsExactly(connected(), "-- Plan for " + CENSUS, "-- mine", "SET ROLE NONE;", ADD_EMAIL);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--format=text", "--format=script", "--format=json"})
    void aPlanShowsNoPasswordOnATerminalAndKeepsItInAPipe(String format) {
        shell.file("schema.sql", USERS + "-- pista:execute\nCREATE ROLE app LOGIN PASSWORD 'hunter2';");
        Shell.Result piped = shell.run("plan", format, "schema.sql").ok();
        assertThat(piped.out()).contains("'hunter2'");
        assertThat(piped.err()).doesNotContain("redirect");

        Shell.Result shown =
                shell.onTerminal().run("plan", format, "schema.sql").ok();
        assertThat(shown.out()).contains("'***'").doesNotContain("hunter2");
        assertThat(shown.err()).contains("redirect the output").doesNotContain("hunter2");
    }

    @Test
    void aPlanForOneTransactionShowsTheLocksStillHeld() {
        String schema = shell.file("schema.sql", WITH_EMAIL + "CREATE INDEX ON users (id);");
        String held = "-- still holds, blocks reads and writes: public.users";

        assertThat(shell.run("plan", "--explain", schema).ok().lines()).doesNotContain(held);
        assertThat(shell.run("plan", "--explain", "--with-tx", schema).ok().lines())
                .contains(held);
        assertThat(shell.run("plan", "--online", "--with-tx", schema).ok().err())
                .contains("--with-tx cannot be used with CONCURRENTLY");
    }

    @Test
    void connectionFlagsMayPrecedeTheCommand() {
        shell.set("PISTA_CONN_STR", "not a connection string");
        assertThat(shell.run("-c", database.connectionString(), "plan", "schema.sql")
                        .ok()
                        .sql())
                .containsExactly(ADD_EMAIL);
    }

    @Test
    void aMistakeInTheFilesComesBeforeAFailureToConnect() {
        Shell.Result result = shell.run("plan", "-d", "missing", shell.file("broken.sql", "CREATE TABLE (;"));
        assertThat(result.err()).contains("broken.sql:1").doesNotContain("failed to connect");
    }

    @Test
    void aProjectFileNamesTheFilesFromItsOwnFolder() {
        shell.file("db/tables/users.sql", WITH_EMAIL);
        shell.file("db/pre.sql", "SET ROLE NONE;\n");
        shell.file("db/pista.yml", "format-version: 1\npre-sql-file: pre.sql\n");
        assertThat(shell.run("plan", "-C", "db/pista.yml").ok().sql()).containsExactly("SET ROLE NONE;", ADD_EMAIL);
    }

    @Test
    void applyPrintsWhatItRuns() {
        List<String> lines = shell.run("apply", "--with-tx", "--lock-timeout=5s", "--timing", "schema.sql")
                .ok()
                .lines();
        assertThat(lines.stream().map(line -> line.replaceAll("(Time: |finished in )\\d.*s$", "$1")))
                .containsExactly(
                        connected(),
                        "-- Apply to " + CENSUS,
                        "-- Transaction started",
                        "-- Time: ",
                        "SET lock_timeout = '5000ms';",
                        "-- Time: ",
                        ADD_EMAIL,
                        "-- Time: ",
                        "-- Transaction committed",
                        "-- Time: ",
                        "-- Apply finished in ");
        assertThat(shell.run("apply", "--with-tx", "schema.sql").ok().lines())
                .containsExactly(connected(), "-- Apply to " + CENSUS, "-- No changes");
    }

    @Test
    void aFailedApplyEndsWithItsStatementAndTheRollback() {
        String index = "CREATE UNIQUE INDEX one ON public.users USING btree (id);";
        Shell.Result result = shell.run("apply", "--with-tx", shell.file("schema.sql", USERS + index));
        assertThat(result.code()).isEqualTo(1);
        assertThat(result.lines()).endsWith(index, "-- Transaction rolled back");
        assertThat(result.err()).startsWith("pista: error: failed to execute SQL: " + index + ": ERROR: ");
    }

    @Test
    void anInterruptCancelsOnTheServer() throws Exception {
        Interruption interruption = new Interruption();
        String waiting =
                "SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()";
        try (Connection reader = database.connect()) {
            Connections.execute(reader, "BEGIN; LOCK users IN ACCESS SHARE MODE");
            CompletableFuture<Shell.Result> apply = CompletableFuture.supplyAsync(
                    () -> shell.interruptedBy(interruption).run("apply", "schema.sql"));
            Eventually.until(
                    "the apply waits",
                    () -> apply.isDone() || !database.query(waiting).isEmpty());
            interruption.interrupt();

            assertThat(apply.get(60, TimeUnit.SECONDS).code()).isEqualTo(1);
            assertThat(apply.get().err()).contains("cancelled");
            assertThat(database.query(waiting)).isEmpty();
        }
    }

    @Test
    void aHazardRefusesThePlanTheApplyAndThePlanFile() {
        shell.file("schema.sql", USERS.replace("integer", "bigint"));
        String marked = """
                -- refused: rewrite, blocks reads and writes: public.users
                ALTER TABLE public.users ALTER COLUMN id SET DATA TYPE bigint;
                """;
        String error = "pista: error: 1 statement refused by --refuse-hazard=scan,rewrite";

        Shell.Result plan = shell.run("plan", "--refuse-hazard=scan,rewrite", "--out=plan.json", "schema.sql");
        assertThat(plan.code()).isEqualTo(3);
        assertThat(plan.out()).endsWith(marked);
        assertThat(plan.err()).isEqualTo(error + "\n");
        assertThat(folder.resolve("plan.json")).doesNotExist();
        assertThat(shell.run("apply", "--refuse-hazard=scan,rewrite", "schema.sql"))
                .isEqualTo(new Shell.Result(3, "", error + ":\n" + marked));
    }

    @Test
    void aSavedPlanRunsUnlessTheDatabaseHasDrifted() {
        shell.run("plan", "--out=plan.json", "schema.sql").ok();
        database.execute("CREATE TABLE hotfix ()");

        Shell.Result refused = shell.run("apply-from", "plan.json");
        assertThat(refused.code()).isEqualTo(1);
        assertThat(refused.err()).contains("has drifted since plan file plan.json was written", "public.hotfix is new");
        assertThat(shell.run("apply-from", "--force", "plan.json").ok().lines())
                .containsSubsequence("-- Warning: the database has drifted since the plan was written", ADD_EMAIL);
    }

    @Test
    void aSchemaMapReachesExpressionsAndBodiesBothWays() {
        database.execute("CREATE SCHEMA live; CREATE EXTENSION citext");
        String schema = shell.file("mapped.sql", """
                CREATE SEQUENCE public.ids;
                CREATE TABLE t (id bigint DEFAULT nextval('public.ids'), email citext);
                CREATE VIEW v AS SELECT id FROM public.t;
                CREATE FUNCTION public.n() RETURNS bigint LANGUAGE sql AS $$ SELECT count(*) FROM public.t $$;
                """);
        shell.set(
                "PISTA_CONFIG", shell.file("c.yml", "schemas: [live]\nschema-map: {live: public}\nmanage-routine: 1"));

        shell.run("apply", schema).ok();
        assertThat(database.query("INSERT INTO live.t DEFAULT VALUES RETURNING id"))
                .containsExactly("1");
        assertThat(database.query("SELECT live.n()")).containsExactly("1");
        shell.run("plan", "--check", "--allow-drop=all", schema).ok();

        Shell.Result dump = shell.run("dump").ok();
        assertThat(String.join("\n", dump.sql()))
                .contains("CREATE TABLE public.t", "FROM public.t $$")
                .doesNotContain("live");
        shell.input(dump.out()).run("plan", "--check", "--allow-drop=all", "-").ok();
    }

    @Test
    void aSplitDumpPlansAsNoChange() {
        assertThat(shell.run("dump", "--split", "out/schema").ok().lines())
                .containsExactly(connected(), "-- Dump of " + CENSUS, "-- Wrote 1 file(s) to out/schema");
        assertThat(folder.resolve("out/schema/public.users.sql")).exists();
        shell.run("plan", "--check", "--allow-drop=all", "out").ok();
    }
}

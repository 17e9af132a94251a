package dev.pista.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.app.ui.services.UserDirectories;
import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an apply, a saved plan and a script do without being asked. */
class ApplyDefaultsTest {
    private static final String PRICES = "CREATE TABLE prices (id integer, amount integer);\n";
    private static final String WITH_NOTE = "CREATE TABLE prices (id integer, amount integer, note text);\n";

    @TempDir
    Path folder;

    private final TestDatabase database = TestPostgres.create(PRICES + "INSERT INTO prices VALUES (1, 5);");
    private Shell shell;

    @BeforeEach
    void connect() {
        shell = new Shell(folder)
                .set("PISTA_CONN_STR", database.connectionString())
                .set("PISTA_HOME", "home");
        shell.file("schema.sql", WITH_NOTE);
    }

    @AfterEach
    void drop() {
        database.close();
    }

    private List<ApplyRecord> records() {
        return new History(UserDirectories.under(folder.resolve("home")).history())
                .list()
                .records();
    }

    @Test
    void anApplyIsInHistoryWithItsReverse() {
        shell.run("apply", "--lock-timeout=2s", "schema.sql").ok();
        assertThat(records()).singleElement().satisfies(record -> {
            assertThat(record.label()).endsWith("from the command line");
            assertThat(record.status()).isEqualTo(ApplyRecord.Status.APPLIED);
            assertThat(record.reverseScript()).containsSubsequence("SET lock_timeout = '2000ms';", "DROP COLUMN note");
        });
    }

    @Test
    void theRecordCanBeTurnedOff() {
        shell.run("apply", "--no-history", "schema.sql").ok();
        assertThat(folder.resolve("home")).doesNotExist();
    }

    @Test
    void aHistoryFolderThatCannotBeWrittenIsAWarning() {
        shell.file("home", "a file, not a folder");
        assertThat(shell.run("apply", "schema.sql").ok().err()).contains("warning: This run is not in History");
        shell.run("plan", "--check", "schema.sql").ok();
    }

    @Test
    void cautionsArePrintedAboveTheirStatement() {
        shell.file("schema.sql", "CREATE TABLE prices (id integer);");
        List<String> planned = shell.run("plan", "--allow-drop=column", "--out=plan.json", "schema.sql")
                .ok()
                .lines();
        List<String> step = planned.subList(2, planned.size());
        assertThat(step.get(0)).startsWith("-- caution: ");
        assertThat(shell.run("apply-from", "plan.json").ok().lines()).containsSequence(step);
        database.execute("ALTER TABLE prices ADD amount integer");
        assertThat(shell.run("apply", "--allow-drop=column", "schema.sql").ok().lines())
                .containsSequence(step);
    }

    @Test
    void aSavedPlanAsksAnExecuteCheckAgain() {
        shell.file(
                "schema.sql",
                PRICES
                        + "-- pista:execute SELECT EXISTS (SELECT FROM prices WHERE amount = 5)\nUPDATE prices SET amount = amount * 100;");
        shell.run("plan", "--out=plan.json", "schema.sql").ok();
        shell.run("apply-from", "plan.json").ok();
        assertThat(shell.run("apply-from", "plan.json").ok().lines()).endsWith("-- No changes");
        assertThat(database.query("SELECT amount FROM prices")).containsExactly("500");
    }

    @Test
    void aSavedOnlinePlanLetsClientsThroughAndTriesAgain() {
        shell.run("plan", "--online", "--out=plan.json", "schema.sql").ok();
        Connection reader = database.session("BEGIN; TABLE prices");
        CompletableFuture<Shell.Result> run =
                CompletableFuture.supplyAsync(() -> shell.run("apply-from", "--try-tx", "plan.json"));
        database.await("SELECT count(*) > 0 FROM pg_locks WHERE relation = 'prices'::regclass AND NOT granted");
        database.execute("SET statement_timeout = '1min'; TABLE prices");
        TestDatabase.execute(reader, "COMMIT");
        assertThat(run.join().ok().lines())
                .contains("SET lock_timeout = '250ms';", "-- Lock timeout: retrying in 1s (1/240)");
    }

    @Test
    void aScriptCarriesTheTimeoutsAndLiftsOneForAConcurrentIndex() {
        shell.file("schema.sql", WITH_NOTE + "CREATE INDEX ON prices (id);");
        String config = shell.file("config.yml", "lock-timeout: 2s\nstatement-timeout: 1m\n");
        assertThat(shell.run("plan", "-C", config, "--format=script", "schema.sql")
                        .ok()
                        .sql())
                .containsSequence("SET lock_timeout = '2000ms';", "SET statement_timeout = '60000ms';");
        assertThat(shell.run("plan", "--online", "--format=script", "schema.sql")
                        .ok()
                        .out())
                .containsSubsequence(
                        "SET lock_timeout = '250ms';",
                        "ADD COLUMN",
                        "SET lock_timeout = 0;",
                        "CONCURRENTLY",
                        "SET lock_timeout = :'pista_lock_timeout';");
    }

    @Test
    void aScriptSetsAgainWhatTheUsersSqlResets() {
        shell.file("schema.sql", WITH_NOTE + "\n-- pista:execute-first\nDISCARD ALL;");
        assertThat(shell.run(
                                "plan",
                                "--lock-timeout=2s",
                                "--pre-sql=RESET ALL; SET lock_timeout = 7",
                                "--format=script",
                                "schema.sql")
                        .ok()
                        .out())
                .contains(
                        "SET lock_timeout = 7\n;\nSET client_encoding = 'UTF8';\nSET check_function_bodies = off;\nSET search_path")
                .containsSubsequence(
                        "DISCARD ALL", "check_function_bodies = off", "'2000ms'", "SET search_path", "ADD COLUMN");
    }

    @Test
    void retriesInAConfigFileDoNotStopAPlanForOneTransaction() {
        shell.run("plan", "-C", shell.file("config.yml", "lock-retries: 3\n"), "--with-tx", "schema.sql")
                .ok();
    }

    @Test
    void aWarningHoldsNoPassword() {
        shell.file(
                "schema.sql",
                PRICES + "CREATE ROLE a PASSWORD 'secret';\nCREATE ROLE b PASSWORD '" + "secret".repeat(50)
                        + "';\n-- pista:execute\nDO $$BEGIN RAISE WARNING 'tried password=%', 'sec' || 'ret'; END$$;");
        Shell.Result result = shell.run("apply", "schema.sql").ok();
        assertThat(result.out() + result.err())
                .contains("CREATE ROLE b", "warning: tried")
                .doesNotContain("secret");
    }

    @Test
    void anApplyPrintsNoPassword() {
        String role = database.target().database() + "_app";
        shell.file("schema.sql", PRICES + "-- pista:execute\nALTER ROLE " + role + " PASSWORD 'second-secret';");
        assertThat(shell.run("apply", "--pre-sql=CREATE ROLE " + role + " PASSWORD 'first-secret'", "schema.sql")
                        .ok()
                        .out())
                .contains("CREATE ROLE", "ALTER ROLE")
                .doesNotContain("secret");
    }
}

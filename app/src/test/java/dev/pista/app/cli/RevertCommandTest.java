package dev.pista.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RevertCommandTest {
    private static final String PRICES = "CREATE TABLE prices (id integer, amount integer);\n";
    private static final String CHANGED =
            "CREATE TABLE prices (id integer,\n-- pista:renamed-from amount\ncents integer, note text);\n";

    @TempDir
    Path folder;

    private final TestDatabase database = TestPostgres.create(PRICES + "INSERT INTO prices VALUES (1, 5);");
    private Shell shell;

    @BeforeEach
    void connect() {
        shell = new Shell(folder).set("PISTA_CONN_STR", database.connectionString());
    }

    @AfterEach
    void drop() {
        database.close();
    }

    @Test
    void aSavedPlanIsRevertedOnItsOwnDatabaseAndOnlyWithConsent() {
        shell.run("plan", "--out=plan.json", shell.file("schema.sql", CHANGED)).ok();
        shell.run("apply-from", "plan.json").ok();
        String id = shell.run("history").ok().out().split(" ", 2)[0];

        assertThat(shell.run("plan-revert", id).ok().sql())
                .containsExactly(
                        "ALTER TABLE public.prices RENAME COLUMN cents TO amount;",
                        "ALTER TABLE public.prices DROP COLUMN note;");
        assertThat(shell.run("apply-revert", "--force", "--dbname=postgres", id).err())
                .contains("this run went to");
        assertThat(shell.run("apply-revert", id).err()).contains("discards data", "--force");
        assertThat(shell.run("apply-revert", "nothing").err()).contains("no run has an id");
        shell.run("apply-revert", "--force", id).ok();

        assertThat(database.query("SELECT to_json(prices) FROM prices")).containsExactly("{\"id\":1,\"amount\":5}");
        assertThat(shell.run("history").ok().lines()).contains("  reverts " + id);
    }

    @Test
    void historyHasThePersonTheCommitTheUncommittedFilesAndTheNote() throws IOException, InterruptedException {
        shell.file("db/prices.sql", PRICES);
        shell.file("db/same.sql", "CREATE TABLE same ();\n");
        shell.file("db/deleted.sql", "CREATE TABLE deleted ();\n");
        git("init");
        git("config", "user.name", "Release Bot");
        git("add", ".");
        git("-c", "user.email=bot@example.com", "-c", "commit.gpgsign=false", "commit", "-m", "Start");
        git("rm", "db/deleted.sql");
        shell.file("db/prices.sql", CHANGED);
        shell.file("db/new.sql", "CREATE TABLE fresh ();\n");

        shell.run("apply", "--note=OPS-142", "db").ok();

        assertThat(shell.run("history", "ops-142").ok().out())
                .contains("by Release Bot (", "note: OPS-142")
                .contains("from commit " + git("rev-parse", "HEAD").substring(0, 10) + ", with 3 uncommitted files");
        assertThat(shell.run("history", "--json").ok().out())
                .contains("[ \"db/deleted.sql\", \"db/new.sql\", \"db/prices.sql\" ]");
        assertThat(shell.run("history", "OPS-143").ok().out()).isEmpty();
    }

    private String git(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("git"));
        command.addAll(List.of(arguments));
        Process git = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String said = new String(git.getInputStream().readAllBytes(), UTF_8);
        assertThat(git.waitFor()).as(said).isZero();
        return said;
    }
}

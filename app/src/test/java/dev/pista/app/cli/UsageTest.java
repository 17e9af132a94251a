package dev.pista.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Options, their sources and their mistakes, and the commands that need no database. */
class UsageTest {
    private static final String DROP_INDEX = "DROP INDEX public.i;";
    private static final String DROP_COLUMN = "ALTER TABLE public.t DROP COLUMN b;";

    @TempDir
    Path folder;

    private Shell shell;

    @BeforeEach
    void writeFiles() {
        shell = new Shell(folder);
        shell.file("old.sql", "CREATE TABLE t (a integer, b integer);\nCREATE INDEX i ON t (a);\n");
        shell.file("new.sql", "CREATE TABLE t (a integer);\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            plna                                        | unknown command plna
            plan                                        | expected at least one schema file
            plan --pasword=s3cret a.sql                 | unknown flag --pasword
            -n x dump                                   | unknown flag -n
            dump postgres://u:s3cret@h/d                | unexpected argument postgres://u:***@h/d
            plan --try-tx a.sql                         | unknown flag --try-tx
            plan a.sql --out                            | --out needs a value
            plan --out new.sql old.sql                  | --out would overwrite the SQL in new.sql
            plan --schemas= a.sql                       | --schemas: expected at least one schema
            apply-from                                  | expected PLAN
            apply --with-tx=false --try-tx a.sql        | --with-tx and --try-tx can't be used together
            apply --try-tx --lock-retries=0 a.sql       | --try-tx and --lock-retries can't be used together
            apply --lock-timeout=-1s a.sql              | --lock-timeout: must not be negative: -1s
            apply --dsql-no-wait-job a.sql              | --dsql-no-wait-job requires --engine dsql
            plan --allow-drop=tables a.sql              | --allow-drop: must be one of
            plan -m a=c;b=c a.sql                       | --schema-map: two schemas are mapped to c
            diff old.sql                                | exactly two files
            apply-from -n x plan.json                   | unknown flag -n
            lint --fix -r rules a.sql                   | --fix and --rules can't be used together
            lint --fix -                                | --fix cannot change standard input
            lint --format=script a.sql                  | --format: must be one of text, json, sarif for lint
            plan --format=sarif a.sql                   | --format: must be one of text, json, script
            dump --json --split=out                     | --json and --split can't be used together
            plan --engine dsql a.sql                    | --engine dsql is not supported
            """)
    void wrongUsageIsOneLineAndExit80(String arguments, String message) {
        Shell.Result result = shell.run(arguments.split(" "));
        assertThat(result.code()).isEqualTo(80);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).startsWith("pista: error: ").contains(message).hasLineCount(1);
        assertThat(result.err()).doesNotContain("s3cret");
    }

    @Test
    void aFlagBeatsAVariableWhichBeatsTheConfigFile() {
        shell.set("PISTA_CONFIG", shell.file("c.yml", "allow-drop: [index]\nwith-tx: true\ntry-tx: true\n"));
        assertThat(shell.run("diff", "old.sql", "new.sql").ok().sql()).containsExactly(DROP_INDEX);

        shell.set("PISTA_ALLOW_DROP", "column");
        assertThat(shell.run("diff", "old.sql", "new.sql").sql()).containsExactly(DROP_COLUMN);
        assertThat(shell.run("diff", "--allow-drop", "index", "old.sql", "new.sql")
                        .sql())
                .containsExactly(DROP_INDEX);
        assertThat(shell.run("diff", "--allow-drop=index", "--allow-drop=view,column", "old.sql", "new.sql")
                        .sql())
                .containsExactly(DROP_INDEX, DROP_COLUMN);

        shell.set("PISTA_ALLOW_DROP", "");
        assertThat(shell.run("diff", "old.sql", "new.sql").ok().sql()).isEmpty();
    }

    @Test
    void checkExits2OnlyForSomethingToRun() {
        assertThat(shell.run("diff", "--check", "old.sql", "new.sql").code()).isZero();
        assertThat(shell.run("diff", "--check", "new.sql", "old.sql").code()).isEqualTo(2);
        shell.set("PISTA_CHECK", "yes");
        assertThat(shell.run("diff", "new.sql", "old.sql").code()).isEqualTo(2);
        assertThat(shell.run("diff", "--check=false", "new.sql", "old.sql").code())
                .isZero();
    }

    @Test
    void aMistakeInAFileShowsItsLine() {
        Shell.Result result =
                shell.input("CREATE TABLE t (a integer);\nCRAETE INDEX;\n").run("diff", "old.sql", "-");
        assertThat(result.code()).isEqualTo(1);
        assertThat(result.err()).endsWith(" --> <stdin>:2:1\n  |\n2 | CRAETE INDEX;\n  | ^\n");
    }

    @Test
    void colourNeedsATerminalAndNoVeto() {
        assertThat(shell.run("diff", "new.sql", "old.sql").out()).doesNotContain("\u001b");
        assertThat(shell.onTerminal().run("diff", "new.sql", "old.sql").out()).contains("\u001b[");
        assertThat(shell.set("NO_COLOR", "1").run("diff", "new.sql", "old.sql").out())
                .doesNotContain("\u001b");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void thePagerIsUsedOnRequest() {
        shell.set("PISTA_PAGER", "sed 's/^/> /'");
        assertThat(shell.run("diff", "new.sql", "new.sql").out()).isEqualTo("-- No changes\n");
        assertThat(shell.run("--pager", "diff", "new.sql", "new.sql").out()).isEqualTo("> -- No changes\n");
        assertThat(shell.set("PISTA_PAGER", "exit 127")
                        .run("--pager", "diff", "new.sql", "new.sql")
                        .err())
                .contains("cannot run the pager");
    }

    @Test
    void lostOutputIsAFailure() throws IOException {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        assertThat(shell.run(closed, OutputStream.nullOutputStream(), "diff", "new.sql", "old.sql"))
                .isEqualTo(1);
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aReaderThatLeavesEarlyIsNoFailure() throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        try (OutputStream out = Channels.newOutputStream(pipe.sink())) {
            assertThat(shell.run(out, err, "diff", "new.sql", "old.sql")).isZero();
            assertThat(shell.run(out, err, "diff", "--check", "new.sql", "old.sql"))
                    .isEqualTo(2);
        }
        assertThat(err.toString(UTF_8)).isEmpty();
    }

    @Test
    void fmtRewritesWhatItCanAndLeavesTheRest() {
        String broken = shell.file("broken.sql", "CREATE TABLE (;");
        assertThat(shell.run("fmt", "--check", "new.sql")).isEqualTo(new Shell.Result(2, "new.sql\n", ""));
        assertThat(folder.resolve("new.sql")).hasContent("CREATE TABLE t (a integer);");

        Shell.Result result = shell.run("fmt", broken, "new.sql");
        assertThat(result.code()).isEqualTo(1);
        assertThat(result.out()).isEqualTo("new.sql\n");
        assertThat(result.err()).contains("broken.sql:1");
        assertThat(folder.resolve(broken)).hasContent("CREATE TABLE (;");
        assertThat(folder.resolve("new.sql")).hasContent("CREATE TABLE t (\n    a integer\n);");
        assertThat(shell.run("fmt", "--check", "new.sql").ok().out()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "plan",
                "apply",
                "apply-from",
                "dump",
                "diff",
                "compare",
                "fmt",
                "rehearse",
                "import",
                "gui",
                "demo",
                "completion"
            })
    void everyCommandHasHelpWithAnExample(String command) {
        assertThat(shell.run("--help").ok().out()).contains("  " + command + " ");
        assertThat(shell.run(command, "--help").ok().out().split("Examples:", 2)[1])
                .contains("pista " + command);
    }

    @ParameterizedTest
    @DisabledOnOs(OS.WINDOWS)
    @CsvSource(delimiter = '|', textBlock = """
            ap                       | apply apply-from apply-revert
            apply --lock-t           | --lock-timeout
            plan --allow-drop colu   | column
            plan --refuse-hazard = r | rewrite
            plan --format =          | text json script html markdown
            plan ne                  | new.sql
            """)
    void bashCompletes(String words, String expected) throws IOException {
        shell.file("completion", shell.run("completion").ok().out());
        Process bash = new ProcessBuilder("bash", "-c", """
                        source ./completion
                        COMP_WORDS=(pista $0) COMP_LINE="pista $0" COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                        _pista
                        echo ${COMPREPLY[*]}""", words)
                .directory(folder.toFile())
                .start();
        assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8)).isEqualTo(expected + "\n");
    }

    @Test
    void guiAndDemoHandOverToTheWindow() {
        shell.set("DISPLAY", ":0");
        shell.run("gui", "old.sql").ok();
        shell.run("demo").ok();
        assertThat(shell.run("gui", "nowhere").code()).isEqualTo(1);
        assertThat(shell.opened()).containsExactly(folder.resolve("old.sql").toString(), "demo");
    }
}

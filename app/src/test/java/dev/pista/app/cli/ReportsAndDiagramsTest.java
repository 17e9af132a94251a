package dev.pista.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code pista plan --format=html}, {@code --format=markdown} and {@code pista diagram}. */
class ReportsAndDiagramsTest {
    private static final String SCHEMA = """
            CREATE TABLE users (id int PRIMARY KEY, email text NOT NULL);
            CREATE TABLE orders (buyer int REFERENCES users);
            CREATE TABLE apart ();
            """;

    @TempDir
    Path folder;

    private final TestDatabase database = TestPostgres.create(
            "CREATE TABLE users (id int PRIMARY KEY, email text); INSERT INTO users VALUES (73514, NULL); ANALYZE;"
                    + "CREATE TABLE apart (); CREATE SCHEMA audit; CREATE TABLE audit.log ()");

    @AfterEach
    void drop() {
        database.close();
    }

    private Shell.Result run(String... arguments) {
        Shell shell = new Shell(folder).set("PISTA_CONN_STR", database.connectionString());
        shell.file("schema.sql", SCHEMA);
        return shell.run(arguments);
    }

    @ParameterizedTest
    @ValueSource(strings = {"html", "markdown"})
    void aReportHasTheTargetTheStepsAndThePreflightButNoPasswordOrRow(String format) {
        Shell.Result result = run("plan", "--format=" + format, "--preflight-rows=5s", "--check", "schema.sql");
        assertThat(result.code()).as(result.err()).isEqualTo(2);
        assertThat(result.out())
                .contains(
                        database.target().database(),
                        "ACCESS EXCLUSIVE",
                        "1 row, 8192 bytes",
                        "would fail. Preflight searched public.users")
                .containsPattern("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d UTC")
                .doesNotContain(
                        "73514", ":" + database.target().value(Keyword.PASSWORD).orElseThrow() + "@");
    }

    @Test
    void aRefusedPlanStillGetsItsReport() {
        Shell.Result result = run("plan", "--format=markdown", "--refuse-hazard=scan", "schema.sql");
        assertThat(result.code()).isEqualTo(3);
        assertThat(result.out())
                .containsPattern("\n> .*scan")
                .contains("+ ALTER TABLE public.users ADD COLUMN email text NOT NULL;");
        assertThat(run("plan", "--format=html", "--reverse", "schema.sql").code())
                .isEqualTo(80);
    }

    @Test
    void drawsTheFilesTheDatabaseOrThePlan() {
        assertThat(run("diagram", "schema.sql").ok().out())
                .startsWith("<svg")
                .contains(">orders<")
                .doesNotContain("audit");
        assertThat(run("diagram").ok().out()).contains(">audit.log<").doesNotContain("orders");
        assertThat(run("diagram", "--only-changes", "--format=mermaid", "schema.sql")
                        .ok()
                        .out())
                .contains("t_orders[\"orders (added)\"]", "now NOT NULL", "t_orders }o--o| t_users")
                .doesNotContain("apart");
        run("diagram", "--focus=users", "--out=users.png", "schema.sql").ok();
        assertThat(folder.resolve("users.png")).binaryContent().startsWith(0x89 - 0x100, 'P', 'N', 'G');
    }

    @Test
    void aDiagramReplacesNoOtherKindOfFile() {
        assertThat(run("diagram", "--out", "schema.sql").err()).contains("must end with .svg, .png or .mmd");
        assertThat(folder.resolve("schema.sql")).hasContent(SCHEMA);
        assertThat(run("diagram", "--focus=nothing", "schema.sql").err()).contains("the diagram has no table nothing");
    }
}

package dev.pista.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code pista compare} between two real databases. */
class CompareCommandTest {
    @TempDir
    Path folder;

    private final TestDatabase source = TestPostgres.create(
            "CREATE TABLE t (id integer, note text); COMMENT ON TABLE t IS '<b>'; CREATE SCHEMA app; CREATE TABLE app.u ();");
    private final TestDatabase target =
            TestPostgres.create("CREATE TABLE t (id integer); CREATE INDEX hotfix ON t (id);");

    @AfterEach
    void drop() {
        source.close();
        target.close();
    }

    private Shell.Result compare(String... flags) {
        return new Shell(folder)
                .run(Stream.of(
                                List.of("compare"),
                                List.of(flags),
                                List.of(source.connectionString(), target.connectionString()))
                        .flatMap(List::stream)
                        .toArray(String[]::new));
    }

    @Test
    void printsAPlanThatNeedsConsentToDropAndSaysWhatItLeftOut() {
        Shell.Result result = compare("--check", "--explain");
        assertThat(result.code()).isEqualTo(2);
        assertThat(result.sql())
                .containsExactly("ALTER TABLE public.t ADD COLUMN note text;", "COMMENT ON TABLE public.t IS '<b>';");
        assertThat(result.lines())
                .contains(
                        "-- Compared with " + source.target().describe(),
                        "-- brief, blocks reads and writes: public.t",
                        "-- skipped: DROP INDEX public.hotfix;");
        assertThat(result.err()).contains("this schema is not compared: app");

        target.execute(compare("--allow-drop=all", "-n", "public,app").ok().out());
        assertThat(compare("--check", "--allow-drop=all", "-n", "public,app")
                        .ok()
                        .lines())
                .contains("-- No changes");
    }

    @Test
    void printsJsonAndHtmlWithoutThePassword() {
        assertThat(compare("--format=json").ok().out()).startsWith("{").contains("\"lock\": \"ACCESS EXCLUSIVE\"");
        assertThat(compare("--format=html").ok().out())
                .startsWith("<!DOCTYPE html>")
                .contains("hotfix", "&lt;b&gt;")
                .doesNotContain(source.target().value(Keyword.PASSWORD).orElseThrow() + "@");
    }

    @Test
    void aReportIsPrintedEvenIfNoPlanCanBeMade() {
        source.execute("CREATE TABLE p (a integer, b integer) PARTITION BY LIST (a); CREATE TABLE q (whole p)");
        target.execute("CREATE TABLE p (a integer, b integer) PARTITION BY LIST (b); CREATE TABLE q (whole p)");
        Shell.Result result = compare("--format=html");
        assertThat(result.code()).isEqualTo(1);
        assertThat(result.out()).contains("table public.p", "No plan: ");
    }

    @Test
    void anEmptyOrMissingOperandIsAUsageError() {
        assertThat(new Shell(folder)
                        .run("compare", "", target.connectionString())
                        .err())
                .contains("the connection string of the source is empty");
        assertThat(new Shell(folder).run("compare", target.connectionString()).code())
                .isEqualTo(80);
    }
}

package dev.pista.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Options and statements that psql users write without a second thought. */
class UnusualInputTest {
    @TempDir
    Path folder;

    private Shell shell(TestDatabase database) {
        return new Shell(folder).set("PISTA_CONN_STR", database.connectionString());
    }

    @Test
    void aSchemaMayBeNamedInDoubleQuotes() {
        try (TestDatabase database = TestPostgres.create("""
                CREATE SCHEMA "My App"; CREATE TABLE "My App".one ();
                CREATE SCHEMA "a,""b"; CREATE TABLE "a,""b".two ()""")) {
            Shell shell = shell(database);
            String schemas = "--schemas=\"My App\", \"a,\"\"b\"";

            Shell.Result dump = shell.run("dump", schemas).ok();

            assertThat(dump.out()).contains("CREATE TABLE \"My App\".one", "CREATE TABLE \"a,\"\"b\".two");
            assertThat(shell.run("plan", "--check", schemas, shell.file("s.sql", dump.out()))
                            .ok()
                            .err())
                    .isEmpty();
            assertThat(shell.run("dump", "--schemas=My App", "--schema-map=\"My App\"=\"Your App\"")
                            .ok()
                            .out())
                    .contains("CREATE TABLE \"Your App\".one");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--with-tx", "--timing"})
    void aCopyToTheClientRunsAndItsRowsAreDiscarded(String flag) {
        try (TestDatabase database = TestPostgres.create("")) {
            Shell shell = shell(database);
            String script = """
                    CREATE TABLE t (n integer);
                    -- pista:execute
                    COPY (INSERT INTO t SELECT generate_series(1, 3) RETURNING 6 / (n - %d)) TO STDOUT WITH (FORMAT csv);
                    """;

            shell.run("apply", flag, shell.file("s.sql", script.formatted(0))).ok();
            Shell.Result failed = shell.run("apply", flag, shell.file("s.sql", script.formatted(3)));

            assertThat(failed.code()).isEqualTo(1);
            assertThat(failed.err()).contains("division by zero").doesNotContain("connection");
            assertThat(database.query("SELECT count(*) FROM t")).containsExactly("3");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE t (n integer) PARTITION BY LIST (n); CREATE TABLE u (whole t);",
                "CREATE TABLE t (n integer); CREATE VIEW v AS SELECT missing FROM t;",
                "CREATE TABLE t (LIKE other.missing);",
                "-- pista:renamed-from t\nCREATE TABLE u ();"
            })
    void theWarningsArePrintedWhenPlanningFails(String statements) {
        try (TestDatabase database = TestPostgres.create("CREATE TABLE t (n integer); CREATE TABLE u (whole t)")) {
            Shell shell = shell(database);
            String file = shell.file("s.sql", "CREATE ROLE reader;\n" + statements);

            for (String command : new String[] {"plan", "apply"}) {
                Shell.Result result = shell.run(command, file);
                assertThat(result.code()).as(result.out()).isEqualTo(1);
                assertThat(result.err()).containsSubsequence("ignored unsupported statement: CREATE ROLE", "error: ");
            }
        }
    }
}

package dev.pista.app.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pista.app.Main;
import dev.pista.engine.database.connect.ConnectionString;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.testing.SystemPrograms;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code status}, {@code plan --env} and {@code apply --env}. */
class EnvironmentsCommandTest {
    private static final String OLD = "CREATE TABLE orders (id int, code text);";
    private static final String NEW = "CREATE TABLE orders (id int, code text UNIQUE, note text);";
    private static final String TENANTS = Stream.of("t_a", "t_b", "t_c")
            .map(name -> "CREATE SCHEMA %1$s; SET search_path = %1$s;".formatted(name) + OLD)
            .collect(joining());

    @TempDir
    Path folder;

    private final TestDatabase database = TestPostgres.create(OLD + TENANTS);
    private final String address = ConnectionString.withoutSecrets(database.connectionString());
    private final String password = database.target().value(Keyword.PASSWORD).orElse("");
    private final String name = database.target().database();
    private Shell shell;

    @BeforeEach
    void makeProject() {
        shell = new Shell(folder)
                .set("PGPASSWORD", password)
                .set("PISTA_CONN_STR", address + " dbname=unused")
                .set("PISTA_DBNAME", "unused");
        shell.file("schema.sql", NEW);
        project("");
    }

    @AfterEach
    void drop() {
        database.close();
    }

    private void project(String more) {
        shell.file("pista.yml", """
                format-version: 1
                environments:
                  staging: {conn-string: %1$s}
                  production:
                    after: staging
                    conn-string: %1$s
                    tenants: t_*
                """.formatted(address) + more);
    }

    private static JsonNode json(Shell.Result result) throws IOException {
        return new ObjectMapper().readTree(result.ok().out());
    }

    @Test
    void aChangeGoesThroughStagingToProduction() throws IOException {
        Shell.Result status = shell.run("status", "--check");
        assertThat(status.code()).isEqualTo(2);
        assertThat(status.lines())
                .containsSubsequence(
                        "staging: 1 drifted",
                        "    missing column public.orders.note",
                        "production: 3 drifted",
                        "  drifted: %1$s/t_a, %1$s/t_b and %1$s/t_c".formatted(name),
                        "    missing column orders.note");
        Shell.Result plan = shell.run("plan", "--env=production", "--check");
        assertThat(plan.code()).isEqualTo(2);
        assertThat(plan.sql()).hasSize(2).allMatch(sql -> sql.startsWith("ALTER TABLE t_a.orders"));

        Shell.Result early = shell.run("apply", "--env=production");
        assertThat(early.code()).isEqualTo(1);
        assertThat(early.err())
                .contains(
                        "production comes after staging, which is not current",
                        "missing column public.orders.note",
                        "--skip-after");
        assertThat(shell.run("apply", "--env=production", "--skip-after", "--target=t_b")
                        .ok()
                        .out())
                .contains(": 1 applied");
        shell.run("apply", "--env=staging").ok();
        assertThat(shell.run("apply", "--env=production").ok().out())
                .contains(name + "/t_c: applied (2 committed)", ": 2 applied, 1 needed nothing");
        assertThat(json(shell.run("status", "--check", "--format=json")).findValuesAsText("state"))
                .containsExactly("current", "current", "current", "current");
    }

    @Test
    void aFlagBeatsTheEnvironmentWhichBeatsTheProject() {
        project("    refuse-hazard: [scan]\nrefuse-hazard: [rewrite]\n");
        shell.run("plan", "--env=staging").ok();
        assertThat(shell.run("plan", "--env=production").code()).isEqualTo(3);
        shell.run("plan", "--env=production", "--refuse-hazard=rewrite").ok();
    }

    @Test
    void aFailureNamesItsTargetAndAnUnreachableOneStopsAll() {
        database.execute("INSERT INTO t_b.orders VALUES (1, 'same'), (2, 'same')");
        project("  spare: {conn-string: [%1$s, %1$s dbname=gone]}\n".formatted(address));
        Shell.Result failed = shell.run("apply", "--env=production", "--skip-after", "--jobs=1");
        assertThat(failed.code()).isEqualTo(1);
        assertThat(failed.err()).contains(name + "/t_b: ", "1 applied, 1 failed, 1 not started");

        assertThat(shell.run("status", "--env=spare").ok().out()).contains("unreachable: gone");
        assertThat(shell.run("status", "--env=spare", "--check").code()).isEqualTo(1);
        assertThat(shell.run("apply", "--env=spare", "--keep-going").err())
                .contains("gone: failed to connect", "no target was changed");
        assertThat(database.query("SELECT * FROM pg_indexes WHERE schemaname = 'public'"))
                .isEmpty();
    }

    @Test
    void nothingWidensOrRedirectsACommandByMistake() {
        Map<String, String> messages = Map.of(
                "apply --target=t_a", "--target needs --env",
                "apply --env=", "there is no environment",
                "apply --env=prod", "the project has staging, production",
                "apply --env=staging --env=production", "one environment",
                "apply --env=staging --target=", "expected a pattern",
                "apply --env=staging --target=nothing", "the pattern nothing matches no target",
                "apply --env=staging -d other", "--dbname cannot be used with an environment",
                "apply --env=staging --jobs=0", "at least 1",
                "plan --env=staging --out=plan.json", "--out is for one database");
        messages.forEach((line, message) -> {
            Shell.Result result = shell.run(line.split(" "));
            assertThat(result.code()).as(line).isNotZero();
            assertThat(result.err()).as(line).contains(message);
        });
        assertThat(database.query("SELECT * FROM pg_indexes WHERE tablename = 'orders'"))
                .isEmpty();
    }

    @Test
    void theFileAloneRunsNoSshAndReadsNoKeychain() {
        project("  other: {conn-string: ssh=-not-a-host host=127.0.0.1, connection: Shop}\n");
        assertThat(shell.run("status", "--env=other").out())
                .contains("pass --allow-ssh", "only the window can use a saved connection");
        assertThat(shell.run("status", "--env=other", "--allow-ssh").out()).contains("ssh must be a host");
    }

    @Test
    void explainEstimatesFromWhatStagingTook() throws IOException {
        database.execute(
                "INSERT INTO orders SELECT g, g FROM generate_series(1, 12000) g; INSERT INTO t_a.orders TABLE orders; ANALYZE");
        String[] explain = {"plan", "--env=production", "--explain", "--format=json"};
        assertThat(json(shell.run(explain)).findValues("estimate")).isEmpty();
        shell.run("apply", "--env=staging").ok();
        assertThat(json(shell.run(explain)).findValues("estimate"))
                .singleElement()
                .satisfies(estimate -> {
                    assertThat(estimate.path("basis").asText()).isEqualTo("same_step");
                    assertThat(estimate.path("source").asText()).isEqualTo(name);
                    assertThat(estimate.path("seconds").asDouble()).isPositive();
                });
        shell.file("other.sql", NEW + "CREATE INDEX ON orders (id);");
        assertThat(json(shell.run("plan", "-c", address, "-d", name, "--explain", "--format=json", "other.sql"))
                        .findValuesAsText("basis"))
                .containsExactly("server_rate");
    }

    /** The process is killed while a target waits between two of its steps. */
    @ParameterizedTest
    @ValueSource(strings = {"t_a", "t_b", "t_c"})
    @EnabledIfSystemProperty(named = "matrix", matches = "true")
    void aKilledRolloutIsFinishedByRunningItAgain(String tenant) throws Exception {
        shell.file("schema.sql", NEW + "CREATE TABLE more ();");
        Connection writer = database.session("BEGIN; INSERT INTO " + tenant + ".orders VALUES (1, 'x')");
        List<String> apply = List.of("apply", "--env=production", "--skip-after", "--online", "--jobs=2");
        ProcessBuilder builder = SystemPrograms.java(Main.class, apply)
                .directory(folder.toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment()
                .putAll(Map.of(
                        "PGPASSWORD",
                        password,
                        "PISTA_HOME",
                        folder.resolve(".pista").toString()));
        Process process = builder.start();
        try {
            database.await("SELECT count(*) > 0 FROM pg_locks WHERE NOT granted AND relation = '" + tenant
                    + ".orders'::regclass");
        } finally {
            process.destroyForcibly().waitFor();
        }
        writer.close();
        assertThat(shell.run("status", "--env=production", "--check").code()).isEqualTo(2);
        shell.run(apply.toArray(String[]::new)).ok();
        shell.run("status", "--env=production", "--check").ok();
    }
}

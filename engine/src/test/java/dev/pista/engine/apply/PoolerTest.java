package dev.pista.engine.apply;

import static dev.pista.engine.apply.TestPlans.ddl;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.contentOf;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.ConnectionTest;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.testing.Eventually;
import dev.pista.engine.testing.SystemPrograms;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.session.PlanningSession;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Through a real PgBouncer. */
class PoolerTest {
    private static final ApplyOptions EXCLUSIVE = ApplyOptions.DEFAULTS.with(ApplyOptions.Exclusion.AT_ONCE);
    private static final String SCHEMA =
            "CREATE TABLE users (id int, CHECK (id IN (1, 2))); CREATE VIEW v AS SELECT id FROM users;";

    private final TestDatabase database = TestPostgres.create(SCHEMA);
    private Path config;
    private Process pooler;
    private Target pooled;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        String program = SystemPrograms.require("pgbouncer");
        Target direct = database.target();
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        String server = "host=%s port=%s dbname=%s user=postgres password=%s"
                .formatted(
                        direct.endpoints().get(0).host(),
                        direct.endpoints().get(0).port(),
                        direct.database(),
                        direct.value(Keyword.PASSWORD).orElseThrow());
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        config = Files.writeString(folder.resolve("pgbouncer.ini"), """
                [databases]
                transaction = %1$s pool_mode=transaction
                session = %1$s pool_mode=session
                default = %1$s
                single = %1$s pool_mode=transaction pool_size=1
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %2$s
                unix_socket_dir =
                auth_type = any
                """.formatted(server, port));
        boolean root = System.getProperty("user.name").equals("root");
        pooler = new ProcessBuilder(
                        root
                                ? List.of(program, "-u", "nobody", config.toString())
                                : List.of(program, config.toString()))
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        pooled = direct.with(Keyword.HOST, "127.0.0.1")
                .with(Keyword.PORT, String.valueOf(port))
                .withDatabase("transaction");
        Eventually.until(
                "PgBouncer listens",
                () -> ConnectionTest.run(pooled, new Cancellation()).size() > 1);
    }

    @AfterEach
    void stop() {
        if (pooler != null) {
            pooler.destroyForcibly();
        }
        database.close();
    }

    @Test
    void planningWorksAndLeavesNoSettingInThePool() {
        Target single = pooled.withDatabase("single");
        Scope scope = Scope.of(List.of("public"), Set.of());
        String settings = "SELECT name, setting FROM pg_settings WHERE source = 'session'";
        TestDatabase otherClient = new TestDatabase(single);
        List<String> before = otherClient.query(settings);
        try (PlanningSession session = PlanningSession.open(single, scope, new Cancellation())) {
            ParsedFiles files =
                    new SchemaParser().parse(List.of(new SourceFile("schema.sql", SCHEMA)), scope.searchPath());
            assertThat(session.plan(files, PlanOptions.of(scope)).steps()).isEmpty();
        }
        assertThat(otherClient.query(settings)).isEqualTo(before);
    }

    @Test
    void transactionPoolingIsRefusedBeforeAnyLockIsTaken() {
        assertThat(ConnectionTest.run(pooled, new Cancellation()))
                .last()
                .satisfies(finding -> assertThat(finding.message()).contains("transaction pooler"));
        assertThat(new RunningApply(pooled, EXCLUSIVE, connection -> TestPlans.of(ddl("CREATE TABLE t ();")))
                        .outcome()
                        .error())
                .hasMessageContaining("is a transaction pooler");
        assertThat(new RunningApply(database.target(), EXCLUSIVE, connection -> TestPlans.of())
                        .outcome()
                        .error())
                .isNull();
    }

    @Test
    void sessionPoolingWorksAndPassesACancelOn() {
        database.session("BEGIN; TABLE users");
        RunningApply run = new RunningApply(
                pooled.withDatabase("session"),
                EXCLUSIVE,
                connection -> TestPlans.of(ddl("CREATE TABLE t ();"), ddl("DROP VIEW v;"), ddl("DROP TABLE users;")));
        run.await(ApplyEvent.Blocked.class);
        assertThat(run.cancel().summary()).isEqualTo("2 committed, 1 rolled back");
    }

    @Test
    void aBackendThatIsSwappedMidwayStopsTheRun() {

        Target changing = pooled.withDatabase("default");
        TestDatabase otherClient = new TestDatabase(changing);
        RunningApply run = new RunningApply(changing, EXCLUSIVE, connection -> {
            switchToTransactionPooling();
            TestDatabase.execute(connection, "SELECT 1");
            otherClient.session("BEGIN; SELECT 1");
            return TestPlans.of(ddl("CREATE TABLE t ();"));
        });
        assertThat(run.outcome().error()).hasMessageContaining("has swapped backend");
        assertThat(database.holds("SELECT to_regclass('t') IS NULL")).isTrue();
        otherClient.close();
    }

    private void switchToTransactionPooling() {
        assertThatNoException().isThrownBy(() -> {
            Files.writeString(config, "pool_mode = transaction\n", StandardOpenOption.APPEND);
            new ProcessBuilder("/bin/sh", "-c", "kill -HUP " + pooler.pid())
                    .start()
                    .waitFor();
        });
        Eventually.until(
                "PgBouncer reloads",
                () -> contentOf(config.resolveSibling("log").toFile()).contains("SIGHUP"));
    }
}

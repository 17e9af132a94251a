package dev.pista.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.database.connect.Endpoint;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command finds its database and password where psql would. */
class ConnectionSourcesTest {
    private static final TestDatabase DATABASE = TestPostgres.create("CREATE TABLE found ()");
    private static final Endpoint SERVER = DATABASE.target().endpoints().get(0);
    private static final String PASSWORD =
            DATABASE.target().value(Keyword.PASSWORD).orElseThrow();

    @TempDir
    Path home;

    private Shell shell;

    @BeforeEach
    void open() {
        shell = new Shell(home)
                .set("PGSYSCONFDIR", home.toString())
                .set("PGHOST", SERVER.host())
                .set("PGPORT", String.valueOf(SERVER.port()));
    }

    @AfterAll
    static void drop() {
        DATABASE.close();
    }

    private void assertConnects(String connectionString) {
        Shell.Result result = shell.run("dump", "-c", connectionString).ok();
        assertThat(result.out()).contains("public.found").doesNotContain(PASSWORD);
    }

    @Test
    void byVariablesAlone() {
        shell.set("PGUSER", "postgres")
                .set("PGDATABASE", DATABASE.target().database())
                .set("PGPASSWORD", PASSWORD);
        assertConnects("");
    }

    @Test
    void byAServiceAndAPasswordFileThatIsPrivate() throws IOException {
        shell.file(
                ".pg_service.conf",
                "[shop]\nuser=postgres\nconnect_timeout=60\ndbname="
                        + DATABASE.target().database());
        Path passwords = home.resolve(shell.file(".pgpass", "*:*:*:postgres:" + PASSWORD));
        Files.setPosixFilePermissions(passwords, PosixFilePermissions.fromString("rw-r--r--"));
        assertThat(shell.run("dump", "-c", "service=shop").err())
                .contains(".pgpass is ignored because others have access");
        Files.setPosixFilePermissions(passwords, PosixFilePermissions.fromString("rw-------"));
        assertConnects("service=shop");
    }

    @Test
    void byAPasswordCommand() {
        shell.set("PISTA_PASSWORD_COMMAND", "echo " + PASSWORD);
        assertConnects(DATABASE.target().describe());
    }

    @Test
    void aFailureIsOneLineWithoutThePassword() {
        Shell.Result result = shell.run("dump", "-c", "user=postgres password=hunter");
        assertThat(result.code()).isEqualTo(1);
        assertThat(result.err())
                .startsWith("pista: error: failed to connect to database: " + SERVER)
                .hasLineCount(1)
                .doesNotContain("hunter");
    }
}

package dev.pista.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The flags reach the planner, whose own tests say what they mean in full. */
class PlanSwitchesTest {
    private static final String USERS = "CREATE TABLE users (id integer);\n";
    private static final String CHECK = "ALTER TABLE users ADD CONSTRAINT positive CHECK (id > 0)";

    @Test
    void assumeValidatedLeavesRowsThatBreakAnUnvalidatedCheck(@TempDir Path folder) {
        try (TestDatabase database =
                TestPostgres.create(USERS + "INSERT INTO users VALUES (0);" + CHECK + " NOT VALID")) {
            Shell shell = new Shell(folder).set("PISTA_CONN_STR", database.connectionString());
            String schema = shell.file("schema.sql", USERS + CHECK + ";");

            assertThat(shell.run("apply", schema).err()).contains("is violated by some row");
            shell.run("apply", "--assume-validated", schema).ok();
            shell.run("plan", "--check", "--assume-validated", schema).ok();
        }
    }

    @Test
    void disableIndexConcurrentlyLetsThePlanRunInOneTransaction(@TempDir Path folder) {
        try (TestDatabase database = TestPostgres.create(USERS)) {
            Shell shell = new Shell(folder).set("PISTA_CONN_STR", database.connectionString());
            String schema = shell.file("schema.sql", USERS + "CREATE INDEX CONCURRENTLY users_idx ON users (id);");

            assertThat(shell.run("apply", "--with-tx", schema).err()).contains("CONCURRENTLY");
            shell.run("apply", "--with-tx", "--disable-index-concurrently", schema)
                    .ok();
            shell.run("plan", "--check", schema).ok();
        }
    }
}

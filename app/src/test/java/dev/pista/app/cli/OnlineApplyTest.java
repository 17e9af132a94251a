package dev.pista.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.testing.Eventually;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A concurrent index build waits for every older transaction, which a short lock timeout would cut off. */
class OnlineApplyTest {
    private static final String USERS = "CREATE TABLE users (id integer);\n";
    private static final String WAITED_PAST_THE_TIMEOUT = """
            SELECT count(*) = 1 FROM pg_locks l JOIN pg_stat_activity a USING (pid)
            WHERE a.datname = current_database() AND l.waitstart < clock_timestamp() - interval '300ms'""";

    @Test
    void withRetriesItOutwaitsALongTransactionAndWithoutThemItStops(@TempDir Path folder) throws Exception {
        try (TestDatabase database = TestPostgres.create(USERS)) {
            Shell shell = new Shell(folder)
                    .set("PISTA_CONN_STR", database.connectionString())
                    .set("PISTA_ONLINE", "true")
                    .set("PISTA_LOCK_TIMEOUT", "50ms");
            String schema = shell.file("schema.sql", USERS + "CREATE INDEX users_idx ON users (id);");
            Connection writer = database.session("BEGIN; INSERT INTO users VALUES (1)");
            assertThat(shell.run("apply", schema).err()).contains("lock timeout", "index public.users_idx is invalid");

            CompletableFuture<Shell.Result> patient =
                    CompletableFuture.supplyAsync(() -> shell.run("apply", "--lock-retries=1", schema));
            Eventually.until("the apply waits", () -> patient.isDone() || database.holds(WAITED_PAST_THE_TIMEOUT));
            TestDatabase.execute(writer, "COMMIT");
            patient.get(2, TimeUnit.MINUTES).ok();
            shell.run("plan", "--check", schema).ok();
        }
    }
}

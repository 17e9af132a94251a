package dev.pista.engine.database.catalog;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Table;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Reading while other sessions lock, drop and build. */
class BusyCatalogTest {
    private static final List<String> PUBLIC = List.of("public");
    private static final String SOMEONE_WAITS = """
            SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE '%s'""";

    private final TestDatabase database = TestPostgres.create("""
            CREATE TABLE checked (n int CHECK (n > 0));
            CREATE TABLE plain (id serial PRIMARY KEY, name text DEFAULT 'x')""");
    private final ExecutorService background = Executors.newCachedThreadPool();

    @AfterEach
    void close() {
        database.close();
        background.shutdownNow();
    }

    @Test
    void theWaitForALockEndsAndNamesWhoHoldsIt() throws SQLException {
        try (Connection blocker = database.session("SET application_name = migrator; BEGIN; LOCK checked");
                Connection reader = database.session("SET lock_timeout = '200ms'")) {
            String pid = database.query("SELECT pid FROM pg_stat_activity WHERE application_name = 'migrator'")
                    .get(0);

            assertThatThrownBy(() -> CatalogReader.read(reader, PUBLIC))
                    .isInstanceOf(PistaException.class)
                    .hasMessageContainingAll(
                            "200 ms",
                            "pid " + pid,
                            "migrator",
                            "idle in transaction",
                            "holds ACCESS EXCLUSIVE on public.checked");

            TestDatabase.execute(blocker, "ROLLBACK");
            assertThat(CatalogReader.read(reader, PUBLIC).schema().all(Table.class))
                    .hasSize(2);
        }
    }

    @Test
    void aLockedTableWithNoExpressionOverItsColumnsIsNoObstacle() throws SQLException {
        try (Connection blocker = database.session("BEGIN; LOCK plain");
                Connection reader = database.session("SET lock_timeout = '200ms'")) {
            assertThat(CatalogReader.read(reader, PUBLIC).schema().all(Table.class))
                    .hasSize(2);
            TestDatabase.execute(blocker, "ROLLBACK");
        }
    }

    @Test
    void aTableThatIsDroppedMeanwhileIsAbsent() throws Exception {
        assertThat(readWhile("DROP TABLE checked").all(Table.class))
                .extracting(table -> table.name().name())
                .containsExactly("plain");
    }

    @Test
    void aColumnThatIsRenamedMeanwhileHasOneName() throws Exception {
        Schema schema = readWhile("ALTER TABLE checked RENAME n TO amount");
        Name table = new Name("public", "checked");

        assertThat(requireNonNull(schema.table(table)).columns())
                .extracting(Column::name)
                .containsExactly("amount");
        assertThat(schema.members(table, Constraint.class))
                .extracting(Constraint::body)
                .containsExactly(new Constraint.Check(new Expression("(amount > 0)"), false));
    }

    private Schema readWhile(String change) throws Exception {
        try (Connection changer = database.session("BEGIN; " + change);
                Connection reader = database.session("SET lock_timeout = '2min'")) {
            Future<Snapshot> reading = background.submit(() -> CatalogReader.read(reader, PUBLIC));
            database.await(SOMEONE_WAITS.formatted("%pg_relation_size%"));
            TestDatabase.execute(changer, "COMMIT");
            return reading.get().schema();
        }
    }

    @Test
    void anIndexIsBeingBuiltOnlyWhileItsSessionLasts() throws Exception {
        Name index = new Name("public", "by_name");
        try (Connection writer = database.session("BEGIN; INSERT INTO plain DEFAULT VALUES");
                Connection owner = database.connect();
                Connection stranger = database.session("SET ROLE pg_signal_backend")) {
            Future<?> build =
                    background.submit(() -> database.execute("CREATE INDEX CONCURRENTLY by_name ON plain (name)"));
            database.await(SOMEONE_WAITS.formatted("CREATE INDEX%"));

            assertThat(CatalogReader.read(owner, PUBLIC).indexesBeingBuilt()).containsExactly(index);
            assertThat(CatalogReader.read(stranger, PUBLIC).indexesBeingBuilt()).containsExactly(index);

            database.query(
                    "SELECT pg_cancel_backend(pid) FROM pg_stat_progress_create_index WHERE datname = current_database()");
            assertThatThrownBy(build::get).isInstanceOf(ExecutionException.class);
            TestDatabase.execute(writer, "ROLLBACK");
            Snapshot afterwards = CatalogReader.read(owner, PUBLIC);

            assertThat(afterwards.indexesBeingBuilt()).isEmpty();
            assertThat(afterwards.schema().all(Index.class))
                    .extracting(Index::valid)
                    .containsExactly(false);
        }
    }
}

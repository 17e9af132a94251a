package dev.pista.engine.plan.locks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.RelationLock;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.TableSize;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.workflow.session.OfflinePlanner;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the migration cases cannot measure: sizes, counts, held locks, and labels without a server. */
class LockAnalyzerTest {
    private static final Name ITEMS = new Name("public", "items");

    @Test
    void sumsSizesAndIndexesOverPartitions() {
        String schema = """
                CREATE TABLE items (id integer PRIMARY KEY, v %s) PARTITION BY RANGE (id);
                CREATE TABLE items_low PARTITION OF items FOR VALUES FROM (0) TO (100);
                CREATE TABLE items_rest PARTITION OF items DEFAULT;
                """;
        try (TestDatabase database = TestPostgres.create(
                schema.formatted("integer") + "INSERT INTO items SELECT generate_series(1, 1000); ANALYZE items")) {
            long bytes = Long.parseLong(
                    database.query("SELECT pg_relation_size('items_low') + pg_relation_size('items_rest')")
                            .get(0));

            List<Effect> effects = Plans.of(database, schema.formatted("bigint"))
                    .steps()
                    .get(0)
                    .impact()
                    .effects();

            assertThat(effects).singleElement().satisfies(effect -> {
                assertThat(effect.table()).isEqualTo(ITEMS);
                assertThat(effect.size())
                        .extracting(TableSize::rows, TableSize::bytes)
                        .containsExactly(1000L, bytes);
                assertThat(effect.partitions()).isEqualTo(2);
                assertThat(effect.indexesRebuilt()).isEqualTo(2);
            });
        }
    }

    @Test
    void countsOnlyTheIndexesThatAreBuiltAnew() {
        String schema = """
                CREATE TABLE items (id integer PRIMARY KEY, v varchar(%s));
                CREATE INDEX kept ON items (v);
                CREATE INDEX rebuilt ON items (v) WHERE id > 0;
                """;
        try (TestDatabase database = TestPostgres.create(schema.formatted(10))) {
            Step step = Plans.step(Plans.of(database, schema.formatted(20)), "SET DATA TYPE");
            String files = "SELECT relfilenode FROM pg_class WHERE relname IN ('items_pkey', 'kept', 'rebuilt')";
            List<String> before = database.query(files);

            database.execute(step.sql());

            assertThat(database.query(files))
                    .filteredOn(file -> !before.contains(file))
                    .hasSize(1);
            assertThat(step.impact().effects())
                    .containsExactly(new Effect(ITEMS, LockMode.ACCESS_EXCLUSIVE, Work.SCAN, null, 1, 0, 0));
        }
    }

    @Test
    void stepsOfAGroupHoldWhatEarlierOnesTook() {
        String schema = "CREATE TABLE items (v %s); CREATE VIEW shown AS SELECT v FROM items;";
        try (TestDatabase database = TestPostgres.create(schema.formatted("integer"))) {
            Plan plan = Plans.of(database, schema.formatted("bigint"));

            RelationLock view = new RelationLock(new Name("public", "shown"), LockMode.ACCESS_EXCLUSIVE);
            assertThat(Plans.step(plan, "DROP VIEW").impact())
                    .isEqualTo(new Impact(List.of(), List.of(view), List.of()));
            assertThat(Plans.step(plan, "SET DATA TYPE").impact().heldLocks()).containsExactly(view);
            assertThat(Plans.step(plan, "CREATE OR REPLACE VIEW").impact().heldLocks())
                    .containsExactly(view, new RelationLock(ITEMS, LockMode.ACCESS_EXCLUSIVE));
        }
    }

    @Test
    void inOneTransactionAWeakStepStillHoldsTheStrongLock() {
        try (TestDatabase database = TestPostgres.create("CREATE TABLE items (id integer)")) {
            Plan plan =
                    Plans.of(database, "CREATE TABLE items (id integer, v text); COMMENT ON COLUMN items.v IS 'new';");

            assertThat(Plans.step(plan, "COMMENT").impact().strongestLock()).contains(LockMode.SHARE_UPDATE_EXCLUSIVE);
            Plan whole = LockAnalyzer.asOneTransaction(plan);
            assertThat(Plans.step(whole, "ADD COLUMN").impact().heldLocks()).isEmpty();
            assertThat(Plans.step(whole, "COMMENT").impact().heldLocks())
                    .containsExactly(new RelationLock(ITEMS, LockMode.ACCESS_EXCLUSIVE));
        }
    }

    @Test
    void withoutAServerTypesAndCallsAreUnsure() {
        Plan plan = OfflinePlanner.plan(
                Plans.parse("CREATE TABLE items (v varchar(9));").declarations(),
                Plans.parse(
                                "CREATE TABLE items (v text, called timestamptz DEFAULT now(), fixed numeric(3) DEFAULT 1::numeric(3), numbered serial);")
                        .declarations(),
                Plans.options());

        assertThat(Stream.of("SET DATA TYPE", "COLUMN called", "COLUMN fixed", "COLUMN numbered"))
                .extracting(text -> Plans.step(plan, text).impact().heaviestWork())
                .containsExactly(Work.MAY_REWRITE, Work.MAY_REWRITE, Work.NONE, Work.REWRITE);
    }

    @Test
    void conflictsAreTheServers() throws SQLException {
        try (TestDatabase database = TestPostgres.create("CREATE TABLE items ()");
                Connection holder = database.connect();
                Connection asker = database.connect()) {
            for (LockMode held : LockMode.values()) {
                TestDatabase.execute(holder, "BEGIN; LOCK items IN " + held.label() + " MODE");
                assertThat(
                                database.query(
                                        "SELECT mode FROM pg_locks WHERE relation = 'items'::regclass AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"))
                        .map(LockMode::ofServerName)
                        .containsExactly(held);
                for (LockMode asked : LockMode.values()) {
                    Throwable refusal = catchThrowable(
                            () -> Connections.execute(asker, "BEGIN; LOCK items IN " + asked.label() + " MODE NOWAIT"));
                    TestDatabase.execute(asker, "ROLLBACK");
                    assertThat(asked.conflictsWith(held))
                            .as(asked + " against " + held)
                            .isEqualTo(refusal != null);
                }
                TestDatabase.execute(holder, "ROLLBACK");
            }
        }
    }
}

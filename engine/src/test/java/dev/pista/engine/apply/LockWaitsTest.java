package dev.pista.engine.apply;

import static dev.pista.engine.apply.ApplyOptions.DEFAULTS;
import static dev.pista.engine.apply.TestPlans.grouped;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.apply.ApplyOptions.Retries;
import dev.pista.engine.apply.ApplyOptions.Transaction;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.DaemonThreads;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.database.embedded.EmbeddedServer;
import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.RelationLock;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.schema.Name;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Applies that need several locks, against sessions that hold them. */
class LockWaitsTest {
    private static final String KEYS = """
            CREATE TABLE parent (id integer PRIMARY KEY);
            CREATE TABLE child (parent integer REFERENCES parent);
            """;
    private static final String WAITING =
            "SELECT count(*) = %s FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
    private static final ApplyOptions ONE_SECOND = DEFAULTS.with(new Timeouts(Duration.ofSeconds(1), null, false));
    private static final int HOLDERS = 6;

    private final TestDatabase database = TestPostgres.create("");

    @AfterEach
    void drop() {
        database.close();
    }

    private RunningApply start(ApplyOptions options, String schema) {
        return new RunningApply(database.target(), options, TestPlans.toReach(schema));
    }

    private Connection reader(String relation) {
        return database.session("BEGIN; SELECT count(*) FROM " + relation);
    }

    private static String numbered(String sql) {
        return IntStream.range(0, HOLDERS)
                .mapToObj(n -> sql.replace("#", "" + n))
                .collect(joining("\n"));
    }

    private static CompletableFuture<Void> inBackground(Connection client, String sql) {
        return CompletableFuture.runAsync(
                () -> TestDatabase.execute(client, sql), work -> DaemonThreads.start("client", work));
    }

    private static Step labelled(Step step, String table, LockMode lock, Work work) {
        Effect effect = new Effect(new Name("public", table), lock, work, null, 0, 0, 0);
        return step.withImpact(new Impact(List.of(effect), List.of(), List.of()));
    }

    /** A role that owns the child, and may refer to the parent but not lock it. */
    private Target ownerOfTheChild() {
        String role = database.target().database() + "_owner";
        database.execute("CREATE ROLE %1$s; ALTER TABLE child OWNER TO %1$s; GRANT SELECT, REFERENCES ON parent TO %1$s"
                .formatted(role));
        return database.targetAs(role);
    }

    /** Each holder lets go before the timeout, so one that starts anew for each lock would never fire. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PARTITION BY LIST (k)  | CREATE TABLE h# PARTITION OF t FOR VALUES IN (#);
            ''                     | CREATE TABLE h# () INHERITS (t);
            ''                     | CREATE TABLE h# (id int, k int, FOREIGN KEY (id, k) REFERENCES t (id, k));
            ''                     | CREATE MATERIALIZED VIEW h# AS SELECT n FROM t;
            """)
    void theLockTimeoutBoundsTheWholeWait(String clause, String holder) {
        String schema =
                "CREATE TABLE t (id integer, n integer, k int, UNIQUE (id, k)) " + clause + ";" + numbered(holder);
        database.execute(schema);
        Map<Integer, Connection> readers = IntStream.range(0, HOLDERS)
                .mapToObj(n -> reader("h" + n))
                .collect(toMap(LockWaitsTest::pid, reader -> reader));
        RunningApply run = start(ONE_SECOND, schema.replace("integer", "bigint"));
        run.await(ApplyEvent.Blocked.class);
        while (!run.hasEnded()) {
            new Cancellation().await(Duration.ofMillis(500));
            database.query(
                            "SELECT unnest(pg_blocking_pids(pid)) FROM pg_stat_activity WHERE datname = current_database()")
                    .forEach(pid -> TestDatabase.execute(readers.get(Integer.valueOf(pid)), "COMMIT"));
        }
        assertThat(run.outcome().error()).hasMessageContaining("lock timeout");
    }

    private static int pid(Connection connection) {
        try {
            return Connections.announcedPid(connection);
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    @Test
    void theLockTimeoutDoesNotBoundTheWork() {
        database.execute(KEYS);
        Step first = labelled(grouped(1, "SELECT pg_sleep(0.4);"), "parent", LockMode.ACCESS_EXCLUSIVE, Work.SCAN);
        Step second = labelled(
                grouped(1, "CREATE TABLE seen AS SELECT current_setting('lock_timeout');"),
                "child",
                LockMode.SHARE,
                Work.NONE);
        ApplyOptions options = DEFAULTS.with(new Timeouts(Duration.ofMillis(100), null, false));
        assertThat(new RunningApply(database.target(), options, connection -> TestPlans.of(first, second)).fates())
                .containsOnly("committed");
        assertThat(database.query("TABLE seen")).containsExactly("100ms");
    }

    @Test
    void aScanDoesNotRunUnderTheStrongerLockOfALaterStep() {
        database.execute(KEYS);
        String look = "CREATE TABLE seen AS SELECT mode FROM pg_locks WHERE relation = 'parent'::regclass;";
        Step scan = labelled(grouped(1, look), "parent", LockMode.SHARE, Work.SCAN);
        Step swap =
                labelled(grouped(1, "ALTER TABLE parent ADD x int;"), "parent", LockMode.ACCESS_EXCLUSIVE, Work.NONE);
        assertThat(new RunningApply(database.target(), DEFAULTS, connection -> TestPlans.of(scan, swap)).fates())
                .containsOnly("committed");
        assertThat(database.query("TABLE seen")).containsExactly("ShareLock");
    }

    @Test
    void replacingAViewLeavesItsTablesOpen() {
        String schema = KEYS + "CREATE VIEW v AS SELECT id FROM parent;";
        database.execute(schema);
        reader("parent");
        ApplyOptions options = ONE_SECOND.with(Transaction.REQUIRED);
        assertThat(start(options, schema.replace("FROM parent", "FROM parent WHERE id > 0"))
                        .fates())
                .containsOnly("committed");
    }

    /** The client asks after our own deadlock check has passed, so the server would pick it as the victim. */
    @ParameterizedTest
    @CsvSource({
        "parent, child, PER_STATEMENT",
        "child, parent, PER_STATEMENT",
        "parent, child, REQUIRED",
        "child, parent, REQUIRED"
    })
    void aClientThatTakesTheTablesInEitherOrderNeverFails(String first, String second, Transaction transaction) {
        database.execute(KEYS);
        Connection client = reader(first);
        RunningApply run = start(DEFAULTS.with(transaction), KEYS.replace("integer", "bigint"));
        run.await(ApplyEvent.Blocked.class, blocked -> blocked.waited().toMillis() > 1200);
        TestDatabase.execute(client, "SELECT count(*) FROM " + second + "; COMMIT");
        assertThat(run.fates()).containsOnly("committed");
    }

    @Test
    void busyClientsOfTheTablesAndTheirViewSurviveTheWideningOfAKey() {
        String schema = KEYS + "CREATE VIEW v AS SELECT id FROM parent JOIN child ON parent = id;";
        database.execute(
                schema + "INSERT INTO parent SELECT generate_series(1, 50000); INSERT INTO child TABLE parent");
        Cancellation done = new Cancellation();
        List<CompletableFuture<Void>> clients = Stream.of(
                        "INSERT INTO child VALUES (1)",
                        "SELECT FROM child LIMIT 1; SELECT pg_sleep(0.01); SELECT FROM parent LIMIT 1",
                        "SELECT FROM parent LIMIT 1; SELECT pg_sleep(0.01); INSERT INTO child VALUES (2)",
                        "SELECT FROM v LIMIT 1")
                .map(sql -> {
                    Connection client = database.session(sql);
                    Runnable loop = () -> {
                        while (!done.await(Duration.ofMillis(20))) {
                            TestDatabase.execute(client, sql);
                        }
                    };
                    return CompletableFuture.runAsync(loop, work -> DaemonThreads.start("client", work));
                })
                .toList();
        try {
            assertThat(start(DEFAULTS, schema.replace("integer", "bigint")).fates())
                    .containsOnly("committed");
        } finally {
            done.request();
        }
        clients.forEach(CompletableFuture::join);
    }

    @Test
    void aClientThatAlreadyWaitsForUsIsNotWaitedFor() {
        database.execute(KEYS);
        Connection holder = reader("parent");
        Connection client = reader("child");
        Step one =
                labelled(grouped(1, "ALTER TABLE parent ADD x int;"), "parent", LockMode.ACCESS_EXCLUSIVE, Work.NONE);
        Step other =
                labelled(grouped(1, "ALTER TABLE child ADD x int;"), "child", LockMode.ACCESS_EXCLUSIVE, Work.NONE);
        RunningApply run = new RunningApply(database.target(), DEFAULTS, connection -> TestPlans.of(one, other));
        database.await(WAITING.formatted(1));
        CompletableFuture<Void> queued = inBackground(client, "SELECT count(*) FROM parent; COMMIT");
        database.await(WAITING.formatted(2));
        TestDatabase.execute(holder, "COMMIT");
        queued.join();
        assertThat(run.fates()).containsOnly("committed");
        assertThat(run.events(ApplyEvent.GaveWay.class)).hasSize(1);
    }

    @Test
    void aViewThatWasGivenWayOverIsLockedFirstAndKeepsItsOptions() {
        String schema = KEYS + "CREATE VIEW v WITH (security_barrier) AS SELECT parent FROM child WITH CHECK OPTION;";
        database.execute(schema);
        Connection client = reader("v");
        Step table =
                labelled(grouped(1, "ALTER TABLE parent ADD x int;"), "parent", LockMode.ACCESS_EXCLUSIVE, Work.NONE);
        Step view = grouped(1, "ALTER VIEW v RENAME parent TO other;")
                .withImpact(new Impact(
                        List.of(),
                        List.of(new RelationLock(new Name("public", "v"), LockMode.ACCESS_EXCLUSIVE)),
                        List.of()));
        RunningApply run = new RunningApply(database.target(), DEFAULTS, connection -> TestPlans.of(table, view));
        database.await(WAITING.formatted(1));
        TestDatabase.execute(client, "SELECT count(*) FROM parent");
        run.await(ApplyEvent.GaveWay.class);
        database.await(WAITING.formatted(1));
        assertThat(
                        database.query(
                                "SELECT count(*) FROM pg_locks WHERE relation = 'parent'::regclass AND mode = 'AccessExclusiveLock'"))
                .containsExactly("0");
        TestDatabase.execute(client, "COMMIT");
        assertThat(run.fates()).containsOnly("committed");
        assertThat(database.query("SELECT cardinality(reloptions) FROM pg_class WHERE relname = 'v'"))
                .containsExactly("2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRoleThatMayNotLockTheReferencedTableStillGivesWay(boolean adds) {
        String without = KEYS.replace(" REFERENCES parent", "");
        database.execute(adds ? without : KEYS);
        Target owner = ownerOfTheChild();
        Connection client = database.session("BEGIN; INSERT INTO parent VALUES (1)");
        RunningApply run = new RunningApply(owner, DEFAULTS, TestPlans.toReach(adds ? KEYS : without));
        run.await(ApplyEvent.Blocked.class, blocked -> blocked.waited().toMillis() > 1200);
        TestDatabase.execute(client, "INSERT INTO child VALUES (1); COMMIT");
        assertThat(run.fates()).containsOnly("committed");
        assertThat(run.events(ApplyEvent.GaveWay.class)).isNotEmpty();
    }

    @Test
    void withoutTheWatchingConnectionItLetsGoInTime() {
        database.execute(KEYS);
        Target owner = ownerOfTheChild();
        database.execute(
                "ALTER TABLE parent OWNER TO %1$s; ALTER ROLE %1$s CONNECTION LIMIT 1".formatted(owner.user()));
        Connection client = reader("child");
        Step one =
                labelled(grouped(1, "ALTER TABLE parent ADD x int;"), "parent", LockMode.ACCESS_EXCLUSIVE, Work.NONE);
        Step other =
                labelled(grouped(1, "ALTER TABLE child ADD x int;"), "child", LockMode.ACCESS_EXCLUSIVE, Work.NONE);
        RunningApply run = new RunningApply(owner, DEFAULTS, connection -> TestPlans.of(one, other));
        run.await(ApplyEvent.GaveWay.class);
        TestDatabase.execute(client, "SELECT count(*) FROM parent; COMMIT");
        assertThat(run.fates()).containsOnly("committed");
    }

    @Test
    void aGuardSeesRowsThatWereCommittedWhileItWaited() {
        database.execute(KEYS + "ALTER DATABASE " + database.target().database()
                + " SET default_transaction_isolation = 'repeatable read'");
        Connection writer = database.session("BEGIN; INSERT INTO parent VALUES (1)");
        Step step = Plans.guarded(
                TestPlans.ddl("DROP TABLE child;"),
                List.of("DO $$BEGIN LOCK parent; IF EXISTS (TABLE parent) THEN RAISE 'a row'; END IF; END$$;"));
        RunningApply run = new RunningApply(database.target(), DEFAULTS, connection -> TestPlans.of(step));
        database.await(WAITING.formatted(1));
        TestDatabase.execute(writer, "COMMIT");
        assertThat(run.outcome().error()).hasMessage("a row");
    }

    /** Each vacuum would take many minutes. */
    @Test
    @EnabledIfSystemProperty(named = "matrix", matches = "true")
    void shortRetriesMoveAutovacuumOffATableAMaterializedViewAndAToastTable() {
        Map<String, String> settings = Map.of(
                "autovacuum_naptime",
                "1s",
                "autovacuum_vacuum_cost_delay",
                "100ms",
                "autovacuum_vacuum_cost_limit",
                "1");
        String schema = """
                CREATE TABLE plain (id integer);
                CREATE TABLE wide (id integer, body text) WITH (autovacuum_enabled = off, toast.autovacuum_enabled = on);
                ALTER TABLE wide ALTER body SET STORAGE EXTERNAL;
                CREATE MATERIALIZED VIEW copy AS SELECT generate_series(1, 200000) AS id;
                """;
        try (EmbeddedServer server = EmbeddedServer.start(settings);
                TestDatabase vacuumed = new TestDatabase(server.target())) {
            vacuumed.execute(
                    "CREATE ROLE owner; GRANT CREATE ON SCHEMA public TO owner; SET ROLE owner;" + schema
                            + "INSERT INTO plain TABLE copy; INSERT INTO wide SELECT id, repeat('x', 4000) FROM copy LIMIT 2000");
            Target owner = vacuumed.targetAs("owner");
            vacuumed.await("SELECT count(*) = 3 FROM pg_stat_progress_vacuum WHERE relid >= 16384");
            ApplyOptions options = DEFAULTS.with(new Timeouts(Duration.ofMillis(100), null, false))
                    .with(new Retries(3, Duration.ofMillis(10), null));
            String changed = schema.replace("id integer", "id bigint") + "CREATE INDEX ON copy (id);";
            assertThat(new RunningApply(owner, options, TestPlans.toReach(changed)).fates())
                    .hasSize(3)
                    .containsOnly("committed");
        }
    }
}

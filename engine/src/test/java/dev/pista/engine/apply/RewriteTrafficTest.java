package dev.pista.engine.apply;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.DaemonThreads;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.testing.Eventually;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.postgresql.PGConnection;

/** A client keeps writing through every phase of an online rewrite. It gets no error, and no write is lost or doubled. */
class RewriteTrafficTest {
    private static final String KEYED =
            "CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL, code int UNIQUE, at timestamp);";
    private static final String KEYLESS = "CREATE TABLE t (id int, n int NOT NULL, code int, at timestamp);";
    private static final String DEFERRED =
            KEYED.replace("KEY", "KEY DEFERRABLE").replace("UNIQUE", "UNIQUE DEFERRABLE INITIALLY DEFERRED");
    private static final String PARTITIONED = """
            CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL, code int, at timestamp) PARTITION BY RANGE (id);
            CREATE TABLE t_low PARTITION OF t FOR VALUES FROM (MINVALUE) TO (0);
            CREATE TABLE t_high PARTITION OF t DEFAULT;""";
    private static final String NESTED = KEYED + """
            CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
              UPDATE t SET n = n + 1 WHERE id = NEW.id + 1; RETURN NULL; END $$;
            CREATE TRIGGER touch AFTER UPDATE OF at ON t FOR EACH ROW EXECUTE FUNCTION touch();""";

    private static final String MIXED = """
            UPDATE t SET n = n + 1 WHERE id IN (1, #); DELETE FROM t WHERE id = # + 1;
            INSERT INTO t VALUES (10000 + #, #, NULL, '2026-01-01 12:00')""";

    /**
     * What the client does. In each transaction, {@code #} stands for its number.
     *
     * @param session what it runs first
     */
    private record Traffic(String name, String schema, String session, String transaction) {
        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Traffic> common() {
        return Stream.of(
                new Traffic("truncate", KEYED, "", "DO $$ BEGIN IF # % 4 = 0 THEN TRUNCATE t; END IF; END $$;" + MIXED),
                new Traffic("copy", KEYED, "", "COPY t (id, n) FROM STDIN"),
                new Traffic(
                        "on conflict",
                        KEYED,
                        "",
                        "INSERT INTO t VALUES (# * 700, 0), (1, 0) ON CONFLICT (id) DO UPDATE SET n = t.n + 1"),
                new Traffic("merge", KEYED, "", """
                        MERGE INTO t USING (VALUES (#), (# + 1), (10000 + #)) s (id) ON t.id = s.id
                        WHEN MATCHED AND t.id % 2 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET n = n + 1
                        WHEN NOT MATCHED THEN INSERT VALUES (s.id, 0)"""),
                new Traffic("key updates", KEYED, "", "UPDATE t SET id = -id WHERE abs(id) IN (1, #)"),
                new Traffic("deferred constraints", DEFERRED, "", """
                        UPDATE t SET id = 3 - id WHERE id IN (1, 2); UPDATE t SET code = 7 - code WHERE id = 3;
                        UPDATE t SET code = 7 - code WHERE id = 4"""),
                new Traffic("repeatable read", KEYED, "SET default_transaction_isolation = 'repeatable read'", MIXED),
                new Traffic("serializable", KEYED, "SET default_transaction_isolation = 'serializable'", MIXED),
                new Traffic("another time zone", KEYED, "SET TimeZone = 'Asia/Tokyo'", MIXED),
                new Traffic("no key", KEYLESS, "", MIXED + "; INSERT INTO t VALUES (5, 5), (5, 5)"));
    }

    static Stream<Traffic> rare() {
        return Stream.of(
                new Traffic("a unique value moves", KEYED, "", """
                        UPDATE t SET code = NULL WHERE code = 1; UPDATE t SET code = 1 WHERE id = 1 + # * 977 % 5000"""),
                new Traffic(
                        "a trigger changes other rows",
                        NESTED,
                        "",
                        "UPDATE t SET at = at + '1 day' WHERE id BETWEEN # AND # + 3"),
                new Traffic(
                        "rows change their partition",
                        PARTITIONED,
                        "",
                        "UPDATE t SET id = -id WHERE abs(id) IN (2, #);" + MIXED),
                new Traffic(
                        "a partition is truncated",
                        PARTITIONED,
                        "",
                        "UPDATE t SET id = -id WHERE id = #; DO $$ BEGIN IF # % 4 = 0 THEN TRUNCATE t_low; END IF; END $$"),
                new Traffic(
                        "truncate without a key",
                        KEYLESS,
                        "",
                        "DO $$ BEGIN IF # % 4 = 0 THEN TRUNCATE t; END IF; END $$;" + MIXED),
                new Traffic("as a replica", KEYED, "SET session_replication_role = replica", MIXED),
                new Traffic(
                        "rolled back in part",
                        KEYED,
                        "",
                        "SAVEPOINT s; DELETE FROM t WHERE id < 50; ROLLBACK TO s;" + MIXED),
                new Traffic("large statements", KEYED, "", "UPDATE t SET n = n + 1 WHERE # % 5 = 0 AND id <= 2000"));
    }

    @ParameterizedTest
    @MethodSource("common")
    void everyWriteArrivesOnce(Traffic traffic) {
        Assumptions.assumeTrue(!traffic.transaction().contains("MERGE") || TestPostgres.majorVersion() >= 15);
        String rows = "INSERT INTO t SELECT g, 0, g, '2026-01-01' FROM generate_series(1, 5000) g;";
        String twin = "CREATE SCHEMA twin; SET search_path = twin;" + traffic.schema() + rows;
        try (TestDatabase database = TestPostgres.create(traffic.schema() + rows + twin)) {
            AtomicInteger done = new AtomicInteger();
            AtomicInteger beforeSwap = new AtomicInteger();
            AtomicBoolean stop = new AtomicBoolean();
            Connection client = database.session(traffic.session());
            CompletableFuture<Void> writing = CompletableFuture.runAsync(
                    () -> {
                        while (!stop.get()) {
                            write(client, traffic.transaction().replace("#", String.valueOf(done.get() + 10)));
                            done.incrementAndGet();
                            LockSupport.parkNanos(3_000_000);
                        }
                    },
                    work -> DaemonThreads.start("client", work));
            Runnable letClientWrite = () -> {
                int before = done.get();
                Eventually.until("the client writes", () -> done.get() > before + 3 || writing.isDone());
            };
            RewriteControl control = new RewriteControl();
            control.holdBeforeSwap(true);
            String wider = traffic.schema().replace("id int", "id bigint").replace("timestamp", "timestamptz");

            ApplyOutcome outcome = new Applier(database.target(), ApplyOptions.DEFAULTS.with(control))
                    .apply(TestPlans.toReach(wider, PlanOptions.Switch.ONLINE), new Cancellation(), event -> {
                        if (event instanceof ApplyEvent.CopyProgress
                                || (event instanceof ApplyEvent.StepStarted started
                                        && started.step().group() == 0)) {
                            letClientWrite.run();
                        } else if (event instanceof ApplyEvent.RewriteWaits waits
                                && waits.reason() == ApplyEvent.RewriteWaits.Reason.HELD_BEFORE_SWAP) {
                            letClientWrite.run();
                            beforeSwap.set(done.get() + 10);
                            control.go();
                        }
                    });
            letClientWrite.run();
            stop.set(true);
            writing.join();

            assertThat(outcome.error()).isNull();
            assertThat(requireNonNull(outcome.plan()).rewrites()).hasSize(1);
            // Rows that were written after the swap have their time in the client's zone.
            String columns = "SELECT id, n, code, CASE WHEN id < 10000 + " + beforeSwap.get()
                    + " THEN at::timestamptz END FROM ";
            assertThat(database.query("(" + columns + "public.t EXCEPT ALL " + columns + "twin.t) UNION ALL (" + columns
                            + "twin.t EXCEPT ALL " + columns + "public.t)"))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("rare")
    @EnabledIfSystemProperty(named = "matrix", matches = "true")
    void everyRarerWriteArrivesOnce(Traffic traffic) {
        everyWriteArrivesOnce(traffic);
    }

    /** Makes the same change to the table and to its twin. */
    private static void write(Connection client, String sql) {
        TestDatabase.execute(client, "BEGIN");
        for (String schema : List.of("public", "twin")) {
            TestDatabase.execute(client, "SET LOCAL search_path = " + schema);
            if (sql.startsWith("COPY")) {
                copyIn(client, sql);
            } else {
                TestDatabase.execute(client, sql);
            }
        }
        TestDatabase.execute(client, "COMMIT");
    }

    private static void copyIn(Connection client, String sql) {
        try {
            long next = Long.parseLong(Connections.value(client, "SELECT max(id) + 1 FROM t"));
            client.unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn(sql, new StringReader(next + "\t1\n" + (next + 1) + "\t2\n"));
        } catch (SQLException | IOException failure) {
            throw new IllegalStateException(failure);
        }
    }
}

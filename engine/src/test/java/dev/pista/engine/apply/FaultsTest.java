package dev.pista.engine.apply;

import static dev.pista.engine.text.Quoting.literal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.apply.ApplyOptions.Exclusion;
import dev.pista.engine.apply.ApplyOutcome.Status;
import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.database.embedded.EmbeddedServer;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.testing.SystemPrograms;
import dev.pista.engine.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Breaks things under an apply, on a server of its own. An event trigger holds a chosen statement just short of its commit. */
class FaultsTest {
    private static final ApplyOptions EXCLUSIVE = ApplyOptions.DEFAULTS.with(Exclusion.waiting(Duration.ZERO));
    private static final String BEFORE = """
            CREATE TABLE items (id int NOT NULL, size varchar(9), name text);
            CREATE VIEW sizes AS SELECT id, size FROM items;
            INSERT INTO items SELECT n, n, 'item ' || n FROM generate_series(1, 500) n;
            CREATE SCHEMA gate;
            CREATE TABLE gate.stop (sql text);
            CREATE TABLE gate.ran (sql text);
            CREATE FUNCTION gate.pass() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
                INSERT INTO gate.ran VALUES (current_query());
                PERFORM pg_advisory_xact_lock(7) FROM gate.stop WHERE sql = current_query();
            END $$;
            CREATE FUNCTION gate.commit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                PERFORM pg_advisory_xact_lock(7) FROM gate.stop WHERE sql = current_query();
                RETURN NULL;
            END $$;
            CREATE CONSTRAINT TRIGGER gate AFTER INSERT ON gate.ran INITIALLY DEFERRED
                FOR EACH ROW EXECUTE FUNCTION gate.commit();
            CREATE EVENT TRIGGER gate ON ddl_command_end EXECUTE FUNCTION gate.pass();
            """;
    /** A plain step, a type change in a group with its view, a concurrent index, and a check added and then validated. */
    private static final String AFTER = """
            CREATE TABLE items (id int NOT NULL, size text, name text, note text);
            CREATE VIEW sizes AS SELECT id, size FROM items;
            CREATE INDEX items_name_idx ON items (name);
            ALTER TABLE items ADD CONSTRAINT positive CHECK (id > 0);
            """;

    private static final String ROWS = "SELECT id, size, name FROM items ORDER BY id";
    private static final String HELD =
            "FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'";
    private static final String NO_LOCKS = """
            SELECT count(*) = 0 FROM pg_locks WHERE pid <> pg_backend_pid() AND objid IS DISTINCT FROM 7
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database())""";
    private static final Function<Connection, Plan> PLANNER = TestPlans.toReach(AFTER, PlanOptions.Switch.ONLINE);
    private static final AtomicInteger DATABASES = new AtomicInteger();

    private static EmbeddedServer server;
    private static TestDatabase maintenance;
    private static Plan plan;
    private static List<String> rows;

    private TestDatabase database;
    private Connection gate;

    @BeforeAll
    static void start() throws SQLException {
        server = EmbeddedServer.start(Map.of("max_connections", "30", "synchronous_commit", "on", "autovacuum", "off"));
        maintenance = new TestDatabase(server.target());
        maintenance.execute("CREATE DATABASE before");
        try (TestDatabase before = new TestDatabase(server.target().withDatabase("before"));
                Connection connection = before.session(BEFORE)) {
            plan = PLANNER.apply(connection);
            rows = before.query(ROWS);
        }
        assertThat(plan.steps())
                .anyMatch(step -> step.group() != 0)
                .anyMatch(step -> step.role() == Step.Role.CONCURRENT_INDEX)
                .hasSizeGreaterThan(5);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void createDatabase() {
        String name = "fault_" + DATABASES.incrementAndGet();
        maintenance.execute("CREATE DATABASE " + name + " TEMPLATE before");
        database = new TestDatabase(server.target().withDatabase(name));
        gate = database.session("SELECT pg_advisory_lock(7)");
    }

    @AfterEach
    void dropDatabase() {
        Connections.close(gate);
        database.close();
        maintenance.execute("DROP DATABASE " + database.target().database() + " WITH (FORCE)");
    }

    /** The matrix has each fault strike at every step. Otherwise it strikes at every third. */
    static IntStream steps() {
        return IntStream.range(0, plan.steps().size()).filter(index -> Boolean.getBoolean("matrix") || index % 3 == 1);
    }

    @ParameterizedTest
    @MethodSource("steps")
    void theBackendIsTerminated(int index) {
        RunningApply run = heldAt(index, database.target());
        database.query("SELECT pg_terminate_backend(pid) " + HELD);
        assertTrueReport(index, run.outcome());
    }

    @ParameterizedTest
    @MethodSource("steps")
    void theServerRestarts(int index) {
        RunningApply run = heldAt(index, database.target());
        server.restart();
        assertTrueReport(index, run.outcome());
    }

    @ParameterizedTest
    @MethodSource("steps")
    void theNetworkIsCut(int index) throws IOException {
        try (LoopbackProxy network = new LoopbackProxy(database.target())) {
            RunningApply run = heldAt(index, network.target());
            network.cut();
            assertTrueReport(index, run.outcome());
        }
    }

    @ParameterizedTest
    @MethodSource("steps")
    void theProcessIsKilled(int index, @TempDir Path history) throws Exception {
        stopAt(plan.steps().get(index).sql());
        Process process = ApplyProcess.of(database, history, plan).start();
        database.await("SELECT count(*) = 1 " + HELD);
        assertThat(new History(history).list().records())
                .extracting(ApplyRecord::status)
                .containsExactly(ApplyRecord.Status.RUNNING);
        process.destroyForcibly().waitFor();

        ApplyRecord cutOff = new History(history).list().records().get(0);
        assertThat(cutOff.status()).isEqualTo(ApplyRecord.Status.CUT_OFF);
        assertThat(cutOff.steps().get(index).result().status()).isEqualTo(StepResult.Status.UNKNOWN);
        assertRecovers(
                cutOff.steps().stream().map(ApplyRecord.RecordedStep::result).toList());
    }

    @Test
    void aRecordThatRunsOutOfRoomDoesNotCallLaterStepsNotRun(@TempDir Path history) throws Exception {
        ProcessBuilder cramped = ApplyProcess.of(database, history, plan);
        cramped.command().addAll(0, List.of(SystemPrograms.require("prlimit"), "--fsize=1500"));
        assertThat(cramped.start().waitFor()).isZero();
        assertThat(database.query("TABLE gate.ran")).hasSameSizeAs(plan.steps());
        ApplyRecord incomplete = new History(history).list().records().get(0);
        assertThat(incomplete.status()).isEqualTo(ApplyRecord.Status.UNKNOWN);
        assertThat(incomplete.steps())
                .extracting(step -> step.result().status())
                .contains(StepResult.Status.UNKNOWN)
                .isSubsetOf(StepResult.Status.COMMITTED, StepResult.Status.UNKNOWN);
    }

    @Test
    void aStatementThatCommitsUnheardIsUnknownEvenAfterACancel() throws IOException {
        int lone = steps().filter(index -> plan.steps().get(index).group() == 0)
                .findFirst()
                .orElseThrow();
        try (LoopbackProxy network = new LoopbackProxy(database.target())) {
            RunningApply run = heldAt(lone, network.target());
            network.silence();
            Connections.close(gate);
            database.await("SELECT count(*) = " + (lone + 1) + " FROM gate.ran");
            assertThat(run.cancel().status()).isEqualTo(Status.UNKNOWN);
            assertRecovers(run.outcome().steps());
        }
    }

    @Test
    void aGroupWhoseCommitIsNotAnsweredIsUnknown() throws IOException {
        stopAt("COMMIT");
        try (LoopbackProxy network = new LoopbackProxy(database.target())) {
            RunningApply run = new RunningApply(network.target(), EXCLUSIVE, PLANNER);
            database.await("SELECT count(*) = 1 " + HELD);
            network.cut();
            assertThat(run.outcome().status()).isEqualTo(Status.UNKNOWN);
            assertThat(run.outcome().count(StepResult.Status.UNKNOWN))
                    .isEqualTo(plan.steps().stream()
                            .filter(step -> step.group() != 0)
                            .count());
            assertRecovers(run.outcome().steps());
        }
    }

    @Test
    void aRunInOneTransactionThatLosesItsBackendIsRolledBack() {
        stopAt("DROP VIEW sizes;");
        RunningApply run = new RunningApply(
                database.target(),
                EXCLUSIVE.with(ApplyOptions.Transaction.REQUIRED),
                connection ->
                        TestPlans.of(TestPlans.ddl("ALTER TABLE items DROP name;"), TestPlans.ddl("DROP VIEW sizes;")));
        run.await(ApplyEvent.Blocked.class);
        database.query("SELECT pg_terminate_backend(pid) " + HELD);
        assertThat(run.outcome().status()).isEqualTo(Status.FAILED);
        assertThat(run.fates()).containsExactly("rolled back", "rolled back");
        assertThat(database.query(ROWS)).isEqualTo(rows);
    }

    @ParameterizedTest
    @MethodSource("steps")
    void theBackendIsTerminatedBetweenSteps(int index) {
        ApplyOutcome outcome = new Applier(database.target(), EXCLUSIVE).apply(PLANNER, new Cancellation(), event -> {
            if (event instanceof ApplyEvent.StepStarted started && started.index() == index) {
                database.query(
                        "SELECT pg_terminate_backend(pid, 60000) FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2");
            }
        });
        assertTrueReport(index, outcome);
    }

    @Test
    void aWaiterThatLosesItsConnectionDoesNotComeBack() throws IOException {
        RunningApply holder = heldAt(0, database.target());
        try (LoopbackProxy network = new LoopbackProxy(database.target())) {
            RunningApply waiter = new RunningApply(network.target(), EXCLUSIVE, PLANNER);
            waiter.await(ApplyEvent.WaitingForExclusiveLock.class);
            network.cut();
            assertThat(waiter.outcome().status()).isEqualTo(Status.FAILED);
            assertThat(waiter.outcome().plan()).isNull();
        }
        assertRecovers(holder.cancel().steps());
    }

    @Test
    void anApplyThatGetsTheLastConnectionSlotRunsUnwatchedAndCanBeCancelled() {
        stopAt(plan.steps().get(0).sql());
        List<Connection> crowd = new ArrayList<>();
        RunningApply run = new RunningApply(database.target(), EXCLUSIVE, connection -> {
            takeEverySlot(crowd);
            return plan;
        });
        assertThat(run.await(ApplyEvent.Warning.class).message())
                .contains("blockers and progress cannot be shown", "53300");
        database.await("SELECT count(*) = 1 " + HELD);
        assertThat(run.cancel().status()).isEqualTo(Status.CANCELLED);
        crowd.forEach(Connections::close);
        assertRecovers(run.outcome().steps());
    }

    @Test
    void aCancelNeedsNoFreeConnectionSlot() {
        RunningApply run = heldAt(0, database.target());
        List<Connection> crowd = new ArrayList<>();
        takeEverySlot(crowd);
        assertThat(run.cancel().status()).isEqualTo(Status.CANCELLED);
        crowd.forEach(Connections::close);
        assertRecovers(run.outcome().steps());
    }

    @Test
    void twentyRacingAppliesRunEachStatementOnce() {
        RunningApply first = heldAt(0, database.target());
        List<RunningApply> rivals = Stream.generate(() -> new RunningApply(database.target(), EXCLUSIVE, PLANNER))
                .limit(19)
                .toList();
        rivals.forEach(rival -> rival.await(ApplyEvent.WaitingForExclusiveLock.class));
        Connections.close(gate);
        assertThat(first.outcome().status()).isEqualTo(Status.APPLIED);
        assertThat(rivals).extracting(rival -> rival.outcome().status()).containsOnly(Status.NO_CHANGES);
        assertThat(database.query("TABLE gate.ran"))
                .containsExactlyElementsOf(plan.steps().stream().map(Step::sql).toList());
    }

    @Test
    void aStandbyIsRefusedButCanBePlannedAgainst() throws Exception {
        try (EmbeddedServer standby = EmbeddedServer.start()) {
            Files.setOwner(
                    Files.createFile(standby.dataFolder().resolve("standby.signal")),
                    Files.getOwner(standby.dataFolder()));
            standby.restart();
            assertThat(new RunningApply(standby.target(), EXCLUSIVE, PLANNER)
                            .outcome()
                            .error())
                    .hasMessageEndingWith("is a standby: apply to the primary");
            try (Connection connection = Connections.open(standby.target(), true, new Cancellation())) {
                assertThat(PLANNER.apply(connection).steps()).isNotEmpty();
            }
        }
    }

    private void takeEverySlot(List<Connection> crowd) {
        assertThatThrownBy(() -> Stream.generate(database::connect).forEach(crowd::add))
                .hasMessageContaining("53300");
    }

    private void stopAt(String sql) {
        database.query("INSERT INTO gate.stop VALUES (" + literal(sql) + ") RETURNING sql");
    }

    private RunningApply heldAt(int index, Target target) {
        stopAt(plan.steps().get(index).sql());
        RunningApply run = new RunningApply(target, EXCLUSIVE, PLANNER);
        run.await(ApplyEvent.Blocked.class, blocked -> blocked.index() == index);
        return run;
    }

    /** A group that was never told to commit is known to be rolled back; of a lone statement nobody knows. */
    private void assertTrueReport(int index, ApplyOutcome outcome) {
        boolean grouped = plan.steps().get(index).group() != 0;
        assertThat(outcome.status()).isEqualTo(grouped ? Status.FAILED : Status.UNKNOWN);
        assertThat(outcome.steps().get(index).status())
                .isEqualTo(grouped ? StepResult.Status.ROLLED_BACK : StepResult.Status.UNKNOWN);
        assertThat(outcome.steps().stream().skip(index + 1L)).allMatch(StepResult.NOT_RUN::equals);
        assertRecovers(outcome.steps());
    }

    private void assertRecovers(List<StepResult> report) {
        database.await(NO_LOCKS);
        List<String> committed = database.query("TABLE gate.ran");
        for (int index = 0; index < report.size(); index++) {
            StepResult.Status reported = report.get(index).status();
            if (reported != StepResult.Status.UNKNOWN) {
                assertThat(committed.contains(plan.steps().get(index).sql()))
                        .as("step %s is %s", index, reported)
                        .isEqualTo(reported == StepResult.Status.COMMITTED);
            }
        }
        Connections.close(gate);
        assertThat(new RunningApply(database.target(), EXCLUSIVE, PLANNER)
                        .outcome()
                        .error())
                .isNull();
        assertThat(new RunningApply(database.target(), EXCLUSIVE, PLANNER)
                        .outcome()
                        .status())
                .isEqualTo(Status.NO_CHANGES);
        assertThat(database.query(ROWS)).isEqualTo(rows);
    }
}

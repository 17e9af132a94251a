package dev.pista.engine.apply;

import static dev.pista.engine.text.Quoting.literal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.apply.ApplyEvent.CopyProgress;
import dev.pista.engine.apply.ApplyEvent.RewriteWaits;
import dev.pista.engine.apply.ApplyEvent.RewriteWaits.Reason;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Rows;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Rewrite;
import dev.pista.engine.plan.action.RewriteAction;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.workflow.ApplyWorkflow;
import dev.pista.engine.workflow.PlanSource;
import dev.pista.engine.workflow.preflight.Preflight;
import dev.pista.engine.workflow.rehearse.Rehearsal;
import dev.pista.engine.workflow.rehearse.Rehearser;
import dev.pista.engine.workflow.saved.PlanFile;
import dev.pista.engine.workflow.saved.SavedPlan;
import dev.pista.engine.workflow.session.PlanningSession;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An online rewrite that is stopped, held, disturbed or watched. {@link RewriteTrafficTest} has its clients' writes. */
class OnlineRewriteTest {
    private static final String OLD = "CREATE TABLE t (id int PRIMARY KEY, n bigint, note text);";
    private static final String WIDE = OLD.replace("id int", "id bigint");
    private static final String ROWS = "INSERT INTO t SELECT g, g, g FROM generate_series(1, 20000) g;";
    private static final String HELPERS = "SELECT nspname FROM pg_namespace WHERE nspname LIKE 'pista%'";
    private static final String KEY_TYPE = "SELECT pg_typeof(id) FROM t LIMIT 1";

    private final TestDatabase database = TestPostgres.create(OLD + ROWS);
    private final RewriteControl control = new RewriteControl();

    @AfterEach
    void dropDatabase() {
        database.close();
    }

    private RunningApply start(String schema) {
        return new RunningApply(
                database.target(),
                ApplyOptions.DEFAULTS.with(control),
                TestPlans.toReach(schema, PlanOptions.Switch.ONLINE));
    }

    private RunningApply held(String schema) {
        control.holdBeforeSwap(true);
        RunningApply apply = start(schema);
        apply.await(RewriteWaits.class, waits -> waits.reason() == Reason.HELD_BEFORE_SWAP);
        control.pause();
        control.holdBeforeSwap(false);
        apply.await(RewriteWaits.class, waits -> waits.reason() == Reason.PAUSED);
        return apply;
    }

    private ApplyOutcome release(RunningApply apply) {
        control.resume();
        return apply.outcome();
    }

    /** Runs the plan, and the SQL in another session once the first batch is copied. */
    private ApplyOutcome disturbed(String schema, String sql) {
        AtomicBoolean first = new AtomicBoolean(true);
        return new Applier(database.target(), ApplyOptions.DEFAULTS)
                .apply(TestPlans.toReach(schema, PlanOptions.Switch.ONLINE), new Cancellation(), event -> {
                    if (event instanceof CopyProgress && first.getAndSet(false)) {
                        database.execute(
                                sql.replace("helpers", database.query(HELPERS).get(0)));
                    }
                });
    }

    private ApplyOutcome stopAfterOneBatch(Function<Connection, Plan> planner) {
        Cancellation cancellation = new Cancellation();
        return new Applier(database.target(), ApplyOptions.DEFAULTS).apply(planner, cancellation, event -> {
            if (event instanceof CopyProgress) {
                cancellation.request();
            }
        });
    }

    private void assertAbandoned(ApplyOutcome outcome, String message) {
        assertThat(outcome.error()).hasMessageContaining(message);
        assertThat(outcome.leftBehind()).singleElement().asString().contains("was abandoned");
        assertThat(database.query(HELPERS)).isEmpty();
        assertThat(database.query("SELECT tgname FROM pg_trigger")).isEmpty();
    }

    @Test
    void aCancelledCopyIsReportedAndGoesOnWhereItStopped() {
        ApplyOutcome stopped = stopAfterOneBatch(TestPlans.toReach(WIDE, PlanOptions.Switch.ONLINE));
        assertThat(stopped.status()).isEqualTo(ApplyOutcome.Status.CANCELLED);
        assertThat(stopped.leftBehind()).singleElement().asString().contains("rewrite of public.t is unfinished");
        String firstRow = "SELECT xmin FROM %s.t WHERE id = 1";
        List<String> copied =
                database.query(firstRow.formatted(database.query(HELPERS).get(0)));
        database.execute("DELETE FROM t WHERE id = 2");

        Plan plan = Plans.of(database, WIDE, PlanOptions.Switch.ONLINE);
        assertThat(plan.warnings()).singleElement().asString().contains("is unfinished; this plan goes on with it");
        RunningApply again = start(WIDE);

        assertThat(again.outcome().error()).isNull();
        assertThat(database.query(firstRow.formatted("public"))).isEqualTo(copied);
        assertThat(database.query("SELECT count(*) FROM t")).containsExactly("19999");
        assertThat(again.events(CopyProgress.class)).last().satisfies(last -> {
            assertThat(last.rows()).isEqualTo(20000);
            assertThat(last.percent()).isEqualTo(100);
        });
    }

    @Test
    void aSavedPlanGoesOnToo(@TempDir Path folder) {
        Path file = folder.resolve("plan.json");
        try (PlanningSession session = PlanningSession.open(database.target(), Plans.PUBLIC, new Cancellation())) {
            PlanOptions options = Plans.options(PlanOptions.Switch.ONLINE);
            PlanFile.write(
                    file,
                    SavedPlan.of(
                            session.plan(Plans.parse(WIDE), options),
                            PreSql.NONE,
                            options,
                            database.target(),
                            session));
        }
        SavedPlan saved = PlanFile.read(file);
        assertThat(saved.plan().rewrites()).extracting(Rewrite::title).containsExactly("Change t.id to bigint, online");
        stopAfterOneBatch(connection -> saved.plan());

        ApplyWorkflow again = new ApplyWorkflow(
                database.target(),
                new PlanSource.Saved(saved, "plan.json", PlanSource.OnDrift.REFUSE, null),
                ApplyOptions.DEFAULTS,
                List.of(),
                null,
                null);

        assertThat(again.run(new Cancellation(), event -> {}).error()).isNull();
        assertThat(database.query("SELECT count(*), min(pg_typeof(id)::text) FROM t"))
                .containsExactly("20000|bigint");
    }

    @Test
    void theOldSchemaOrAnotherChangeAbandonsTheCopy() {
        stopAfterOneBatch(TestPlans.toReach(WIDE, PlanOptions.Switch.ONLINE));
        assertThat(Plans.of(database, OLD).actions()).singleElement().isInstanceOf(RewriteAction.Abandon.class);

        assertThat(start(OLD.replace("n bigint", "n numeric")).outcome().error())
                .isNull();

        assertThat(database.query(HELPERS)).isEmpty();
        assertThat(database.query(KEY_TYPE)).containsExactly("integer");
    }

    @Test
    void aCopyThatOnlyLacksConsentIsKept() {
        String view = "CREATE VIEW v AS SELECT id FROM t;";
        database.execute(view);
        stopAfterOneBatch(TestPlans.toReach(WIDE + view, PlanOptions.Switch.ONLINE));

        try (PlanningSession session = PlanningSession.open(database.target(), Plans.PUBLIC, new Cancellation())) {
            Plan plan = session.plan(
                    Plans.parse(WIDE + view),
                    new PlanOptions(Plans.PUBLIC, Set.of(), Set.of(), Set.of(PlanOptions.Switch.ONLINE)));

            assertThat(plan.steps()).isEmpty();
            assertThat(plan.warnings())
                    .anySatisfy(warning -> assertThat(warning.message()).contains("leaves it as it is"));
        }
    }

    @Test
    void aRowThatDoesNotFitIsNamed() {
        database.execute("UPDATE t SET n = 5e9 WHERE id = 777");

        assertAbandoned(
                start(OLD.replace("n bigint", "n int")).outcome(),
                "because of the row (id)=(777): integer out of range");
    }

    @Test
    void aValueThatWouldBeRoundedIsNamed() {
        database.execute("UPDATE t SET note = '1.5' WHERE id = 9");

        PlanOptions noRounding = new PlanOptions(Plans.PUBLIC, Set.of(), Set.of(), Set.of(PlanOptions.Switch.ONLINE));
        RunningApply apply = new RunningApply(
                database.target(),
                ApplyOptions.DEFAULTS,
                connection -> PlanningSession.on(connection, Plans.PUBLIC)
                        .plan(Plans.parse(OLD.replace("note text", "note numeric(9)")), noRounding));

        assertAbandoned(apply.outcome(), "(id)=(9): converting public.t.note to numeric(9,0) would change");
    }

    @Test
    void aClientsWriteThatDoesNotFitSucceedsAndStopsTheChange() {
        RunningApply apply = held(OLD.replace("note text", "note varchar(5)"));

        database.execute("UPDATE t SET note = note || 'x' WHERE id = 12345");

        assertAbandoned(release(apply), "(id)=(12345)");
        assertThat(database.query("SELECT note FROM t WHERE id = 12345")).containsExactly("12345x");
    }

    @Test
    void aWriteThatDoesNotFitIsNamedAfterAStopToo() {
        String narrow = OLD.replace("n bigint", "n int");
        held(narrow).cancel();
        database.execute("UPDATE t SET n = 5e9 WHERE id = 8");
        control.resume();

        assertAbandoned(start(narrow).outcome(), "(id)=(8)");
    }

    @Test
    void aNewKeyThatTheRowsBreakStopsTheChange() {
        database.execute("UPDATE t SET n = 1 WHERE id = 2");

        assertAbandoned(start(WIDE.replace("n bigint", "n bigint UNIQUE")).outcome(), "Key (n)=(1) is duplicated");
    }

    @Test
    void aDifferenceBetweenTheTablesStopsTheChange() {
        assertAbandoned(
                disturbed(WIDE, "UPDATE helpers.t SET n = 0 WHERE id = 3"), "differs from the table in the row (3)");
    }

    @Test
    void aWriteBehindTheTriggersStopsTheChange() {
        assertAbandoned(
                disturbed(WIDE, "ALTER TABLE t DISABLE TRIGGER ALL; DELETE FROM t; ALTER TABLE t ENABLE TRIGGER ALL"),
                "were disabled or dropped");
    }

    @Test
    void rowsThatMoveDuringTheCopyStopTheChange() {
        assertAbandoned(disturbed(WIDE, "VACUUM FULL t"), "has moved its rows");
    }

    @Test
    void whatTheTableGainsDuringTheCopyIsNotLost() {
        ApplyOutcome outcome = disturbed(WIDE, "GRANT SELECT ON t TO PUBLIC");

        assertThat(outcome.error()).hasMessageContaining("was altered during the copy");
        assertThat(start(WIDE).outcome().error()).isNull();
        assertThat(database.holds("SELECT has_table_privilege('public', 't', 'SELECT')"))
                .isTrue();
    }

    @Test
    void aPlanThatDoesNotKnowAColumnDoesNotStart() {
        Plan plan = Plans.of(database, WIDE, PlanOptions.Switch.ONLINE);
        database.execute("ALTER TABLE t ADD COLUMN later int");

        ApplyOutcome outcome = new RunningApply(database.target(), ApplyOptions.DEFAULTS, connection -> plan).outcome();

        assertThat(outcome.error()).hasMessageContaining("it has gained column later");
        assertThat(database.query(HELPERS)).isEmpty();
    }

    @Test
    void theSwapWaitsForASnapshotThatIsOlderThanTheCopy() throws SQLException {
        Connection old = database.session("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
        RunningApply apply = start(WIDE);
        apply.await(RewriteWaits.class, waits -> waits.reason() == Reason.OLD_SNAPSHOTS);

        assertThat(Connections.value(old, "SELECT count(*) FROM t")).isEqualTo("20000");
        TestDatabase.execute(old, "UPDATE t SET n = -1 WHERE id = 1; DELETE FROM t WHERE id = 2; COMMIT");

        assertThat(apply.outcome().error()).isNull();
        assertThat(database.query("SELECT id, n FROM t WHERE id < 3")).containsExactly("1|-1");
    }

    @Test
    void aSnapshotFromBeforeTheSwapSeesItsOwnMomentInTheNewTable() throws SQLException {
        RunningApply apply = held(WIDE);
        database.execute("UPDATE t SET n = -1 WHERE id = 1; INSERT INTO t VALUES (0, 0)");
        Connection old = database.session("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
        database.execute("DELETE FROM t WHERE id = 2");

        assertThat(release(apply).error()).isNull();

        assertThat(Rows.of(old, "SELECT pg_typeof(id), n FROM t WHERE id < 3 ORDER BY id"))
                .containsExactly(List.of("bigint", "0"), List.of("bigint", "-1"), List.of("bigint", "2"));
        TestDatabase.execute(old, "UPDATE t SET n = 7 WHERE id < 2; COMMIT");
    }

    @Test
    void aSessionsRowVariablesOutliveTheOldTable() throws SQLException {
        String function = """
                CREATE FUNCTION f() RETURNS bigint LANGUAGE plpgsql AS $$
                DECLARE found_row t%ROWTYPE; BEGIN SELECT * INTO found_row FROM t WHERE id = 5; RETURN found_row.n; END $$;""";
        Connection client = database.session(function + "SELECT f()");

        assertThat(start("-- pista:online\nCREATE UNLOGGED" + OLD.substring("CREATE".length()) + function)
                        .outcome()
                        .error())
                .isNull();

        assertThat(Connections.value(client, "SELECT f()")).isEqualTo("5");
    }

    @Test
    void aSubscriberEndsWithTheSameRows() {
        database.execute("CREATE PUBLICATION p FOR TABLE t");
        database.execute("SELECT pg_create_logical_replication_slot('rewrite_test', 'pgoutput')");
        try (TestDatabase subscriber = TestPostgres.create(WIDE + ROWS)) {
            subscriber.execute("CREATE SUBSCRIPTION rewrite_test CONNECTION " + literal(database.connectionString())
                    + " PUBLICATION p WITH (create_slot = false, copy_data = false)");
            try {
                assertThat(Plans.of(subscriber, OLD, PlanOptions.Switch.ONLINE).warnings())
                        .anySatisfy(
                                warning -> assertThat(warning.message()).contains("a subscription writes to public.t"));
                assertThat(disturbed(WIDE, "DELETE FROM t WHERE id < 5; UPDATE t SET n = 0 WHERE id = 9")
                                .error())
                        .isNull();
                database.execute("UPDATE t SET n = 0 WHERE id = 10; INSERT INTO t VALUES (5000000000, 1)");

                subscriber.await("SELECT EXISTS (SELECT FROM t WHERE id = 5000000000)");
                String rows = "SELECT md5(string_agg(t::text, ',' ORDER BY id)) FROM t";
                assertThat(subscriber.query(rows)).isEqualTo(database.query(rows));
            } finally {
                subscriber.execute("DROP SUBSCRIPTION rewrite_test");
            }
        }
    }

    @Test
    void aTableWithoutAnOnlineFormIsNamedAndNeverRewrittenSilently() {
        database.execute("CREATE PUBLICATION everything FOR ALL TABLES");

        assertThat(Plans.of(database, WIDE, PlanOptions.Switch.ONLINE).warnings())
                .singleElement()
                .asString()
                .contains("table public.t cannot be rewritten online: publication everything is FOR ALL TABLES");
        assertThatThrownBy(() -> Plans.of(database, "-- pista:online\n" + WIDE))
                .hasMessageContaining("remove -- pista:online");
    }

    @Test
    void theOtherWorkflowsUnderstandIt() {
        database.execute("UPDATE t SET n = 5e9 WHERE id = 777");
        ParsedFiles narrow = Plans.parse(OLD.replace("n bigint", "n int"));
        PlanOptions online = Plans.options(PlanOptions.Switch.ONLINE);
        try (PlanningSession session = PlanningSession.open(database.target(), Plans.PUBLIC, new Cancellation())) {
            assertThat(session.reverse(narrow, online).rewrites())
                    .extracting(Rewrite::title)
                    .containsExactly("Change t.n to bigint, online");
            assertThat(Preflight.check(
                                    session,
                                    session.declarations(narrow),
                                    online,
                                    Duration.ofMinutes(1),
                                    new Cancellation())
                            .rows())
                    .anySatisfy(check -> assertThat(check.toString()).contains("777"));
        }

        Rehearsal rehearsal = new Rehearser(database.target(), TestPostgres.target(), false)
                .rehearse(narrow, online, new Cancellation(), progress -> {});

        assertThat(rehearsal.plan().rewrites()).hasSize(1);
        assertThat(rehearsal.steps()).allSatisfy(step -> {
            assertThat(step.error()).isNull();
            assertThat(step.tables()).allMatch(Rehearsal.Observation::agrees);
        });
    }
}

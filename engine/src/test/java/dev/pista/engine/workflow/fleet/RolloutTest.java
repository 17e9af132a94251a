package dev.pista.engine.workflow.fleet;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.apply.history.Provenance;
import dev.pista.engine.apply.history.RolloutRecord;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.workflow.ApplyWorkflow;
import dev.pista.engine.workflow.RefusedException;
import dev.pista.engine.workflow.estimate.Estimates;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class RolloutTest extends FleetTestBase {
    private static final String CLASH = "INSERT INTO orders (code) VALUES ('same'), ('same');";
    private static final String LOCK_KEY = "1349088116, hashtext(current_database())";

    private final Cancellation cancellation = new Cancellation();

    private History history() {
        return new History(folder.resolve(".history"));
    }

    private RolloutOutcome roll(Fleet fleet, Consumer<RolloutEvent> events) {
        Rollout rollout = new Rollout(fleet, null, ApplyOptions.DEFAULTS, Estimates.none());
        return rollout.run(
                rollout.plan(TargetFilter.ALL, cancellation),
                new ApplyWorkflow.Log(history(), "all", Provenance.UNKNOWN),
                cancellation,
                events);
    }

    @Test
    void aGroupHasTheLargestSizesOfItsTenants() {
        String rows = "INSERT INTO orders (code) SELECT g FROM generate_series(1, %d) g; ANALYZE orders";
        TestDatabase database = database(
                in("t_1", OLD + rows.formatted(5)),
                in("t_10", OLD + rows.formatted(700)),
                in("t_'\"x", OLD),
                in("t_a", NEW),
                in("t_b", NEW),
                in("t_c", ""),
                in("t_d", ""));
        FleetPlan plan = FleetPlan.of(tenants(database, NEW), TargetFilter.ALL, Estimates.none(), cancellation);
        assertThat(plan.groups())
                .extracting(group ->
                        group.targets().stream().map(FleetTestBase::name).toList())
                .containsExactly(List.of("t_'\"x", "t_1", "t_10"), List.of("t_a", "t_b"), List.of("t_c", "t_d"));
        assertThat(plan.groups().get(0).plan().steps())
                .hasSize(2)
                .allSatisfy(step ->
                        assertThat(step.impact().effects().get(0).size().rows()).isEqualTo(700));
    }

    @Test
    void tenantsShareOneHoldOfTheLockAndItsConnection() {
        TestDatabase database = database(
                IntStream.range(0, 4).mapToObj(n -> in("t_" + n, OLD)).collect(joining(";")), in("t_done", NEW));
        Set<String> holders = new HashSet<>();
        List<String> order = new ArrayList<>();
        List<String> connections = new ArrayList<>();
        RolloutOutcome outcome = roll(
                fleet(
                        List.of(address(database) + " application_name=rollout"),
                        NEW,
                        "tenants: t_*",
                        "jobs: 2",
                        "lock-timeout: 1m"),
                event -> {
                    if (event instanceof RolloutEvent.Progress progress
                            && progress.event() instanceof ApplyEvent.StepsEnded
                            && name(event.target()).equals("t_0")) {
                        connections.addAll(
                                database.query(
                                        "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'rollout' AND datname = current_database()"));
                    }
                    if (!(event instanceof RolloutEvent.Progress progress)) {
                        order.add(event instanceof RolloutEvent.Started ? "(" : ")");
                    } else if (progress.event() instanceof ApplyEvent.StepStarted) {
                        holders.add(database.query(
                                        "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())")
                                .toString());
                    }
                });
        assertThat(outcome.summary()).isEqualTo("4 applied, 1 needed nothing");
        assertThat(String.join("", order)).startsWith("()").doesNotContain("(((");
        assertThat(connections).as("while the first target runs").containsExactly("2");
        assertThat(holders).singleElement().asString().matches("\\[\\d+]");
        assertThat(database.holds("SELECT pg_try_advisory_lock(" + LOCK_KEY + ")"))
                .isTrue();
        assertThat(history().list().items())
                .singleElement()
                .isInstanceOfSatisfying(
                        RolloutRecord.class,
                        record -> assertThat(record.lines())
                                .extracting(line -> line.status().label())
                                .containsExactly("applied", "applied", "applied", "applied", "no changes"));
        assertThat(roll(tenants(database, NEW), event -> {}).summary()).isEqualTo("5 needed nothing");

        // By now the test's own session holds the lock.
        RolloutOutcome refused = roll(tenants(database, NEW + "CREATE TABLE more ();", "exclusive: true"), event -> {});
        assertThat(refused.unfinished().get(0).outcome().error())
                .hasMessageContaining("another exclusive apply is running");
    }

    @Test
    void aTargetThatHasChangedSinceThePlanIsLeftAlone() {
        TestDatabase database = database(in("t_a", OLD), in("t_b", OLD), in("t_c", OLD));
        RolloutOutcome outcome = roll(tenants(database, NEW, "jobs: 1"), event -> {
            if (event instanceof RolloutEvent.Ended && name(event.target()).equals("t_a")) {
                database.execute("ALTER TABLE t_b.orders ADD note text");
            }
        });
        assertThat(outcome.ended())
                .extracting(each -> each.outcome().status())
                .containsExactly(ApplyOutcome.Status.APPLIED, ApplyOutcome.Status.PLAN_CHANGED);
        assertThat(outcome.notStarted()).extracting(FleetTestBase::name).containsExactly("t_c");
    }

    @Test
    void keepGoingPassesAFailureAndASecondRunDoesTheRest() {
        TestDatabase database = database(in("t_a", OLD + CLASH), in("t_b", OLD));
        assertThat(roll(tenants(database, NEW), event -> {}).summary()).isEqualTo("1 failed, 1 not started");
        assertThat(roll(tenants(database, NEW, "keep-going: true"), event -> {}).summary())
                .isEqualTo("1 applied, 1 failed");
        database.execute("TRUNCATE t_a.orders");
        assertThat(roll(tenants(database, NEW), event -> {}).summary()).isEqualTo("1 applied, 1 needed nothing");
    }

    @Test
    void whatWouldStopOneTargetChangesNone() {
        String indexed = OLD + "CREATE TABLE more ();\n-- pista:concurrently\nCREATE INDEX by_code ON orders (code);";
        TestDatabase database = database(in("t_a", OLD + "CREATE INDEX by_code ON orders (code)"), in("t_b", OLD));
        assertThatThrownBy(() -> roll(tenants(database, indexed, "with-tx: true"), event -> {}))
                .hasMessageContaining("/t_b: ");
        assertThatThrownBy(() -> roll(tenants(database, indexed, "refuse-hazard: scan"), event -> {}))
                .isInstanceOf(RefusedException.class);
        assertThat(database.holds("SELECT to_regclass('t_a.more') IS NULL")).isTrue();
    }

    @Test
    void anExtensionIsCreatedOnceWhereAllTenantsSeeIt() {
        TestDatabase database = database(in("t_a", OLD), in("t_b", OLD), in("t_c", ""));
        Fleet fleet =
                tenants(database, "CREATE EXTENSION citext;" + OLD.replace("code text", "code text, email citext"));
        assertThat(roll(fleet, event -> {}).summary()).isEqualTo("3 applied");
        assertThat(database.query("SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'citext'"))
                .containsExactly("public");
        assertThat(states(status(fleet))).containsExactly("t_a current", "t_b current", "t_c current");
    }

    @Test
    @EnabledIfSystemProperty(named = "matrix", matches = "true")
    void tenantsOfEveryKindOfObjectAreRewrittenOnlineAsOneGroup() {
        String before = """
                CREATE DOMAIN amount AS numeric CHECK (VALUE >= 0);
                CREATE TYPE pair AS (a int, b amount);
                CREATE SEQUENCE numbers;
                CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NEW; END $$;
                CREATE FUNCTION twice(n amount) RETURNS numeric LANGUAGE sql IMMUTABLE RETURN n * 2;
                CREATE TABLE orders (id int GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY, n int DEFAULT nextval('numbers'),
                    total amount, p pair, plan int REFERENCES public.plans);
                CREATE INDEX by_double ON orders (twice(total));
                CREATE TRIGGER touch BEFORE UPDATE ON orders FOR EACH ROW EXECUTE FUNCTION touch();
                CREATE POLICY own ON orders USING (twice(total) > 0);
                CREATE STATISTICS both_ ON n, total FROM orders;
                CREATE TABLE events (at date) PARTITION BY RANGE (at);
                CREATE TABLE events_rest PARTITION OF events DEFAULT;
                CREATE MATERIALIZED VIEW days AS SELECT at FROM events;
                COMMENT ON TABLE orders IS 'What was bought';
                """;
        String rows = before + "INSERT INTO orders (total) SELECT g FROM generate_series(1, 50) g; ANALYZE orders";
        TestDatabase database = database(
                "CREATE TABLE plans (id int PRIMARY KEY)",
                in("t_a", rows),
                in("t_b", rows),
                in("t_'\"c", rows),
                in("t_new", ""));
        Fleet fleet = tenants(
                database,
                before.replace("n int DEFAULT", "n bigint DEFAULT"),
                "online: true",
                "manage-all: true",
                "allow-drop: all");
        FleetPlan plan = FleetPlan.of(fleet, TargetFilter.ALL, Estimates.none(), cancellation);
        assertThat(plan.groups())
                .extracting(
                        group -> group.members().size(),
                        group -> group.plan().rewrites().size())
                .containsExactly(tuple(3, 1), tuple(1, 0));
        assertThat(roll(fleet, event -> {}).unfinished())
                .extracting(each -> each.outcome().error())
                .isEmpty();
        assertThat(states(status(fleet))).allMatch(state -> state.endsWith(" current"));
    }

    @Test
    void cancelReachesEveryRunningTarget() {
        String before = "CREATE TABLE orders (id int);";
        TestDatabase database = database(Stream.of("t_a", "t_b", "t_c", "t_d")
                .map(tenant -> in(tenant, before))
                .collect(joining(";")));
        database.session("BEGIN; LOCK t_b.orders, t_c.orders IN ACCESS SHARE MODE");
        Set<FleetTarget> waiting = new HashSet<>();
        RolloutOutcome outcome = roll(
                tenants(database, before.replace("id int", "id int, note text"), "jobs: 2", "lock-timeout: 1m"),
                event -> {
                    if (event instanceof RolloutEvent.Progress progress
                            && progress.event() instanceof ApplyEvent.Blocked
                            && waiting.add(event.target())
                            && waiting.size() == 2) {
                        cancellation.request();
                    }
                });
        assertThat(outcome.summary()).isEqualTo("1 applied, 2 cancelled, 1 not started");
        assertThat(
                        database.holds(
                                "SELECT count(*) = 0 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()"))
                .isTrue();
    }
}

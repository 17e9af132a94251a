package dev.pista.engine.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.Work;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.workflow.preflight.Preflight;
import dev.pista.engine.workflow.preflight.PreflightReport;
import dev.pista.engine.workflow.preflight.PreflightText;
import dev.pista.engine.workflow.session.PlanningSession;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the migration cases cannot show of a new partition key: failures, consent, preflight and an owner's rights. */
class RepartitionTest {
    private static final String PLAIN = "CREATE TABLE hit (id int, day int);\n";
    private static final String PARTITIONED = """
            CREATE TABLE hit (id int, day int) PARTITION BY RANGE (day);
            CREATE TABLE hit_early PARTITION OF hit FOR VALUES FROM (0) TO (10);
            """;

    private final TestDatabase database = TestPostgres.create(PLAIN + "INSERT INTO hit VALUES (1, 5), (2, 50)");

    @AfterEach
    void drop() {
        database.close();
    }

    private static PlanSource source(String schema) {
        return new PlanSource.Declared(session -> session.declarations(Plans.parse(schema)), Plans.options());
    }

    private static ApplyOutcome apply(Target target, String schema) {
        return new ApplyWorkflow(target, source(schema), ApplyOptions.DEFAULTS, List.of(), null, null)
                .run(new Cancellation(), event -> {});
    }

    private Plan withoutDrops(String schema) {
        try (PlanningSession session = PlanningSession.open(database.target(), Plans.PUBLIC, new Cancellation())) {
            return session.plan(Plans.parse(schema), PlanOptions.of(Plans.PUBLIC));
        }
    }

    @Test
    void aRowThatFitsNoPartitionIsNamedBeforehandAndLeavesTheTableAsItWas() {
        try (PlanningSession session =
                PlanningSession.open(database.target(), Plans.options().scope(), new Cancellation())) {
            PreflightReport report = Preflight.check(
                    session,
                    session.declarations(Plans.parse(PARTITIONED)),
                    Plans.options(),
                    Duration.ofSeconds(10),
                    new Cancellation());
            assertThat(String.join("\n", PreflightText.lines(report)))
                    .contains("fit no partition", "\"day\":50")
                    .doesNotContain("\"day\":5}");
        }

        assertThat(apply(database.target(), PARTITIONED).error()).hasMessageContaining("no partition");
        assertThat(database.query("SELECT count(*) FROM ONLY hit")).containsExactly("2");
        assertThat(database.query("SELECT nspname FROM pg_namespace WHERE nspname LIKE '%pista%'"))
                .isEmpty();
    }

    @Test
    void whatWouldNotComeBackHoldsTheWholeChangeBack() {
        database.execute("CREATE INDEX spare ON hit (id)");
        Plan plan = withoutDrops(PARTITIONED);
        assertThat(plan.steps()).isEmpty();
        assertThat(plan.skipped()).extracting(SkippedDrop::sql).containsExactly("DROP INDEX public.spare;");

        database.execute("DROP INDEX spare");
        plan = withoutDrops(PARTITIONED.replace("id int, ", ""));
        assertThat(plan.steps()).isEmpty();
        assertThat(plan.skipped()).extracting(SkippedDrop::kind).containsExactly(DropKind.COLUMN);
    }

    @Test
    void theMoveIsLabelledAsARewriteOfTheTable() {
        assertThat(Plans.of(database, PARTITIONED).steps())
                .flatMap(step -> step.impact().effects())
                .filteredOn(effect -> effect.work() != Work.NONE)
                .map(effect -> effect.table() + " " + effect.lock() + " " + effect.work())
                .containsExactly("public.hit ACCESS_EXCLUSIVE REWRITE");
    }

    @Test
    void anOwnerMovesTheRowsThatRowSecurityHidesFromIt() {
        String role = database.target().database() + "_owner";
        String security = """
                ALTER TABLE hit ENABLE ROW LEVEL SECURITY;
                ALTER TABLE hit FORCE ROW LEVEL SECURITY;
                CREATE POLICY early ON hit USING (day < 10);
                """;
        database.execute(security + """
                CREATE ROLE %1$s; GRANT CREATE ON SCHEMA public TO %1$s; GRANT CREATE ON DATABASE %2$s TO %1$s;
                ALTER TABLE hit OWNER TO %1$s""".formatted(role, database.target().database()));

        String schema = PARTITIONED + "CREATE TABLE hit_rest PARTITION OF hit DEFAULT;\n" + security;
        assertThat(apply(database.targetAs(role), schema).error()).isNull();
        assertThat(database.query("SELECT id FROM hit_rest")).containsExactly("2");
    }

    @Test
    void aPublicationOfAllTablesDoesNotSendTheRowsAgain() {
        database.execute("CREATE PUBLICATION everything FOR ALL TABLES");
        assertThat(Plans.of(database, PARTITIONED).steps())
                .map(step -> step.sql().lines().findFirst().orElseThrow())
                .containsSubsequence(
                        "CREATE UNLOGGED TABLE public.hit_early PARTITION OF public.hit FOR VALUES FROM (0) TO (10);",
                        "INSERT INTO public.hit (id, day) OVERRIDING SYSTEM VALUE",
                        "ALTER TABLE public.hit_early SET LOGGED;");
    }
}

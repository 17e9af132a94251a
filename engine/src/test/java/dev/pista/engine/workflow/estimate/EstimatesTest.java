package dev.pista.engine.workflow.estimate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.StepResult;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.Estimate;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.TableSize;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.session.OfflinePlanner;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EstimatesTest {
    private static final Target STAGING = Target.parse("host=one dbname=staging", Map.of());
    private static final Target NEIGHBOUR = STAGING.withDatabase("neighbour");
    private static final Target ELSEWHERE = Target.parse("host=two dbname=shop", Map.of());
    private static final String INDEX = "CREATE INDEX by_code ON %s.orders (code);";

    private final Estimates estimates = Estimates.none();

    private static Plan plan(String sql, Work work, long rows) {
        Effect effect = new Effect(
                new Name("public", "orders"),
                LockMode.SHARE,
                work,
                rows < 0 ? null : new TableSize(rows, rows * 50, null),
                0,
                0,
                0);
        Impact impact = new Impact(List.of(effect), List.of(), List.of());
        Plan empty = OfflinePlanner.plan(
                Declarations.of(Schema.EMPTY), Declarations.of(Schema.EMPTY), Config.EMPTY.planOptions());
        return empty.withSteps(List.of(new Step(
                null,
                sql,
                "",
                null,
                null,
                Step.Role.DDL,
                0,
                List.of(),
                null,
                List.of(),
                impact,
                List.of(),
                null,
                null)));
    }

    private void ran(Plan plan, int seconds, int waited) {
        StepResult result =
                new StepResult(StepResult.Status.COMMITTED, Duration.ofSeconds(seconds), Duration.ofSeconds(waited), 1);
        estimates.learn(
                "staging",
                STAGING,
                new ApplyOutcome(ApplyOutcome.Status.APPLIED, plan, List.of(result), null, List.of(), Duration.ZERO));
    }

    private String estimate(Plan plan, Target target) {
        Estimate estimate =
                estimates.addTo(plan, target).steps().get(0).impact().estimate();
        return estimate == null ? "none" : estimate.textWithBasis();
    }

    @Test
    void theSameStepCountsOnAnyServerAndARateOnlyOnItsOwn() {
        ran(plan(INDEX.formatted("public"), Work.SCAN, 1_000_000), 26, 2);
        assertThat(estimate(plan(INDEX.formatted("\"Tenant 7\""), Work.SCAN, 10_000_000), ELSEWHERE))
                .isEqualTo("about 4 min, from the same step on staging");
        Plan key = plan("ALTER TABLE public.orders ADD UNIQUE (id);", Work.SCAN, 500_000);
        assertThat(estimate(key, NEIGHBOUR)).isEqualTo("about 12 s, from the rate of such work on one:5432");
        assertThat(estimate(key, ELSEWHERE)).isEqualTo("none");
        assertThat(estimate(plan("ALTER TABLE public.orders ALTER id TYPE bigint;", Work.REWRITE, 500_000), NEIGHBOUR))
                .isEqualTo("none");
        assertThat(estimate(plan(INDEX.formatted("public"), Work.SCAN, -1), NEIGHBOUR))
                .isEqualTo("none");
    }

    @Test
    void aTinyTableAndALongWaitSayNothing() {
        ran(plan(INDEX.formatted("public"), Work.SCAN, 20), 1, 0);
        ran(plan(INDEX.formatted("public"), Work.SCAN, 1_000_000), 60, 50);
        assertThat(estimate(plan(INDEX.formatted("public"), Work.SCAN, 1_000_000), STAGING))
                .isEqualTo("none");
    }

    @ParameterizedTest
    @CsvSource({
        "400,under 1 s",
        "7400,about 7 s",
        "42000,about 40 s",
        "58000,about 1 min",
        "1620000,about 25 min",
        "9000000,about 3 h"
    })
    void anEstimatePromisesNoMoreThanItKnows(long millis, String words) {
        assertThat(Estimate.about(Duration.ofMillis(millis))).isEqualTo(words);
    }
}

package dev.pista.engine.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.ApplyOutcome.Status;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.schema.Name;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ApplyWorkflowTest {
    private static final String USERS = "CREATE TABLE users (id int);\n";
    private static final String WITH_EMAIL = "CREATE TABLE users (id int, email text);\n";

    private final TestDatabase database = TestPostgres.create(USERS + "INSERT INTO users VALUES (1)");

    @AfterEach
    void drop() {
        database.close();
    }

    private static ApplyOutcome apply(Target target, String schema, ApplyOptions options, @Nullable Plan reviewed) {
        PlanSource source =
                new PlanSource.Declared(session -> session.declarations(Plans.parse(schema)), Plans.options());
        return new ApplyWorkflow(target, source, options, List.of(), reviewed, null)
                .run(new Cancellation(), event -> {});
    }

    private ApplyOutcome apply(String schema, Plan reviewed) {
        return apply(database.target(), schema, ApplyOptions.DEFAULTS, reviewed);
    }

    @Test
    void onlyTheReviewedPlanRuns() {
        Plan reviewed = Plans.of(database, WITH_EMAIL);
        ApplyOutcome changed = apply(WITH_EMAIL + "CREATE TABLE log ();", reviewed);
        assertThat(changed.status()).isEqualTo(Status.PLAN_CHANGED);
        assertThat(changed.summary()).isEqualTo("2 not run");

        Effect rewrite =
                new Effect(new Name("public", "users"), LockMode.ACCESS_EXCLUSIVE, Work.REWRITE, null, 0, 0, 0);
        Plan heavier = reviewed.withSteps(
                List.of(reviewed.steps().get(0).withImpact(new Impact(List.of(rewrite), List.of(), List.of()))));
        assertThat(apply(WITH_EMAIL, heavier).status()).isEqualTo(Status.PLAN_CHANGED);
        assertThat(apply(WITH_EMAIL, reviewed).status()).isEqualTo(Status.APPLIED);
    }

    @Test
    void aCheckThatTheRunMakesTrueIsAskedAtItsTurnEvenAfterAReview() {
        String schema = WITH_EMAIL + """
                -- pista:execute SELECT count(*) = 1 FROM pg_attribute WHERE attrelid = 'users'::regclass AND attname = 'email'
                UPDATE users SET email = 'none';
                """;
        Plan reviewed = Plans.of(database, schema);
        assertThat(reviewed.steps()).hasSize(1);
        assertThat(apply(schema, reviewed).summary()).isEqualTo("2 committed");
        assertThat(database.query("SELECT email FROM users")).containsExactly("none");
    }

    @Test
    void missingOwnershipStopsTheRunUnlessPreSqlMayChangeTheRole() {
        String guest = database.target().database() + "_guest";
        database.execute(
                "CREATE ROLE %1$s NOINHERIT IN ROLE postgres; GRANT CREATE ON SCHEMA public TO %1$s".formatted(guest));
        String schema = "CREATE TABLE added ();" + WITH_EMAIL;
        assertThat(apply(database.targetAs(guest), schema, ApplyOptions.DEFAULTS, null)
                        .error())
                .hasMessageStartingWith(guest + " does not own table public.users");
        assertThat(database.holds("SELECT to_regclass('added') IS NULL")).isTrue();

        ApplyOptions asOwner = ApplyOptions.DEFAULTS.with(new PreSql("SET ROLE postgres", ""));
        assertThat(apply(database.targetAs(guest), schema, asOwner, null).status())
                .isEqualTo(Status.APPLIED);
    }

    @Test
    void theOwnerOfASchemaMayDropATableThatIsNotItsOwn() {
        String role = database.target().database() + "_landlord";
        database.execute("CREATE ROLE %1$s; ALTER SCHEMA public OWNER TO %1$s".formatted(role));
        assertThat(apply(database.targetAs(role), "-- No tables", ApplyOptions.DEFAULTS, null)
                        .status())
                .isEqualTo(Status.APPLIED);
    }
}

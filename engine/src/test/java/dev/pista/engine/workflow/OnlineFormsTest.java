package dev.pista.engine.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.RewriteControl;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Rewrite;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.saved.SavedPlan;
import dev.pista.engine.workflow.session.PlanningSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** That online plans do not block, keep the old protection when they fail, and are refused where they would block. */
class OnlineFormsTest {
    private static final String PARENT = "CREATE TABLE log (day int) PARTITION BY RANGE (day);\n";
    private static final String PARTITION = "CREATE TABLE log_1 PARTITION OF log FOR VALUES FROM (0) TO (10);\n";
    private static final String BOOKINGS = "CREATE TABLE booking (during int4range%s);";

    private static ApplyOutcome apply(TestDatabase database, PlanSource source, ApplyOptions options) {
        return new ApplyWorkflow(database.target(), source, options, List.of(), null, null)
                .run(new Cancellation(), event -> {});
    }

    private static PlanSource online(String schema) {
        return new PlanSource.Declared(
                session -> session.declarations(Plans.parse(schema)), Plans.options(PlanOptions.Switch.ONLINE));
    }

    @Test
    void aStepThatBlocksWhileItReadsRunsOnlyIfThatIsAllowed() {
        String schema = "CREATE TABLE added ();" + BOOKINGS.formatted(", EXCLUDE USING gist (during WITH &&)");
        try (TestDatabase database =
                TestPostgres.create(BOOKINGS.formatted("") + "INSERT INTO booking VALUES ('[1,2)')")) {
            PlanSource saved;
            try (PlanningSession session = PlanningSession.open(database.target(), Plans.PUBLIC, new Cancellation())) {
                PlanOptions options = Plans.options(PlanOptions.Switch.ONLINE);
                SavedPlan plan = SavedPlan.of(
                        session.plan(Plans.parse(schema), options), PreSql.NONE, options, database.target(), session);
                saved = new PlanSource.Saved(plan, "plan.json", PlanSource.OnDrift.REFUSE, null);
            }
            for (PlanSource source : List.of(online(schema), saved)) {
                assertThat(apply(database, source, ApplyOptions.DEFAULTS).error())
                        .isInstanceOf(RefusedException.class)
                        .hasMessageContainingAll(
                                "Step 2 blocks reads and writes while it reads public.booking", "--allow-blocking");
            }
            assertThat(database.holds("SELECT to_regclass('added') IS NULL")).isTrue();

            ApplyOptions allowed =
                    Config.EMPTY.with(ConfigKey.ALLOW_BLOCKING, true).applyOptions(ApplyOptions.DEFAULTS);
            assertThat(apply(database, saved, allowed).error()).isNull();
        }
    }

    @Test
    void anEmptyTableNeedsNoConsent() {
        try (TestDatabase database = TestPostgres.create(BOOKINGS.formatted(""))) {
            PlanSource source = online(BOOKINGS.formatted(", EXCLUDE USING gist (during WITH &&)"));
            assertThat(apply(database, source, ApplyOptions.DEFAULTS).error()).isNull();
        }
    }

    @Test
    void theOldForeignKeyOutlivesANewOneThatFailsAgainstANewKey() {
        String before = """
                CREATE TABLE account (id int PRIMARY KEY, tenant int);
                CREATE TABLE payment (account_id int REFERENCES account, tenant int);
                INSERT INTO account VALUES (1, 7);
                INSERT INTO payment VALUES (1, 8)""";
        for (String name : List.of("payment_account_id_fkey", "payer")) {
            PlanSource after = online("""
                    CREATE TABLE account (id int, tenant int, PRIMARY KEY (tenant, id));
                    CREATE TABLE payment (account_id int, tenant int, CONSTRAINT %s FOREIGN KEY (tenant, account_id) REFERENCES account);
                    """.formatted(name));
            try (TestDatabase database = TestPostgres.create(before)) {
                assertThat(apply(database, after, ApplyOptions.DEFAULTS).error())
                        .hasMessageContaining("VALIDATE CONSTRAINT");
                assertThat(
                                database.query(
                                        "SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f' AND convalidated"))
                        .containsExactly("FOREIGN KEY (account_id) REFERENCES account(id)");

                database.execute("UPDATE payment SET tenant = 7");
                assertThat(apply(database, after, ApplyOptions.DEFAULTS).error())
                        .isNull();
                assertThat(database.query("SELECT conname FROM pg_constraint WHERE contype = 'f' AND convalidated"))
                        .containsExactly(name);
            }
        }
    }

    @Test
    void aTableBecomesAPartitionOnlyWhereNoClientCouldBeRefused() {
        String keyed =
                "CREATE TABLE log (id int, day int, PRIMARY KEY (id, day)) PARTITION BY RANGE (day);\n" + PARTITION;
        try (TestDatabase database = TestPostgres.create(
                "CREATE TABLE log (id int PRIMARY KEY, day int NOT NULL); INSERT INTO log VALUES (1, 1)")) {
            String two = keyed + "CREATE TABLE log_2 PARTITION OF log FOR VALUES FROM (10) TO (20);";
            assertThat(Plans.of(database, two, PlanOptions.Switch.ONLINE).steps())
                    .noneMatch(step -> step.sql().contains("_bound_pista_new"));

            List<Step> steps =
                    Plans.of(database, keyed, PlanOptions.Switch.ONLINE).steps();
            steps.stream().takeWhile(step -> step.group() == 0).forEach(step -> database.execute(step.sql()));
            assertThat(Plans.of(database, keyed, PlanOptions.Switch.ONLINE).steps())
                    .as("after a run that stopped before the swap")
                    .allMatch(step -> step.impact().heaviestWork() == Work.NONE);
            assertThat(apply(database, online(keyed), ApplyOptions.DEFAULTS).error())
                    .isNull();
            assertThat(database.query("SELECT id FROM log_1")).containsExactly("1");
            assertThat(Plans.of(database, keyed).steps()).isEmpty();
        }
    }

    @Test
    void anEnumLosesAValueWhileClientsStillNameTheOldType() {
        String old = "CREATE TYPE state AS ENUM ('open', 'lost'); CREATE TABLE job (id int PRIMARY KEY, state state);";
        String schema = old.replace(", 'lost'", "");
        try (TestDatabase database = TestPostgres.create(old + "INSERT INTO job VALUES (1, 'open'), (2, 'lost')")) {
            assertThat(apply(database, online(schema), ApplyOptions.DEFAULTS).error())
                    .hasMessageContaining("(id)=(2)");
            PlanSource oldFile = new PlanSource.Declared(
                    session -> session.declarations(Plans.parse(old)), PlanOptions.of(Plans.PUBLIC));
            assertThat(apply(database, oldFile, ApplyOptions.DEFAULTS).error()).isNull();
            assertThat(database.query("SELECT typname FROM pg_type WHERE typtype = 'e'"))
                    .containsExactly("state");

            database.execute("DELETE FROM job WHERE id = 2");
            Cancellation beforeSwap = new Cancellation();
            RewriteControl control = new RewriteControl();
            control.holdBeforeSwap(true);
            new ApplyWorkflow(
                            database.target(),
                            online(schema),
                            ApplyOptions.DEFAULTS.with(control),
                            List.of(),
                            null,
                            null)
                    .run(beforeSwap, event -> {
                        if (event instanceof ApplyEvent.RewriteWaits wait
                                && wait.reason() == ApplyEvent.RewriteWaits.Reason.HELD_BEFORE_SWAP) {
                            beforeSwap.request();
                        }
                    });
            database.execute("INSERT INTO job VALUES (3, 'open'::state)");
            assertThat(Plans.of(database, schema, PlanOptions.Switch.ONLINE).rewrites())
                    .flatMap(Rewrite::copies)
                    .map(Rewrite.Copy::resumed)
                    .containsExactly(true);

            assertThat(apply(database, online(schema), ApplyOptions.DEFAULTS).error())
                    .isNull();
            assertThat(database.query("SELECT id FROM job WHERE state = 'open'::state ORDER BY id"))
                    .containsExactly("1", "3");
            assertThat(database.query("SELECT enumlabel FROM pg_enum")).containsExactly("open");
        }
    }

    @Test
    void theOldForeignKeyAlsoOutlivesOneThatFailsWhereTheNewKeyHasTheSameColumns() {
        String before = """
         CREATE TABLE account (id int PRIMARY KEY, name text);
         CREATE TABLE payment (payer int REFERENCES account, payee int);
         INSERT INTO account VALUES (1);
         INSERT INTO payment VALUES (1, 2)""";
        for (String name : List.of("payment_payer_fkey", "payment_payee_fkey")) {
            String after = """
         CREATE TABLE account (id int, name text, PRIMARY KEY (id) INCLUDE (name));
         CREATE TABLE payment (payer int, payee int CONSTRAINT %s REFERENCES account);
         """.formatted(name);
            String valid = "SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f' AND convalidated";
            try (TestDatabase database = TestPostgres.create(before)) {
                assertThat(apply(database, online(after), ApplyOptions.DEFAULTS).error())
                        .hasMessageContaining("VALIDATE CONSTRAINT");
                assertThat(database.query(valid)).containsExactly("FOREIGN KEY (payer) REFERENCES account(id)");

                database.execute("UPDATE payment SET payee = 1");
                assertThat(apply(database, online(after), ApplyOptions.DEFAULTS).error())
                        .isNull();
                assertThat(database.query(valid)).containsExactly("FOREIGN KEY (payee) REFERENCES account(id)");
                assertThat(Plans.of(database, after).steps()).isEmpty();
            }
        }
    }

    @Test
    void aDetachThatWasCutShortIsFinishedOrTakenBack() throws SQLException {
        String detached = PARENT + "CREATE TABLE log_1 (day int);";
        for (String schema : List.of(detached, PARENT + PARTITION)) {
            try (TestDatabase database = TestPostgres.create(PARENT + PARTITION + "INSERT INTO log VALUES (1)")) {
                try (Connection reader = database.session("BEGIN; SELECT FROM log")) {
                    ApplyOptions impatient =
                            ApplyOptions.DEFAULTS.with(new Timeouts(Duration.ofMillis(50), null, false));
                    assertThat(apply(database, online(detached), impatient).error())
                            .hasMessageContaining("CONCURRENTLY");
                    TestDatabase.execute(reader, "COMMIT");
                }
                assertThat(database.holds("SELECT inhdetachpending FROM pg_inherits"))
                        .isTrue();

                PlanSource noDrops = new PlanSource.Declared(
                        session -> session.declarations(Plans.parse(schema)), PlanOptions.of(Plans.PUBLIC));
                assertThat(apply(database, noDrops, ApplyOptions.DEFAULTS).error())
                        .isNull();
                assertThat(database.query("SELECT count(*) FROM log"))
                        .containsExactly(schema.equals(detached) ? "0" : "1");
                Plan second = Plans.of(database, schema);
                assertThat(second.steps()).isEmpty();
                assertThat(second.warnings()).isEmpty();
            }
        }
    }
}

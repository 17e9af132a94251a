package dev.pista.engine.workflow.preflight;

import static dev.pista.engine.plan.PlanOptions.Switch.ONLINE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.BlockedRelations;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.locks.LockAnalyzer;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Name;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.workflow.rehearse.Rehearser;
import dev.pista.engine.workflow.session.PlanningSession;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a finding still holds for a later plan, and when it does not. */
class CheckResultsTest {
    private static final String ORDERS = "CREATE TABLE orders (id int, %s);";
    private static final String NOT_NULL = ORDERS.formatted("total int NOT NULL");
    private static final Duration AMPLE = Duration.ofMinutes(1);

    private final TestDatabase database = TestPostgres.create(
            ORDERS.formatted("total int") + "INSERT INTO orders VALUES (1, 10), (2, 10), (3, NULL);");
    private final PlanningSession session = PlanningSession.open(database.target(), Plans.PUBLIC, new Cancellation());
    private CheckResults results = CheckResults.NONE;

    @AfterEach
    void close() {
        session.close();
        database.close();
    }

    @Test
    void failingRowsOutlastOtherEditsAndAPreflightWithoutRows() {
        preflight(NOT_NULL, AMPLE);
        String edited = "CREATE TABLE added (id int);" + ORDERS.formatted("total int NOT NULL DEFAULT 0, note text");
        preflight(edited, null);

        assertThat(results.failures(plan(edited), declared(edited)))
                .singleElement()
                .satisfies(failure -> {
                    assertThat(plan(edited).steps().get(failure.step()).sql()).endsWith("SET NOT NULL;");
                    assertThat(failure.cause()).contains("public.orders", "total is null", "1 row.");
                });
        assertThat(failures(ORDERS.formatted("total int, note text"))).isEmpty();
        assertThat(results.failures(plan(NOT_NULL), declared("")))
                .as("a saved plan")
                .hasSize(1);
    }

    @Test
    void onlyAFinishedSearchClearsFailingRows() {
        preflight(NOT_NULL, AMPLE);
        database.execute("UPDATE orders SET total = 0");
        PreflightReport.RowCheck late =
                new PreflightReport.RowCheck(0, new Name("public", "orders"), "nulls", 0, List.of(), "not finished");
        results = results.after(
                new PreflightReport(List.of(), List.of(), List.of(late), List.of()),
                true,
                plan(NOT_NULL),
                declared(NOT_NULL));
        assertThat(failures(NOT_NULL)).hasSize(1);
        assertThat(unchecked(NOT_NULL)).containsExactly(0);

        preflight(NOT_NULL, AMPLE);
        assertThat(failures(NOT_NULL)).isEmpty();
        assertThat(unchecked(NOT_NULL)).isEmpty();
        assertThat(unchecked(NOT_NULL + "CREATE UNIQUE INDEX ON orders (total);"))
                .containsExactly(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "total int NOT NULL",
                "total int UNIQUE",
                "total int CHECK (total > 10)",
                "total int); CREATE UNIQUE INDEX by_total ON orders (total"
            })
    void theOnlineFormFailsOnTheSameRows(String rest) {
        String schema = ORDERS.formatted(rest);
        preflight(schema, AMPLE);
        assertThat(failures(schema, ONLINE)).as("checked directly").hasSize(1);

        results = CheckResults.NONE;
        preflight(schema, AMPLE, ONLINE);
        assertThat(failures(schema)).as("checked online").hasSize(1);
    }

    @Test
    void anotherConstraintUnderTheSameNameIsNotKnownToFail() {
        preflight(ORDERS.formatted("total int CHECK (total > 10)"), AMPLE, ONLINE);
        String milder = ORDERS.formatted("total int CHECK (total > 0)");

        assertThat(failures(milder, ONLINE)).isEmpty();
        assertThat(results.rowCoverage(plan(milder, ONLINE), declared(milder)).unchecked())
                .hasSize(1);
    }

    @Test
    void aFailedRehearsalHoldsUntilSomethingThatTheStepNamesChanges() {
        String view = "CREATE MATERIALIZED VIEW share AS SELECT 1 / count(*) AS part FROM orders;";
        String schema = ORDERS.formatted("total int") + view;
        results = results.after(
                new Rehearser(database.target(), database.target(), false)
                        .rehearse(Plans.parse(schema), Plans.options(), new Cancellation(), words -> {}),
                declared(schema));

        assertThat(failures("CREATE TABLE added (id int);" + schema))
                .singleElement()
                .asString()
                .startsWith("Step 2 would fail. It failed in the rehearsal")
                .contains("division by zero");
        assertThat(failures(schema + "\n-- pista:execute-first\nINSERT INTO orders VALUES (4, 1);"))
                .isEmpty();
    }

    @Test
    void aLockFromAnEarlierStepBlocksForAsLongAsItsTransaction() {
        database.execute("CREATE TABLE items (id int)");
        session.refresh();
        Plan plan = plan(
                "CREATE TABLE items (id int, note text); CREATE INDEX ON orders (id);" + ORDERS.formatted("total int"));
        List<Name> items = List.of(new Name("public", "items"));
        List<Name> orders = List.of(new Name("public", "orders"));

        assertThat(BlockedRelations.of(plan)).isEqualTo(new BlockedRelations(List.of(), orders, items, List.of()));
        assertThat(BlockedRelations.of(LockAnalyzer.asOneTransaction(plan)))
                .isEqualTo(new BlockedRelations(items, orders, List.of(), List.of()));
    }

    private void preflight(String schema, @Nullable Duration rows, PlanOptions.Switch... switches) {
        PreflightReport report =
                Preflight.check(session, declared(schema), Plans.options(switches), rows, new Cancellation());
        results = results.after(report, rows != null, plan(schema, switches), declared(schema));
    }

    private List<String> failures(String schema, PlanOptions.Switch... switches) {
        return results.failures(plan(schema, switches), declared(schema)).stream()
                .map(KnownFailure::message)
                .toList();
    }

    private List<Integer> unchecked(String schema) {
        return results.rowCoverage(plan(schema), declared(schema)).unchecked();
    }

    private Plan plan(String schema, PlanOptions.Switch... switches) {
        return session.plan(declared(schema), Plans.options(switches));
    }

    private Declarations declared(String schema) {
        return session.declarations(Plans.parse(schema.isEmpty() ? "-- Nothing." : schema));
    }
}

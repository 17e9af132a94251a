package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.app.ui.connections.Environment;
import dev.pista.app.ui.connections.SavedConnection;
import dev.pista.engine.database.connect.Connections;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Preflight and rehearsal in the window. */
class PlanChecksTest extends ApplyTestBase {
    @Test
    void preflightListsABlockerAndLooksAgainOnceItIsEnded() throws IOException, SQLException {
        plan(WITH_NOTE);
        Connection blocker = rival(OPEN_READ);

        run("Preflight");
        awaitText("Session " + Connections.announcedPid(blocker) + " would hold up step 1");
        awaitText("SELECT count(*) FROM orders");

        dialogs.answer("End session");
        pressButton("End session…");
        await("the blocker to go", () -> !blocker.isValid(0));
        pressButton("Check again");
        awaitText("No session was in the way");
    }

    @Test
    void preflightCountsFailingRowsOnRequestAndSaysWhenItIsOutOfDate() throws IOException {
        plan("CREATE TABLE orders (id int, total int NOT NULL);");
        run("Preflight");
        awaitText("Rows were not checked");

        fill("row-timeout", "a while");
        pressButton("Check rows");
        awaitText("Preflight could not be done");

        fill("row-timeout", "1m");
        pressButton("Check rows");
        awaitText("Step 1 would fail\n1 found");

        setText(WITH_NOTE);
        awaitText("The plan has changed since this was run");

        use(SavedConnection.of("Other", Environment.STAGING, ""), database.target());
        awaitText(ADD_NOTE);
        onFx(() -> shell().addPlanTab(shell().planTabs().get(0)));
        awaitText("Nothing checked yet");
    }

    @Test
    void aRehearsalMeasuresEachStepOnAScratchDatabaseThatItDrops() throws IOException {
        plan("CREATE TABLE orders (id int, total bigint);", "scratch: " + database.connectionString());

        run("Rehearse");
        awaitText("1 step ran as announced, and a second plan is empty");
        awaitText("Measured\nACCESS EXCLUSIVE\nrewrite\nACCESS EXCLUSIVE\nrewrite");

        setText("CREATE TABLE orders (id int, total int CHECK (total > (SELECT 1)));");
        awaitPlan();
        pressButton("Rehearse again");
        awaitText("Step 1 of 1 failed");
        awaitText("cannot use subquery in check constraint");

        assertThat(database.query("SELECT pg_typeof(total) FROM orders LIMIT 1"))
                .containsExactly("integer");
        assertThat(database.query("SELECT datname FROM pg_database WHERE datname LIKE 'pista_scratch%'"))
                .isEmpty();
    }

    @Test
    void aKnownFailureStopsApplyAfterOtherEditsUntilItIsOverridden() throws IOException {
        plan(NOT_NULL);
        run("Preflight with Rows");
        awaitText("Known failure\nStep 1 would fail");
        onFx(() -> shell().planTabs().clear());
        setText("CREATE TABLE added (id int);" + NOT_NULL);
        awaitText("Known failure\nStep 2 would fail");

        apply();
        assertThat(dialogs.asked()).singleElement().asString().contains("Step 2 would fail", "total is null");
        assertThat(records()).isEmpty();

        dialogs.answer("Apply anyway");
        apply();
        awaitText("contains null values");
    }

    @Test
    void checkingTheMendedRowsAgainLetsApplyRunInOneClick() throws IOException {
        plan(NOT_NULL);
        run("Preflight with Rows");
        awaitText("Known failure");
        database.execute("UPDATE orders SET total = 0");
        pressButton("Check rows");
        await("the failure to go", () -> !visibleText().contains("Known failure"));

        apply();
        awaitText("Applied 1 step");
        assertThat(dialogs.asked()).isEmpty();
    }

    @Test
    void aQueryThatThePlanBreaksIsShownOnItsStepAndBeforeProduction() throws IOException {
        database.execute("CREATE SCHEMA stats; CREATE EXTENSION pg_stat_statements SCHEMA stats");
        database.execute("SET pg_stat_statements.track = top; SELECT sum(total) AS takings FROM orders");
        plan(
                "CREATE TABLE orders (id int,\n-- pista:renamed-from total\namount int);",
                "scratch: " + database.connectionString());
        use(SavedConnection.of("Live", Environment.PRODUCTION, ""), database.target());
        run("Rehearse");
        awaitText("Checked 1 recorded query: 1 would fail");

        onFx(() -> shell().planTabs().clear());
        run("Next Step");
        awaitText(
                "A query with 1 call would fail: ERROR: column \"total\" does not exist (SQLSTATE 42703)\nSELECT sum(total) AS takings");

        apply();
        awaitText("Step 1: A query with 1 call would fail");
        awaitText("Checked 1 recorded query: 1 would fail");
        pressButton("Cancel");
    }

    @Test
    void aFailedRehearsalStopsApply() throws IOException {
        plan(
                ORDERS + "CREATE MATERIALIZED VIEW share AS SELECT 1 / count(*) AS part FROM orders;",
                "scratch: " + database.connectionString());
        run("Rehearse");
        awaitText("Known failure");
        apply();

        assertThat(dialogs.asked()).singleElement().asString().contains("division by zero");
        assertThat(records()).isEmpty();
    }

    @Test
    void productionIsToldAllThatIsOpenAndTakesAnOverride() throws IOException {
        openProject(ORDERS);
        use(SavedConnection.of("Live", Environment.PRODUCTION, ""), database.target());
        setText("CREATE TABLE orders (order_id int, total int NOT NULL);");
        apply();
        awaitText("Rows were not checked for step 2.");
        awaitText("Reads and writes of public.orders are blocked until a scan or rewrite ends.");
        awaitText("whether you renamed column public.orders.id to order_id.");
        awaitText("skips the drop of column public.orders.id");
        awaitText("unsaved text in schema.sql");
        pressButton("Cancel");

        run("Preflight with Rows");
        awaitText("Known failure");
        apply();
        awaitText("Preflight has checked the rows");
        fill("typed-database", database.target().database());
        assertThat(fromFx(() -> lookup("#confirm-production").query().isDisabled()))
                .isTrue();
        pressButton("Apply anyway, although a step is known to fail");
        clickOn("#confirm-production");
        awaitText("contains null values");
    }
}

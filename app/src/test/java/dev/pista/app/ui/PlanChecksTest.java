package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.app.ui.connections.Environment;
import dev.pista.app.ui.connections.SavedConnection;
import dev.pista.engine.connect.Connections;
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

        setText("CREATE TABLE orders (id int, total int CHECK (no_such(total)));");
        awaitPlan();
        pressButton("Rehearse again");
        awaitText("Step 1 of 1 failed");
        awaitText("function no_such(integer) does not exist");

        assertThat(database.query("SELECT pg_typeof(total) FROM orders LIMIT 1"))
                .containsExactly("integer");
        assertThat(database.query("SELECT datname FROM pg_database WHERE datname LIKE 'pista_scratch%'"))
                .isEmpty();
    }
}

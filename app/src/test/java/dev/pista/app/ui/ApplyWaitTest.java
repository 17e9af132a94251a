package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.app.ui.connections.Environment;
import dev.pista.app.ui.connections.SavedConnection;
import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.testing.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What the window shows while an apply waits, and the ways out of each wait. */
class ApplyWaitTest extends ApplyTestBase {
    private static final String WAITING_FOR_ORDERS = "Step 1 of 1 is waiting for a lock on public.orders";

    @Test
    void aWaitForAnotherApplyNamesItsHolderAndCanBeCancelled() throws IOException, SQLException {
        plan(WITH_NOTE);
        Connection holder = rival(APPLY_LOCK);

        apply();
        awaitText("Waiting for another apply");
        awaitText(" of 5:00");
        awaitText("pid " + Connections.announcedPid(holder) + " · postgres · rival · idle");
        awaitText(APPLY_LOCK);

        setText(WITH_NOTE + "CREATE TABLE later (id int);");
        assertThat(statements()).as("editing and planning go on").hasSize(2);
        assertThat(isOff("Apply")).isTrue();

        pressButton("Cancel apply");
        awaitText("Cancelled\nNothing was changed");
        assertThat(columns()).doesNotContain("note");

        apply();
        awaitText("Waiting for another apply");
        holder.close();
        awaitText("Applied 2 steps");
    }

    @Test
    void aWaitForATableShowsItsBlockerAndQueueAndCancelReachesTheServer() throws IOException, SQLException {
        plan(WITH_NOTE, PATIENT);
        Connection blocker = rival(OPEN_READ);

        apply();
        awaitText(WAITING_FOR_ORDERS);
        awaitText("pid " + Connections.announcedPid(blocker)
                + " · postgres · rival · idle in transaction · transaction open for ");
        awaitText("SELECT count(*) FROM orders");
        CompletableFuture<Void> reader = CompletableFuture.runAsync(() -> database.execute("TABLE orders"));
        awaitText("1 query waits behind us");

        run("Cancel Apply");
        awaitText("Cancelled\nNothing was changed · 1 rolled back");
        reader.join();
        assertNothingWaits();
        assertThat(blocker.isValid(0)).isTrue();
        assertThat(columns()).doesNotContain("note");
    }

    @Test
    void aBlockerIsEndedOnlyAfterAConfirmation() throws IOException, SQLException {
        plan(WITH_NOTE, PATIENT);
        Connection blocker = rival(OPEN_READ);
        apply();

        pressButton("End session…");
        assertThat(dialogs.asked()).singleElement().asString().contains("rival", "Its transaction is rolled back");
        assertThat(blocker.isValid(0)).isTrue();

        dialogs.answer("End session");
        pressButton("End session…");
        awaitText("Applied 1 step");
        assertThat(blocker.isValid(0)).isFalse();
    }

    @Test
    void aRetryThatGetsItsLockIsNoLongerShownAsWaiting() throws IOException {
        database.execute("""
                CREATE SCHEMA aside;
                CREATE TABLE aside.go ();
                CREATE FUNCTION aside.slow() RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
                    WHILE NOT EXISTS (TABLE aside.go) LOOP PERFORM pg_sleep(0.02); END LOOP;
                    RETURN true;
                END $$""");
        plan("CREATE TABLE orders (id int, total int, CONSTRAINT slow CHECK (aside.slow()));");
        Connection blocker = rival(OPEN_READ);

        apply();
        awaitText(" of 31 timed out · no query waited behind us · next in ");
        TestDatabase.execute(blocker, "COMMIT");
        database.await("SELECT count(*) = 1 FROM pg_stat_activity"
                + " WHERE datname = current_database() AND wait_event = 'PgSleep'");
        awaitText("Step 1 of 1: ");

        database.execute("INSERT INTO aside.go DEFAULT VALUES");
        awaitText("Applied 1 step");
    }

    @Test
    void aBlockerThatTheRoleCannotInspectSaysWhatItTakes() throws IOException {
        database.execute("CREATE ROLE window_owner; ALTER TABLE orders OWNER TO window_owner");
        plan(WITH_NOTE, PATIENT);
        use(SavedConnection.of("Owner", Environment.STAGING, ""), database.targetAs("window_owner"));
        rival(OPEN_READ);

        apply();
        awaitText("details need pg_read_all_stats");
        run("Cancel Apply");
        awaitText("Cancelled");
    }

    @Test
    void aCancelledIndexBuildReportsEachStepAndWhatItLeft() throws IOException {
        plan(WITH_NOTE
                + "CREATE INDEX CONCURRENTLY one ON orders (id); CREATE INDEX CONCURRENTLY two ON orders (total);");
        rival("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");

        apply();
        awaitText("Step 2 of 3 is waiting for other transactions");
        run("Cancel Apply");
        awaitText("1 committed, 1 rolled back, 1 not run");
        awaitText("Left behind: index public.one is invalid");
        assertThat(statements()).contains("DROP INDEX CONCURRENTLY public.one;");
    }

    @Test
    void aLostConnectionLeavesTheStepUnknownAndIsNotReplaced() throws IOException {
        plan(WITH_NOTE, PATIENT);
        rival(OPEN_READ);
        apply();
        awaitText(WAITING_FOR_ORDERS);

        database.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                + " WHERE datname = current_database() AND wait_event_type = 'Lock'");
        awaitText("The outcome is unknown\n1 unknown");
        assertNothingWaits();
        assertThat(statements()).containsExactly(ADD_NOTE);
    }

    @Test
    void closingDuringAnApplyAsksAndThenWaitsForTheServer() throws IOException {
        plan(WITH_NOTE, PATIENT);
        rival(OPEN_READ);
        apply();
        awaitText(WAITING_FOR_ORDERS);

        run("Quit");
        assertThat(dialogs.asked()).singleElement().asString().startsWith("An apply is running");
        assertThat(fromFx(WorkbenchTestBase::visibleText)).contains(WAITING_FOR_ORDERS);

        dialogs.answer("Stop it and close");
        run("Quit");
        await("the window to close", () -> !shell().stage().isShowing());
        assertNothingWaits();
        assertThat(records()).extracting(ApplyRecord::status).containsExactly(ApplyRecord.Status.CANCELLED);
    }
}

package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.testing.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import org.junit.jupiter.api.Test;

/** Online plans in the window: what asks first, and the card, the controls and the leftovers of a rewrite. */
class OnlineApplyTest extends ApplyTestBase {
    private static final String ONLINE = "online: true";
    private static final String WIDE = "CREATE TABLE orders (\n    id bigint,\n    total int\n);\n";
    private static final String TYPE_OF_ID = "SELECT pg_typeof(id) FROM orders LIMIT 1";

    @Test
    void aStepWithoutAnOnlineFormRunsOnlyAfterAQuestion() throws IOException {
        plan("CREATE TABLE orders (id int, total int, EXCLUDE USING btree (id WITH =));", ONLINE);
        apply();
        await("the question", () -> !dialogs.asked().isEmpty());
        assertThat(dialogs.asked().get(0))
                .contains("not all online", "Step 1 blocks reads and writes while it reads public.orders");
        assertThat(records()).isEmpty();

        dialogs.answer("Block them and apply");
        apply();
        awaitText("matches the files");
    }

    @Test
    void aRewriteIsOneCardThatOpensToItsPhasesAndCanBePausedAndHeld() throws IOException {
        plan(WIDE);
        assertThat(fromFx(WorkbenchTestBase::visibleText)).doesNotContain("No online form");
        pressButton("Make online");
        awaitText("Change orders.id to bigint, online");
        assertThat(text()).contains("-- pista:online");
        assertThat(fromFx(WorkbenchTestBase::visibleText))
                .contains("of disk space until the swap", "The swap blocks reads and writes on orders for a moment")
                .doesNotContain("Copy the rows of public.orders");
        pressButton("Copy the rows");
        awaitText("Copy the rows of public.orders while clients use it");

        database.execute("INSERT INTO orders SELECT n, n FROM generate_series(10, 2000) n");
        Connection writer = rival("BEGIN; UPDATE orders SET total = 11 WHERE id = 1");
        apply();
        pressButton("Pause");
        pressButton("Hold before the swap");
        TestDatabase.execute(writer, "COMMIT");
        awaitText("Paused");
        assertThat(fromFx(() -> inState(".rewrite-phase", "current"))).hasSize(1);
        pressButton("Continue");
        awaitText("Ready to swap");
        assertThat(database.query(TYPE_OF_ID)).containsExactly("integer");

        pressButton("Swap now");
        awaitText("matches the files");
        assertThat(database.query(TYPE_OF_ID)).containsExactly("bigint");
        assertThat(database.query("SELECT total FROM orders WHERE id = 1")).containsExactly("11");
    }

    @Test
    void anUnfinishedRewriteCanBeAbandonedOrResumed() throws IOException {
        plan(WIDE, ONLINE);
        run("Apply Options…");
        pressButton("Hold a rewrite before its swap until I say go");
        pressButton("OK");
        cancelBeforeSwap();
        dialogs.answer("Abandon");
        pressButton("Abandon…");
        database.await("SELECT NOT EXISTS (SELECT FROM pg_namespace WHERE nspname LIKE 'pista%')");
        await(
                "the notice to go",
                () -> !visibleText().contains("Unfinished rewrite")
                        && !visibleText().contains("unfinished"));

        cancelBeforeSwap();
        pressButton("Review the new plan");
        pressButton("Online");
        awaitText("This plan is not online");
        pressButton("Resume");
        awaitText("Goes on where an earlier apply stopped");
        await("Apply to be on", () -> !isOff("Apply"));
        pressButton("Resume");
        pressButton("Swap now");
        awaitText("matches the files");
        assertThat(database.query(TYPE_OF_ID)).containsExactly("bigint");
    }

    private void cancelBeforeSwap() {
        apply();
        awaitText("Ready to swap");
        pressButton("Cancel apply");
        awaitText("The copy of public.orders has stopped before its swap. The plan goes on with it.");
    }
}

package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Online plans in the window: what asks first, and the card, the controls and the leftovers of a rewrite. */
class OnlineApplyTest extends ApplyTestBase {
    private static final String ONLINE = "online: true";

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
}

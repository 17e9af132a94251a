package dev.pista.app.ui.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunStatusTest {
    @Test
    void aCopyShowsItsProgressAndKeepsTheBarWhileItWaits() {
        Step step = new Step(
                null,
                "SELECT 1;",
                "Copy the rows",
                null,
                null,
                Step.Role.BATCHES,
                0,
                List.of(),
                null,
                List.of(),
                Impact.NONE,
                List.of(),
                null,
                null);
        RunStatus copying = RunStatus.CONNECTING
                .after(new ApplyEvent.StepStarted(3, step, 1, 1), 9, Instant.EPOCH)
                .after(new ApplyEvent.CopyProgress(3, 120_000, 40, 60_000, Duration.ofSeconds(3)), 9, Instant.EPOCH);
        assertThat(copying.headline()).isEqualTo("Step 4 of 9: Copy the rows");
        assertThat(copying.detail()).isEqualTo("40% · 120,000 rows · 60,000 a second · 0:03 left");

        RunStatus waiting = copying.after(
                new ApplyEvent.RewriteWaits(3, ApplyEvent.RewriteWaits.Reason.STANDBY_LAG, "standby s1 is 14s behind"),
                9,
                Instant.EPOCH);
        assertThat(waiting.detail()).startsWith("standby s1 is 14s behind");
        assertThat(waiting.progress()).isEqualTo(0.4);
    }
}

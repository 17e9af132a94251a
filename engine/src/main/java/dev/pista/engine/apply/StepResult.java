package dev.pista.engine.apply;

import java.time.Duration;
import java.util.Locale;

/**
 * What became of a step.
 *
 * @param took by its last attempt
 * @param waited for locks and between attempts, in all
 */
public record StepResult(Status status, Duration took, Duration waited, int attempts) {
    public static final StepResult NOT_RUN = new StepResult(Status.NOT_RUN, Duration.ZERO, Duration.ZERO, 0);

    public enum Status {
        NOT_RUN,
        /** An {@code execute} statement whose check was false. */
        SKIPPED,
        COMMITTED,
        ROLLED_BACK,
        /** It was sent, and no answer came. The next plan shows whether it took effect. */
        UNKNOWN;

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }
}

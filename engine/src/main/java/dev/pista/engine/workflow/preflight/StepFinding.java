package dev.pista.engine.workflow.preflight;

import java.util.List;

/**
 * What a preflight or a rehearsal has found about one step.
 *
 * @param step its index in the plan
 * @param fails whether the step would fail. Otherwise it would wait, could not be checked, ran otherwise than announced,
 *     or affects a recorded query
 * @param message in full sentences
 * @param sample a few of the offending rows, with only their keys and the offending columns; or that query
 */
public record StepFinding(int step, KnownFailure.Check check, boolean fails, String message, List<String> sample) {
    public StepFinding {
        sample = List.copyOf(sample);
    }
}

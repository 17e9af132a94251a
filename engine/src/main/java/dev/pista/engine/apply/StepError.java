package dev.pista.engine.apply;

import java.util.List;
import java.util.Optional;

/**
 * The error of an apply that one step caused, without the statement that its message starts with.
 *
 * @param step its index in the plan
 * @param message the server's words
 */
public record StepError(int step, String message) {
    private static final String START = "failed to execute SQL: ";

    /** The statements are those of the steps, with their passwords hidden. It is empty for any other error. */
    public static Optional<StepError> in(String error, List<String> statements, List<StepResult> results) {
        for (int step = Math.min(statements.size(), results.size()) - 1; step >= 0; step--) {
            String start = START + statements.get(step) + ": ";
            if (results.get(step).status() == StepResult.Status.ROLLED_BACK && error.startsWith(start)) {
                return Optional.of(new StepError(step, error.substring(start.length())));
            }
        }
        return Optional.empty();
    }
}

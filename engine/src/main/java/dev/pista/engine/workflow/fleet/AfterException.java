package dev.pista.engine.workflow.fleet;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.text.PistaException;
import java.util.List;

/** A rollout may not start, since the environment that it comes after is not current. */
public final class AfterException extends PistaException {
    private static final int MOST_REASONS = 10;

    AfterException(String environment, String after, List<String> reasons) {
        super(environment + " comes after " + after + ", which is not current"
                + reasons.stream().limit(MOST_REASONS).collect(joining("\n  ", "\n  ", ""))
                + (reasons.size() > MOST_REASONS ? "\n  and " + (reasons.size() - MOST_REASONS) + " more" : ""));
    }
}

package dev.pista.engine.apply.history;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.StepResult;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * One apply, as far as it was recorded.
 *
 * @param label the name by which the user knows the connection
 * @param took from the start to the end, waits included; zero if it has not ended
 * @param setup the timeouts and pre-SQL that were sent
 * @param reverseScript empty if there is none. It undoes the whole plan, however much of that ran
 * @param error empty if there was none
 */
public record ApplyRecord(
        Path file,
        Instant started,
        String label,
        String target,
        String role,
        Status status,
        Duration took,
        Duration exclusiveWait,
        List<String> setup,
        List<RecordedStep> steps,
        String reverseScript,
        String error,
        List<String> leftBehind) {
    public ApplyRecord {
        setup = List.copyOf(setup);
        steps = List.copyOf(steps);
        leftBehind = List.copyOf(leftBehind);
    }

    /** Those of {@link ApplyOutcome.Status}, and two for a run without an outcome. */
    public enum Status {
        APPLIED,
        NO_CHANGES,
        PLAN_CHANGED,
        CANCELLED,
        FAILED,
        UNKNOWN,
        RUNNING,
        /** Its process died. The step that was under way is unknown. */
        CUT_OFF;

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    /** The reason says in plain words what the statement does. */
    public record RecordedStep(String sql, String reason, List<String> guards, StepResult result) {
        RecordedStep with(StepResult other) {
            return new RecordedStep(sql, reason, guards, other);
        }
    }

    /** Whether each word occurs, in any case, in its time, names, status, error or statements. */
    public boolean matches(String search) {
        String text = Stream.of(
                        Stream.of(started.toString(), label, target, role, status.label(), error),
                        setup.stream(),
                        steps.stream().map(RecordedStep::sql),
                        steps.stream().map(RecordedStep::reason))
                .flatMap(parts -> parts)
                .collect(joining("\n"))
                .toLowerCase(Locale.ROOT);
        return Stream.of(search.toLowerCase(Locale.ROOT).split("\\s+")).allMatch(text::contains);
    }
}

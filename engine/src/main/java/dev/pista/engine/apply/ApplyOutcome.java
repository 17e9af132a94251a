package dev.pista.engine.apply;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Secrets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How an apply ended.
 *
 * @param plan the one made under the lock; null if the run did not get that far
 * @param steps one for each step of that plan
 * @param error null if and only if it succeeded. What the planner threw is passed on as it is
 * @param leftBehind sentences about invalid indexes and unvalidated constraints that an unfinished run has left
 * @param took from the first statement to the last
 */
public record ApplyOutcome(
        Status status,
        @Nullable Plan plan,
        List<StepResult> steps,
        @Nullable PistaException error,
        List<String> leftBehind,
        Duration took) {
    public ApplyOutcome {
        steps = List.copyOf(steps);
        leftBehind = List.copyOf(leftBehind);
    }

    public enum Status {
        APPLIED,
        NO_CHANGES,
        /** Nothing ran, because the plan differs from the reviewed one. */
        PLAN_CHANGED,
        CANCELLED,
        FAILED,
        /** The connection was lost while a step or a commit was under way. */
        UNKNOWN;
    }

    public boolean succeeded() {
        return error == null;
    }

    /** The error, if a step caused it. */
    public Optional<StepError> stepError() {
        return plan == null || error == null
                ? Optional.empty()
                : StepError.in(
                        String.valueOf(error.getMessage()),
                        plan.steps().stream()
                                .map(step -> Secrets.hideInSql(step.sql()))
                                .toList(),
                        steps);
    }

    public long count(StepResult.Status wanted) {
        return steps.stream().filter(step -> step.status() == wanted).count();
    }

    /** Such as {@code 2 committed, 1 rolled back, 4 not run}. */
    public String summary() {
        return Stream.of(
                        StepResult.Status.COMMITTED,
                        StepResult.Status.SKIPPED,
                        StepResult.Status.ROLLED_BACK,
                        StepResult.Status.UNKNOWN,
                        StepResult.Status.NOT_RUN)
                .filter(each -> count(each) > 0)
                .map(each -> count(each) + " " + each.label())
                .collect(joining(", "));
    }
}

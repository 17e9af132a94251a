package dev.pista.app.ui.apply;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Card;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.ApplyOutcome.Status;
import dev.pista.engine.apply.StepError;
import dev.pista.engine.apply.StepResult;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Position;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import org.kordamp.ikonli.feather.Feather;

/** How the ends of runs and steps are worded and marked. */
public final class Outcomes {
    private Outcomes() {}

    public static Tone tone(Status status) {
        return switch (status) {
            case APPLIED, NO_CHANGES -> Tone.SUCCESS;
            case PLAN_CHANGED, CANCELLED -> Tone.WARNING;
            case FAILED, UNKNOWN -> Tone.DANGER;
        };
    }

    public static Feather icon(Status status) {
        return switch (status) {
            case APPLIED, NO_CHANGES -> Feather.CHECK_CIRCLE;
            case PLAN_CHANGED -> Feather.REFRESH_CW;
            case CANCELLED -> Feather.SLASH;
            case FAILED -> Feather.X_CIRCLE;
            case UNKNOWN -> Feather.HELP_CIRCLE;
        };
    }

    public static String headline(ApplyOutcome outcome) {
        return switch (outcome.status()) {
            case APPLIED ->
                "Applied " + Words.count(outcome.count(StepResult.Status.COMMITTED), "step") + " in "
                        + time(outcome.took());
            case NO_CHANGES -> "Nothing was left to do";
            case PLAN_CHANGED -> "The database has changed since the review";
            case CANCELLED -> "Cancelled";
            case FAILED -> "Failed";
            case UNKNOWN -> "The outcome is unknown";
        };
    }

    public static String detail(ApplyOutcome outcome) {
        if (outcome.status() == Status.PLAN_CHANGED) {
            return "Nothing was run. Review the new plan, and apply again.";
        } else if (outcome.succeeded()) {
            return outcome.count(StepResult.Status.SKIPPED) > 0 ? outcome.summary() : "";
        }
        long mayLast = outcome.count(StepResult.Status.COMMITTED) + outcome.count(StepResult.Status.UNKNOWN);
        if (mayLast > 0 || !outcome.leftBehind().isEmpty()) {
            return outcome.summary();
        }
        return outcome.steps().isEmpty() ? "Nothing was changed" : "Nothing was changed · " + outcome.summary();
    }

    /** The error, unless the headline says it all. */
    public static Optional<String> error(ApplyOutcome outcome) {
        boolean told = outcome.status() == Status.CANCELLED || outcome.status() == Status.PLAN_CHANGED;
        return outcome.stepError()
                .map(error -> {
                    Step step = requireNonNull(outcome.plan()).steps().get(error.step());
                    Position place = step.position();
                    return describe(error, step.reason(), place == null ? "" : place.file() + ":" + place.line());
                })
                .or(() -> Optional.ofNullable(told ? null : outcome.error()).map(Throwable::getMessage));
    }

    /** The server's words, and then the step and the place in the files, which may be empty. */
    public static String describe(StepError error, String reason, String place) {
        return error.message() + "\nIn step " + (error.step() + 1) + (place.isEmpty() ? "" : ", from " + place) + ": "
                + reason;
    }

    /** Adds what became of a step to its card. */
    public static void decorate(Card card, StepResult result) {
        if (result.attempts() > 0 && result.status() != StepResult.Status.UNKNOWN) {
            Label took = Labels.styled(time(result.took()), "step-time");
            took.setMinWidth(Region.USE_PREF_SIZE);
            card.addTrailing(took);
        }
        card.addTrailing(new Badge(result.status().label(), tone(result.status())));
        if (result.attempts() > 1 || !result.waited().isZero()) {
            String attempts = result.attempts() > 1 ? ", in " + result.attempts() + " attempts" : "";
            card.addDetail(Labels.note(
                    Feather.CLOCK, Tone.NEUTRAL, "Waited " + time(result.waited()) + " for locks" + attempts));
        }
        card.setAccessibleText(card.getAccessibleText() + ", " + result.status().label());
    }

    /** {@code 12 ms}, {@code 3.4 s} or {@code 2:05}. */
    public static String time(Duration time) {
        if (time.toSeconds() == 0) {
            return time.toMillis() + " ms";
        }
        return time.toMinutes() == 0
                ? String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0)
                : Words.clock(time);
    }

    private static Tone tone(StepResult.Status status) {
        return switch (status) {
            case COMMITTED -> Tone.SUCCESS;
            case ROLLED_BACK -> Tone.WARNING;
            case UNKNOWN -> Tone.DANGER;
            case NOT_RUN, SKIPPED -> Tone.NEUTRAL;
        };
    }
}

package dev.pista.app.ui.history;

import dev.pista.app.ui.apply.Outcomes;
import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Tone;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.apply.history.ApplyRecord.Status;
import dev.pista.engine.apply.history.HistoryItem;
import dev.pista.engine.apply.history.RolloutRecord;
import dev.pista.engine.plan.print.Words;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.kordamp.ikonli.feather.Feather;

/** How a record's status and time are shown. */
final class RecordMarks {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);

    private RecordMarks() {}

    static String time(HistoryItem item) {
        return TIME.format(item.started().atZone(ZoneId.systemDefault()));
    }

    static Badge badge(Status status) {
        return new Badge(status.label(), tone(status));
    }

    static Tone tone(Status status) {
        return switch (status) {
            case RUNNING -> Tone.ACCENT;
            case NOT_STARTED -> Tone.NEUTRAL;
            default -> Outcomes.tone(outcome(status));
        };
    }

    static Feather icon(Status status) {
        return switch (status) {
            case RUNNING -> Feather.PLAY_CIRCLE;
            case NOT_STARTED -> Feather.MINUS_CIRCLE;
            default -> Outcomes.icon(outcome(status));
        };
    }

    /** Such as {@code 2 of 5 steps committed · 3.1 s}. */
    static String summary(HistoryItem item) {
        String progress = item instanceof RolloutRecord rollout
                ? rollout.lines().stream()
                                .filter(line -> line.status() == Status.APPLIED || line.status() == Status.NO_CHANGES)
                                .count()
                        + " of " + Words.count(rollout.lines().size(), "target") + " done"
                : ((ApplyRecord) item).progress();
        return item.took().isZero() ? progress : progress + " · " + Outcomes.time(item.took());
    }

    /** The server's words come first, and then which step they are about. Empty if there is nothing to add to the status. */
    static String error(ApplyRecord record) {
        return record.stepError()
                .map(error -> Outcomes.describe(
                        error,
                        record.steps().get(error.step()).reason(),
                        record.steps().get(error.step()).place()))
                .orElse(record.status() == Status.CANCELLED ? "" : record.error());
    }

    private static ApplyOutcome.Status outcome(Status status) {
        return status == Status.CUT_OFF ? ApplyOutcome.Status.UNKNOWN : ApplyOutcome.Status.valueOf(status.name());
    }
}

package dev.pista.app.ui.history;

import dev.pista.app.ui.apply.Outcomes;
import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Tone;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.StepResult;
import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.plan.print.Words;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.kordamp.ikonli.feather.Feather;

/** How a record's status and time are shown. */
final class RecordMarks {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);

    private RecordMarks() {}

    static String time(ApplyRecord record) {
        return TIME.format(record.started().atZone(ZoneId.systemDefault()));
    }

    static Badge badge(ApplyRecord record) {
        return new Badge(record.status().label(), tone(record));
    }

    static Tone tone(ApplyRecord record) {
        return record.status() == ApplyRecord.Status.RUNNING ? Tone.ACCENT : Outcomes.tone(outcome(record));
    }

    static Feather icon(ApplyRecord record) {
        return record.status() == ApplyRecord.Status.RUNNING ? Feather.PLAY_CIRCLE : Outcomes.icon(outcome(record));
    }

    /** Such as {@code 2 of 5 steps committed · 3.1 s}. */
    static String summary(ApplyRecord record) {
        long committed = record.steps().stream()
                .filter(step -> step.result().status() == StepResult.Status.COMMITTED)
                .count();
        String steps = record.steps().isEmpty()
                ? "Nothing was run"
                : committed + " of " + Words.count(record.steps().size(), "step") + " committed";
        return record.took().isZero() ? steps : steps + " · " + Outcomes.time(record.took());
    }

    private static ApplyOutcome.Status outcome(ApplyRecord record) {
        return record.status() == ApplyRecord.Status.CUT_OFF
                ? ApplyOutcome.Status.UNKNOWN
                : ApplyOutcome.Status.valueOf(record.status().name());
    }
}

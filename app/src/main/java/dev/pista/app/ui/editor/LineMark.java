package dev.pista.app.ui.editor;

import dev.pista.app.ui.controls.StepWords;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.workspace.Analysis;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.Step;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** What the gutter shows for a line: the gravest thing that the analysis says about it, and all of it in words. */
record LineMark(Sign sign, String text) {
    private static final int MAX_TEXT_LENGTH = 1_000;

    /** Mildest first. */
    enum Sign {
        CHANGE(Feather.PLUS_CIRCLE, Tone.ACCENT),
        SKIPPED_DROP(Feather.TRASH_2, Tone.NEUTRAL),
        BLOCKS_NOTHING(Feather.UNLOCK, Tone.SUCCESS),
        WARNING(Feather.ALERT_TRIANGLE, Tone.WARNING),
        BLOCKS_WRITES(Feather.LOCK, Tone.WARNING),
        BLOCKS_READS(Feather.LOCK, Tone.DANGER),
        ERROR(Feather.X_CIRCLE, Tone.DANGER);

        private final Feather icon;
        private final Tone tone;

        Sign(Feather icon, Tone tone) {
            this.icon = icon;
            this.tone = tone;
        }

        FontIcon icon() {
            FontIcon node = tone.on(new FontIcon(icon));
            node.getStyleClass().add("toned");
            return node;
        }

        static Sign of(LockMode lock) {
            return lock.blocksReads() ? BLOCKS_READS : lock.blocksWrites() ? BLOCKS_WRITES : BLOCKS_NOTHING;
        }
    }

    /** The marks of one file, by line. */
    static Map<Integer, LineMark> of(Analysis analysis, String file) {
        Map<Integer, LineMark> marks = new HashMap<>();
        BiConsumer<@Nullable Position, Supplier<LineMark>> add = (position, mark) -> {
            if (position != null && position.file().equals(file)) {
                marks.merge(position.line(), mark.get(), LineMark::and);
            }
        };
        for (Diagnostic diagnostic : analysis.diagnostics()) {
            add.accept(
                    diagnostic.position(),
                    () -> new LineMark(diagnostic.isError() ? Sign.ERROR : Sign.WARNING, diagnostic.message()));
        }
        Plan plan = analysis.plan();
        if (plan != null) {
            for (Step step : plan.steps()) {
                add.accept(
                        step.position(),
                        () -> new LineMark(
                                step.impact().strongestLock().map(Sign::of).orElse(Sign.CHANGE),
                                StepWords.summary(step)));
            }
            for (SkippedDrop drop : plan.skipped()) {
                add.accept(drop.position(), () -> new LineMark(Sign.SKIPPED_DROP, "Skipped: " + drop.reason()));
            }
        }
        return marks;
    }

    private LineMark and(LineMark other) {
        Sign gravest = sign.compareTo(other.sign) >= 0 ? sign : other.sign;
        return new LineMark(gravest, text.length() > MAX_TEXT_LENGTH ? text : text + "\n" + other.text);
    }
}

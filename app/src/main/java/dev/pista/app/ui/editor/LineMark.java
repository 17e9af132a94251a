package dev.pista.app.ui.editor;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.controls.RiskBadge;
import dev.pista.app.ui.controls.StepWords;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.workspace.Analysis;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.Step;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.review.Risk;
import java.util.HashMap;
import java.util.List;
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
        FINDING(Feather.ALERT_CIRCLE, Tone.WARNING),
        CHANGE(RiskBadge.icon(Risk.Level.NONE), Tone.ACCENT),
        SKIPPED_DROP(Feather.TRASH_2, Tone.NEUTRAL),
        ONLINE(Risk.Level.ONLINE),
        BRIEF(Risk.Level.BRIEF),
        LOW_RISK(Risk.Level.LOW),
        WARNING(Feather.ALERT_TRIANGLE, Tone.WARNING),
        UNKNOWN_RISK(Risk.Level.UNKNOWN),
        LOSES_DATA(Feather.TRASH_2, Tone.DANGER),
        HIGH_RISK(Risk.Level.HIGH),
        ERROR(Feather.X_CIRCLE, Tone.DANGER);

        private final Feather icon;
        private final Tone tone;

        Sign(Risk.Level level) {
            this(RiskBadge.icon(level), Tone.of(level));
        }

        Sign(Feather icon, Tone tone) {
            this.icon = icon;
            this.tone = tone;
        }

        FontIcon icon() {
            FontIcon node = tone.on(new FontIcon(icon));
            node.getStyleClass().add("toned");
            return node;
        }

        static Sign of(Step step) {
            Sign risk = switch (Risk.of(step).level()) {
                case NONE -> CHANGE;
                case ONLINE -> ONLINE;
                case BRIEF -> BRIEF;
                case LOW -> LOW_RISK;
                case UNKNOWN -> UNKNOWN_RISK;
                case HIGH -> HIGH_RISK;
            };
            return risk != HIGH_RISK && step.cautions().stream().anyMatch(Caution::losesData) ? LOSES_DATA : risk;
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
                add.accept(step.position(), () -> new LineMark(Sign.of(step), StepWords.summary(step)));
            }
            for (SkippedDrop drop : plan.skipped()) {
                add.accept(drop.position(), () -> new LineMark(Sign.SKIPPED_DROP, "Skipped: " + drop.reason()));
            }
        }
        return marks;
    }

    /** The marks for what lint and advice have found in one file, by line. */
    static Map<Integer, LineMark> ofFindings(List<Diagnostic> findings) {
        Map<Integer, LineMark> marks = new HashMap<>();
        findings.forEach(finding -> marks.merge(
                requireNonNull(finding.position()).line(),
                new LineMark(Sign.FINDING, finding.message()),
                LineMark::and));
        return marks;
    }

    LineMark and(LineMark other) {
        Sign gravest = sign.compareTo(other.sign) >= 0 ? sign : other.sign;
        return new LineMark(gravest, text.length() > MAX_TEXT_LENGTH ? text : text + "\n" + other.text);
    }
}

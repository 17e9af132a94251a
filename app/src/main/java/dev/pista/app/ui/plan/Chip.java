package dev.pista.app.ui.plan;

import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.RiskBadge;
import dev.pista.app.ui.controls.Tone;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.preflight.StepFinding;
import dev.pista.engine.workflow.review.Risk;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** A kind of row that is counted above a plan, and that the count filters for. */
public enum Chip {
    FAILS("would fail", Tone.DANGER, Feather.X_CIRCLE, "Preflight or a rehearsal has shown that the step would fail."),
    HIGH(Risk.Level.HIGH),
    LOSES_DATA("data loss", Tone.DANGER, Feather.TRASH_2, "Discards data, or cannot bring it back."),
    UNKNOWN(Risk.Level.UNKNOWN),
    DOUBTS(
            "in doubt",
            Tone.WARNING,
            Feather.ALERT_TRIANGLE,
            "Would wait for a session, could not be checked, or ran otherwise than announced."),
    LOW(Risk.Level.LOW),
    BRIEF(Risk.Level.BRIEF),
    ONLINE(Risk.Level.ONLINE),
    REWRITES("rewrite", Tone.NEUTRAL, Feather.REPEAT, "Rewrites a table, of whatever size."),
    RENAMES("possible rename", Tone.ACCENT, Feather.HELP_CIRCLE, "A drop and a creation that look like a rename."),
    SKIPPED("drop", Tone.NEUTRAL, Feather.TRASH_2, "Drops that are not in the plan, because they were not allowed."),
    LEFT_OUT(
            "left out", Tone.ACCENT, Feather.EYE_OFF, "Changes that you have left out, and those that depend on them."),
    WARNINGS("warning", Tone.WARNING, Feather.ALERT_TRIANGLE, "Warnings about the files and the plan.");

    private final String words;
    private final Tone tone;
    private final Feather icon;
    private final String meaning;
    private final Risk.@Nullable Level level;

    Chip(Risk.Level level) {
        this.words = level.label();
        this.tone = Tone.of(level);
        this.icon = RiskBadge.icon(level);
        this.meaning = level.meaning();
        this.level = level;
    }

    Chip(String words, Tone tone, Feather icon, String meaning) {
        this.words = words;
        this.tone = tone;
        this.icon = icon;
        this.meaning = meaning;
        this.level = null;
    }

    /** Those that count the step. */
    static Set<Chip> of(Step step, Risk risk, List<StepFinding> findings) {
        Set<Chip> chips = EnumSet.noneOf(Chip.class);
        Stream.of(values()).filter(chip -> chip.level == risk.level()).forEach(chips::add);
        if (step.impact().heaviestWork() == Work.REWRITE) {
            chips.add(REWRITES);
        }
        if (step.cautions().stream().anyMatch(Caution::losesData)) {
            chips.add(LOSES_DATA);
        }
        findings.forEach(finding -> chips.add(finding.fails() ? FAILS : DOUBTS));
        return chips;
    }

    /** For a plan whose steps cannot be filtered: what deserves a second look. */
    public static List<Badge> badges(Plan plan) {
        Map<Chip, Integer> counts = new EnumMap<>(Chip.class);
        plan.steps()
                .forEach(step ->
                        of(step, Risk.of(step), List.of()).forEach(chip -> counts.merge(chip, 1, Integer::sum)));
        return counts.entrySet().stream()
                .filter(count -> count.getKey().compareTo(LOW) <= 0)
                .map(count -> new Badge(count.getKey().label(count.getValue()), count.getKey().tone))
                .toList();
    }

    /** Whether it counts steps, and not rows that stand beside them. */
    public boolean countsSteps() {
        return compareTo(REWRITES) <= 0;
    }

    /** Such as {@code 8 high risk}. */
    String label(int count) {
        return switch (this) {
            case REWRITES, RENAMES, WARNINGS -> Words.count(count, words);
            case SKIPPED -> Words.count(count, words) + " skipped";
            case LOSES_DATA -> Words.number(count) + (count == 1 ? " loses data" : " lose data");
            case FAILS, HIGH, UNKNOWN, DOUBTS, LOW, BRIEF, ONLINE, LEFT_OUT -> Words.number(count) + " " + words;
        };
    }

    Tone tone() {
        return tone;
    }

    Feather icon() {
        return icon;
    }

    String meaning() {
        return meaning;
    }
}

package dev.pista.app.ui.plan;

import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.report.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javafx.scene.Node;

/** The line above the plan: how many steps it has, and how many of them deserve a second look. */
final class PlanSummary {
    private PlanSummary() {}

    /** Nodes for the line. Those that count rows select the next such row when they are pressed. */
    static List<Node> of(Plan plan, Consumer<Predicate<PlanRow>> selectNext) {
        List<Node> parts = new ArrayList<>();
        parts.add(Labels.styled(
                plan.isEmpty() ? "No changes" : Words.count(plan.steps().size(), "step"), "plan-count"));
        for (Tally tally : Tally.values()) {
            long count = plan.steps().stream().filter(tally::counts).count();
            if (count > 0) {
                Badge badge = new Badge(
                        Words.number(count) + " " + tally.verb + (count == 1 ? "s " : " ") + tally.object, tally.tone);
                badge.setOnMouseClicked(click ->
                        selectNext.accept(row -> row instanceof PlanRow.OfStep entry && tally.counts(entry.step())));
                parts.add(badge);
            }
        }
        if (!plan.skipped().isEmpty()) {
            Badge badge = new Badge(Words.count(plan.skipped().size(), "drop") + " skipped", Tone.NEUTRAL);
            badge.setOnMouseClicked(click -> selectNext.accept(PlanRow.OfDrop.class::isInstance));
            parts.add(badge);
        }

        if (!plan.warnings().isEmpty()) {
            Badge badge = new Badge(Words.count(plan.warnings().size(), "warning"), Tone.WARNING);
            badge.setOnMouseClicked(click -> selectNext.accept(PlanRow.OfWarning.class::isInstance));
            parts.add(badge);
        }
        return parts;
    }

    private enum Tally {
        DISCARDS_DATA("discard", "data", Tone.DANGER),
        REWRITES("rewrite", "a table", Tone.DANGER),
        BLOCKS_READS("block", "reads", Tone.DANGER),
        BLOCKS_WRITES("block", "writes", Tone.WARNING);

        private final String verb;
        private final String object;
        private final Tone tone;

        Tally(String verb, String object, Tone tone) {
            this.verb = verb;
            this.object = object;
            this.tone = tone;
        }

        boolean counts(Step step) {
            return switch (this) {
                case DISCARDS_DATA ->
                    step.cautions().stream().anyMatch(caution -> caution.type() == Caution.Type.DISCARDS_DATA);
                case REWRITES -> step.impact().heaviestWork() == Work.REWRITE;
                case BLOCKS_READS ->
                    step.impact().strongestLock().filter(LockMode::blocksReads).isPresent();
                case BLOCKS_WRITES ->
                    step.impact()
                            .strongestLock()
                            .filter(lock -> lock.blocksWrites() && !lock.blocksReads())
                            .isPresent();
            };
        }
    }
}

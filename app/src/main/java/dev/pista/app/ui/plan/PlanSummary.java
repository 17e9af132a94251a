package dev.pista.app.ui.plan;

import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.StepTally;
import dev.pista.app.ui.controls.Tone;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.print.Words;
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
        for (StepTally tally : StepTally.values()) {
            tally.badge(plan).ifPresent(badge -> {
                badge.setOnMouseClicked(click ->
                        selectNext.accept(row -> row instanceof PlanRow.OfStep entry && tally.counts(entry.step())));
                parts.add(badge);
            });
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
}

package dev.pista.app.ui.plan;

import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Card;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.RiskBadge;
import dev.pista.app.ui.controls.Tone;
import dev.pista.engine.workflow.review.Item;
import dev.pista.engine.workflow.review.Risk;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import org.kordamp.ikonli.feather.Feather;

/** Rows in one line each, for a plan of hundreds of steps. */
final class PlanLines {
    private PlanLines() {}

    static Node of(PlanRow row) {
        Label title = Labels.styled(row.title().lines().findFirst().orElse(""), "line-title");
        title.setMinWidth(0);
        title.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(title, Priority.ALWAYS);
        HBox line = new HBox();
        line.getStyleClass().add("plan-line");
        line.setAccessibleText(row.title());
        if (!(row instanceof PlanRow.OfItem entry)) {
            line.getChildren().addAll(mark(row), title);
            return line;
        }
        Item item = entry.item();
        Label number = Labels.styled((item.firstStep() + 1) + (item.steps().size() > 1 ? "…" : ""), "step-number");
        line.getChildren().addAll(number, title);
        if (!entry.findings().isEmpty()) {
            line.getChildren().add(FindingNotes.badge(entry.findings()));
        }
        if (!entry.refused().isEmpty()) {
            line.getChildren().add(new Badge("refused", Tone.DANGER));
        }
        if (!item.losses().isEmpty()) {
            line.getChildren().add(new Badge("loses data", Tone.DANGER));
        }
        if (item.risk().level() != Risk.Level.NONE) {
            line.getChildren().add(new RiskBadge(item.risk()));
        }
        line.setAccessibleText("Step " + item.numbers() + ": " + item.title() + ". "
                + item.risk().sentence());
        return line;
    }

    private static Node mark(PlanRow row) {
        Chip chip = row instanceof PlanRow.OfDrop
                ? Chip.SKIPPED
                : row instanceof PlanRow.OfLeftOut
                        ? Chip.LEFT_OUT
                        : row instanceof PlanRow.OfRename
                                ? Chip.RENAMES
                                : row instanceof PlanRow.OfWarning ? Chip.WARNINGS : null;
        return chip == null ? Card.mark(Feather.INFO, Tone.NEUTRAL) : Card.mark(chip.icon(), chip.tone());
    }
}

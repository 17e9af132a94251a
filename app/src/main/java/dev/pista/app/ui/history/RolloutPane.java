package dev.pista.app.ui.history;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Card;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Lists;
import dev.pista.app.ui.controls.ReportText;
import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.apply.history.RolloutRecord;
import dev.pista.engine.workflow.revert.Revert;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ListView;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** One recorded rollout, with a line for each target. A line opens the record of that target's apply. */
final class RolloutPane extends BorderPane {
    private final HistoryViewModel model;
    private final VBox header;
    private final ListView<RolloutRecord.Line> lines = new ListView<>();

    RolloutPane(RolloutRecord rollout, HistoryViewModel model) {
        this.model = model;
        header = RecordHeader.of(
                rollout,
                "Environment " + rollout.environment(),
                Buttons.text("Export…", () -> model.export(List.of(rollout)), Styles.SMALL));
        if (!rollout.error().isEmpty()) {
            header.getChildren().add(new ReportText(rollout.error()));
        }
        lines.getItems().setAll(rollout.lines());
        lines.getStyleClass().addAll("card-list", "record-list");
        lines.setAccessibleText("Targets");
        Lists.showCards(lines, this::card, this::open);
        showLines();
    }

    private void showLines() {
        setTop(header);
        setCenter(lines);
    }

    private void open(RolloutRecord.Line line) {
        if (line.run() != null) {
            Button back = Buttons.text("All targets", this::showLines, Styles.SMALL, Styles.FLAT);
            back.setGraphic(new FontIcon(Feather.ARROW_LEFT));
            HBox bar = new HBox(back, Labels.styled(line.target(), Styles.TEXT_MUTED));
            bar.getStyleClass().addAll("report-header", "form-line");
            setTop(bar);
            setCenter(new RecordPane(line.run(), model));
        }
    }

    private Node card(RolloutRecord.Line line) {
        Card card = Card.marked(RecordMarks.icon(line.status()), RecordMarks.tone(line.status()), line.target());
        ApplyRecord run = line.run();
        if (run != null) {
            card.withText(RecordMarks.summary(run));
            if (Revert.obstacle(run).isEmpty()) {
                card.addTrailing(Buttons.text("Revert…", () -> model.revert(run), Styles.SMALL));
            }
        }
        String error = run == null ? line.error() : RecordMarks.error(run);
        error.lines().findFirst().ifPresent(card::withText);
        card.addTrailing(RecordMarks.badge(line.status()));
        return card;
    }
}

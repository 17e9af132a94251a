package dev.pista.app.ui.history;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.apply.Outcomes;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Card;
import dev.pista.app.ui.controls.CardCell;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.controls.ReportText;
import dev.pista.app.ui.controls.SqlArea;
import dev.pista.app.ui.controls.Tone;
import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.workflow.revert.Revert;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** One recorded apply: who ran what and where, each statement's fate, and the way back. */
final class RecordPane extends BorderPane {
    private final ApplyRecord record;
    private final HistoryViewModel model;

    RecordPane(ApplyRecord record, HistoryViewModel model) {
        this.record = record;
        this.model = model;
        TabPane tabs = new TabPane(new Tab("Statements", statements()), new Tab("Reverse script", reverse()));
        tabs.getStyleClass().add("pane-tabs");
        tabs.setId("record-tabs");
        tabs.setTabClosingPolicy(TabPane.TabClosingPolicy.UNAVAILABLE);
        setTop(header());
        setCenter(tabs);
    }

    private Node header() {
        Optional<String> obstacle = Revert.obstacle(record);
        Button revert = Buttons.text("Revert…", () -> model.revert(record), Styles.SMALL);
        revert.setId("revert");
        revert.setGraphic(new FontIcon(Feather.ROTATE_CCW));
        revert.setDisable(obstacle.isPresent());
        revert.setTooltip(Labels.tooltip("Plan the way back from the database as it is now, and review it"));
        String wait = record.exclusiveWait().toSeconds() == 0
                ? ""
                : " · waited " + Outcomes.time(record.exclusiveWait()) + " for another apply";
        VBox header = RecordHeader.of(
                record,
                record.target() + " as " + record.role() + wait,
                revert,
                Buttons.text("Export…", () -> model.export(List.of(record)), Styles.SMALL));
        obstacle.ifPresent(reason ->
                header.getChildren().add(Labels.note(Feather.INFO, Tone.NEUTRAL, "Cannot be reverted. " + reason)));
        model.revertOf(record)
                .ifPresent(later -> header.getChildren()
                        .add(Labels.note(
                                Feather.ROTATE_CCW,
                                Tone.NEUTRAL,
                                "A revert was applied at " + RecordMarks.time(later))));
        if (record.status() == ApplyRecord.Status.CUT_OFF) {
            header.getChildren()
                    .add(
                            Labels.note(
                                    Feather.ZAP,
                                    Tone.DANGER,
                                    "The workbench stopped during this run. A step marked unknown may or may not have committed: plan again to see what is left."));
        }
        record.leftBehind()
                .forEach(text -> header.getChildren()
                        .add(Labels.note(Feather.ALERT_TRIANGLE, Tone.WARNING, "Left behind: " + text)));
        String error = RecordMarks.error(record);
        if (!error.isEmpty()) {
            header.getChildren().add(new ReportText(error));
        }
        return header;
    }

    private Node statements() {
        ListView<Integer> list = new ListView<>();
        // The setup comes first, under the index -1.
        list.getItems()
                .setAll(IntStream.range(
                                record.setup().isEmpty() ? 0 : -1,
                                record.steps().size())
                        .boxed()
                        .toList());
        list.getStyleClass().add("card-list");
        list.setAccessibleText("Statements");
        list.setCellFactory(view -> new CardCell<>(index -> index < 0 ? setup() : statement(index)));
        list.setPlaceholder(Placeholder.empty(Feather.MINUS_CIRCLE, "No statement was sent", ""));
        record.stepError()
                .ifPresent(error -> selectOnceShown(list, list.getItems().indexOf(error.step())));
        return list;
    }

    /** Until the list has been laid out, it can only guess how far down a card is. */
    private static void selectOnceShown(ListView<Integer> list, int index) {
        list.getSelectionModel().select(index);
        list.heightProperty().addListener((property, before, now) -> {
            if (before.doubleValue() == 0) {
                Platform.runLater(() -> list.scrollTo(Math.max(0, index - 1)));
            }
        });
    }

    private Node setup() {
        Card card = Card.marked(Feather.SLIDERS, Tone.NEUTRAL, "Set up the session");
        card.addSql(String.join("\n", record.setup()));
        return card;
    }

    private Node statement(int index) {
        ApplyRecord.RecordedStep step = record.steps().get(index);
        Card card = new Card(Labels.styled(String.valueOf(index + 1), "step-number"), step.reason());
        card.addSql(step.sql());
        Outcomes.decorate(card, step.result());
        return card;
    }

    private Node reverse() {
        if (record.reverseScript().isEmpty()) {
            return Placeholder.empty(
                    Feather.ROTATE_CCW,
                    "No reverse script",
                    "None is recorded if no step took effect, or if no single plan undoes the change.");
        }
        Label text = Labels.wrapped(
                record.reverseFits()
                        ? "This script undoes the steps that ran, on the database as the run left it. It does not restore dropped data."
                        : "This script undoes the whole plan, but only some steps ran, so it would fail as it is. "
                                + (Revert.obstacle(record).isEmpty()
                                        ? "Use Revert instead."
                                        : "Remove the statements for the other steps before you use it."));
        HBox banner = Tone.WARNING.on(new HBox(
                new FontIcon(Feather.ROTATE_CCW),
                text,
                new Spacer(),
                Buttons.text("Save…", () -> model.saveReverse(record), Styles.SMALL)));
        banner.getStyleClass().add("banner");
        SqlArea sql = new SqlArea();
        sql.getStyleClass().add("record-script");
        sql.setWrapText(true);
        sql.setSql(record.reverseScript());
        return new BorderPane(sql.scrolling(), banner, null, null, null);
    }
}

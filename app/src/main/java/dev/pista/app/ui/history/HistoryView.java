package dev.pista.app.ui.history;

import atlantafx.base.controls.CustomTextField;
import dev.pista.app.ui.controls.Banner;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Card;
import dev.pista.app.ui.controls.CardCell;
import dev.pista.app.ui.controls.Lists;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.services.Command;
import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.plan.print.Words;
import java.util.List;
import javafx.collections.ListChangeListener;
import javafx.scene.Node;
import javafx.scene.control.ListView;
import javafx.scene.control.SplitPane;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** The records in a list, newest first, beside the one that is selected. */
final class HistoryView extends SplitPane {
    private final HistoryViewModel model;
    private final ListView<ApplyRecord> list = new ListView<>();
    private final VBox problems = new VBox();
    private final StackPane detail = new StackPane();

    HistoryView(HistoryViewModel model, Command export) {
        this.model = model;
        CustomTextField search = new CustomTextField();
        search.setId("history-search");
        search.setLeft(new FontIcon(Feather.SEARCH));
        search.setPromptText("Search statements, targets and outcomes");
        search.setAccessibleText("Search the history");
        search.textProperty().bindBidirectional(model.search);
        search.addEventFilter(KeyEvent.KEY_PRESSED, key -> Lists.moveByArrow(list, key));
        HBox.setHgrow(search, Priority.ALWAYS);
        HBox bar = new HBox(search, Buttons.icon(Feather.DOWNLOAD, export));
        bar.getStyleClass().addAll("report-header", "form-line");

        list.getStyleClass().addAll("card-list", "record-list");
        list.setAccessibleText("Recorded applies");
        list.setCellFactory(view -> new CardCell<>(HistoryView::card));
        list.getSelectionModel()
                .selectedItemProperty()
                .addListener((property, before, record) -> detail.getChildren()
                        .setAll(record == null ? List.of() : List.of(new RecordPane(record, model))));
        BorderPane left = new BorderPane(list, new VBox(bar, problems), null, null, null);
        left.setMinWidth(260);
        getItems().addAll(left, detail);
        setDividerPositions(0.32);

        model.shown.addListener((ListChangeListener<ApplyRecord>) change -> showRecords());
        model.listing.addListener((property, before, now) -> showState());
        model.search.addListener((property, before, now) -> showState());
        showRecords();
        showState();
    }

    private void showRecords() {
        ApplyRecord selected = list.getSelectionModel().getSelectedItem();
        boolean wasNewest = list.getSelectionModel().getSelectedIndex() <= 0;
        list.getItems().setAll(model.shown);
        int index = wasNewest
                ? 0
                : model.shown.stream().map(ApplyRecord::file).toList().indexOf(selected.file());
        Lists.select(list, Math.max(0, index));
    }

    private void showState() {
        History.Listing listing = model.listing.get();
        problems.getChildren().clear();
        if (listing == null) {
            list.setPlaceholder(Placeholder.loading("Reading the history…"));
            return;
        }
        list.setPlaceholder(
                listing.records().isEmpty()
                        ? Placeholder.empty(
                                Feather.CLOCK,
                                "Nothing has been applied yet",
                                "Each apply from this window is recorded here as it runs, with its reverse plan.")
                        : Placeholder.empty(Feather.SEARCH, "No record matches", ""));
        if (!listing.damaged().isEmpty()) {
            int more = listing.damaged().size() - 1;
            String text = listing.damaged().get(0) + (more > 0 ? " (and " + Words.count(more, "other file") + ")" : "");
            problems.getChildren().add(new Banner(Feather.ALERT_TRIANGLE, Tone.WARNING, text));
        }
    }

    private static Node card(ApplyRecord record) {
        Card card = Card.marked(RecordMarks.icon(record), RecordMarks.tone(record), record.label())
                .withText(RecordMarks.time(record) + " · " + RecordMarks.summary(record));
        card.addTrailing(RecordMarks.badge(record));
        return card;
    }
}

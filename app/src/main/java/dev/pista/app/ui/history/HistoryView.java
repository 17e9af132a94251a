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
import dev.pista.engine.apply.history.HistoryItem;
import dev.pista.engine.apply.history.Provenance;
import dev.pista.engine.apply.history.RolloutRecord;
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
    private final ListView<HistoryItem> list = new ListView<>();
    private final VBox problems = new VBox();
    private final StackPane detail = new StackPane();

    HistoryView(HistoryViewModel model, Command export) {
        this.model = model;
        CustomTextField search = new CustomTextField();
        search.setId("history-search");
        search.setLeft(new FontIcon(Feather.SEARCH));
        search.setPromptText("Search statements, targets, people and notes");
        search.setAccessibleText("Search the history");
        model.selected.bind(list.getSelectionModel().selectedItemProperty());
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
                .addListener((property, before, record) ->
                        detail.getChildren().setAll(record == null ? List.of() : List.of(pane(record))));
        BorderPane left = new BorderPane(list, new VBox(bar, problems), null, null, null);
        left.setMinWidth(260);
        getItems().addAll(left, detail);
        setDividerPositions(0.32);

        model.shown.addListener((ListChangeListener<HistoryItem>) change -> showRecords());
        model.listing.addListener((property, before, now) -> showState());
        model.search.addListener((property, before, now) -> showState());
        showRecords();
        showState();
    }

    private void showRecords() {
        HistoryItem selected = list.getSelectionModel().getSelectedItem();
        boolean wasNewest = list.getSelectionModel().getSelectedIndex() <= 0;
        list.getItems().setAll(model.shown);
        int index = wasNewest
                ? 0
                : model.shown.stream().map(HistoryItem::file).toList().indexOf(selected.file());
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
                listing.items().isEmpty()
                        ? Placeholder.empty(
                                Feather.CLOCK,
                                "Nothing has been applied yet",
                                "Each apply is recorded here as it runs, and can be reverted.")
                        : Placeholder.empty(Feather.SEARCH, "No record matches", ""));
        if (!listing.damaged().isEmpty()) {
            int more = listing.damaged().size() - 1;
            String text = listing.damaged().get(0) + (more > 0 ? " (and " + Words.count(more, "other file") + ")" : "");
            problems.getChildren().add(new Banner(Feather.ALERT_TRIANGLE, Tone.WARNING, text));
        }
    }

    private Node pane(HistoryItem item) {
        return item instanceof RolloutRecord rollout
                ? new RolloutPane(rollout, model)
                : new RecordPane((ApplyRecord) item, model);
    }

    private static Node card(HistoryItem item) {
        Card card = Card.marked(RecordMarks.icon(item.status()), RecordMarks.tone(item.status()), item.label())
                .withText(RecordMarks.time(item) + " · " + RecordMarks.summary(item));
        Provenance source = item.provenance();
        if (!source.person().isEmpty()) {
            card.withText(source.person()
                    + source.note()
                            .lines()
                            .findFirst()
                            .map(note -> " · " + note)
                            .orElse(""));
        }
        card.addTrailing(RecordMarks.badge(item.status()));
        return card;
    }
}

package dev.pista.app.ui.search;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Lists;
import javafx.application.Platform;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.Tab;
import javafx.scene.control.TextField;
import javafx.scene.control.ToggleButton;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** Find and replace in files. While replacing, the list is the preview. */
final class FileSearchTab extends Tab {
    private final TextField query = SearchControls.field("Find in files");

    FileSearchTab(FileSearchViewModel model) {
        super("Find");
        ResultList list = new ResultList(model.results);
        query.setId("find-in-files");
        query.textProperty().bindBidirectional(model.query);
        query.addEventFilter(KeyEvent.KEY_PRESSED, key -> Lists.moveByArrow(list, key));
        query.setOnAction(event -> list.getItems().stream()
                .skip(Math.max(0, list.getSelectionModel().getSelectedIndex()))
                .findFirst()
                .ifPresent(row -> model.results.open(row.hit())));
        HBox find = new HBox(query);
        find.getChildren().addAll(SearchControls.options(model.matchCase, model.wholeWords, model.regex));
        ToggleButton replacing = SearchControls.option("", "Replace in files", model.replacing);
        replacing.setGraphic(new FontIcon(Feather.REPEAT));
        find.getChildren().add(replacing);

        TextField replacement = SearchControls.field("Replace with");
        replacement.setId("replace-in-files");
        replacement.textProperty().bindBidirectional(model.replacement);
        Button replaceAll = Buttons.text("Replace in all files", model::replaceAll, Styles.SMALL);
        replaceAll.disableProperty().bind(model.results.canApply.not());
        HBox replace = new HBox(replacement, replaceAll);
        replace.visibleProperty().bind(model.replacing);
        replace.managedProperty().bind(model.replacing);
        HBox.setHgrow(query, Priority.ALWAYS);
        HBox.setHgrow(replacement, Priority.ALWAYS);

        Label summary = Labels.wrapped("", Styles.TEXT_MUTED);
        summary.textProperty().bind(model.results.shown.map(Results::summary));
        summary.managedProperty().bind(summary.textProperty().isNotEmpty());
        VBox header = new VBox(find, replace, summary);
        header.getStyleClass().addAll("report-header", "search-header");
        setContent(new BorderPane(list, header, null, null, null));
        model.active.bind(tabPaneProperty().isNotNull());
    }

    void focusQuery() {
        // A new tab's content joins the scene with the next layout.
        Platform.runLater(() -> {
            if (getTabPane() != null) {
                getTabPane().applyCss();
                getTabPane().layout();
            }
            query.requestFocus();
            query.selectAll();
        });
    }
}

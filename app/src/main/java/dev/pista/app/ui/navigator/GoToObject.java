package dev.pista.app.ui.navigator;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.CardCell;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Lists;
import dev.pista.app.ui.shell.Shell;
import javafx.scene.Node;
import javafx.scene.control.ListView;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.VBox;
import javafx.stage.Popup;
import javafx.stage.Stage;

/** A search by name over the project's objects, columns and files. */
final class GoToObject extends Popup {
    private static final double WIDTH = 760;
    private static final double DROP_FROM_TOP = 90;

    private final Shell shell;
    private final TextField query = new TextField();
    private final ListView<NavigatorViewModel.Found> results = new ListView<>();

    GoToObject(Shell shell, NavigatorViewModel model) {
        this.shell = shell;
        setAutoHide(true);
        query.setPromptText("Go to a table, column, view, routine or file");
        query.setAccessibleText("Name to go to");
        query.textProperty().addListener((property, old, text) -> search(model, text));
        results.setFocusTraversable(false);
        results.setPlaceholder(Labels.styled("Nothing of that name", Styles.TEXT_MUTED));
        results.setCellFactory(list -> new CardCell<>(GoToObject::line));
        results.setOnMouseClicked(click -> go());
        VBox content = new VBox(query, results);
        content.getStyleClass().addAll("popup-panel", "go-to-object");
        content.setPrefWidth(WIDTH);
        content.addEventFilter(KeyEvent.KEY_PRESSED, this::pressed);
        getContent().add(content);
        search(model, "");
    }

    void open() {
        Stage owner = shell.stage();
        show(owner, owner.getX() + (owner.getWidth() - WIDTH) / 2, owner.getY() + DROP_FROM_TOP);
        query.requestFocus();
    }

    private void search(NavigatorViewModel model, String text) {
        model.search(text, found -> {
            if (text.equals(query.getText())) {
                results.getItems().setAll(found);
                Lists.select(results, 0);
            }
        });
    }

    private void pressed(KeyEvent key) {
        if (key.getCode() == KeyCode.ENTER) {
            key.consume();
            go();
        } else if (key.getCode() == KeyCode.ESCAPE) {
            hide();
        } else {
            Lists.moveByArrow(results, key);
        }
    }

    private void go() {
        NavigatorViewModel.Found found = results.getSelectionModel().getSelectedItem();
        if (found != null) {
            hide();
            shell.workspace().showInEditor().send(found.position());
        }
    }

    private static Node line(NavigatorViewModel.Found found) {
        String place = Labels.shortPlace(found.position());
        return Lists.choice(
                found.name(),
                found.name().equals(found.position().file()) ? found.kind() : found.kind() + " · " + place);
    }
}

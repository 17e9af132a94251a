package dev.pista.app.ui.connections;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Card;
import dev.pista.app.ui.controls.CardCell;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Lists;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.controls.Tone;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javafx.application.Platform;
import javafx.beans.value.ObservableValue;
import javafx.event.ActionEvent;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Dialog;
import javafx.scene.control.ListView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** The dialog that lists the saved connections, and is the only place where the target is changed. */
final class ConnectionList extends Dialog<ButtonType> {
    private static final ButtonType CONNECT = new ButtonType("Connect", ButtonBar.ButtonData.OK_DONE);

    private final ConnectionsViewModel connections;
    private final ListView<SavedConnection> list;

    /** Makes the dialog. The editor is given a connection to edit, or none for a new one, and says whether it connected. */
    ConnectionList(ConnectionsViewModel connections, Predicate<Optional<SavedConnection>> editor) {
        this.connections = connections;
        setTitle("Connections");
        setHeaderText("Choose the database to plan against");
        setResizable(true);
        list = new ListView<>(connections.saved());
        list.getStyleClass().addAll("card-list", "connection-list");
        list.setAccessibleText("Saved connections");
        list.setCellFactory(view -> new CardCell<>(this::card));
        list.setPlaceholder(Placeholder.empty(Feather.DATABASE, "No saved connections", ""));
        connections.saved().stream()
                .filter(connections::isActive)
                .findFirst()
                .ifPresentOrElse(list.getSelectionModel()::select, list.getSelectionModel()::selectFirst);
        VBox.setVgrow(list, Priority.ALWAYS);

        VBox content = new VBox(list, actions(edited -> {
            if (editor.test(edited)) {
                close();
            }
        }));
        content.getStyleClass().add("dialog-column");
        getDialogPane().setContent(content);
        getDialogPane().setPrefSize(620, 440);
        getDialogPane().getButtonTypes().addAll(CONNECT, ButtonType.CANCEL);
        Button connect = (Button) getDialogPane().lookupButton(CONNECT);
        connect.disableProperty()
                .bind(list.getSelectionModel().selectedItemProperty().isNull());
        connect.addEventHandler(ActionEvent.ACTION, event -> Platform.runLater(() -> connections.activate(selected())));
        // A list takes these keys for its own editing.
        list.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.ENTER) {
                connect.fire();
            } else if (key.getCode() == KeyCode.ESCAPE) {
                close();
            }
        });
        setOnShown(event -> Platform.runLater(() -> {
            list.requestFocus();
            Lists.select(list, Math.max(0, list.getSelectionModel().getSelectedIndex()));
        }));
    }

    private Node actions(Consumer<Optional<SavedConnection>> edit) {
        ObservableValue<Boolean> fixed = list.getSelectionModel()
                .selectedItemProperty()
                .map(connections::isTemporary)
                .orElse(true);
        HBox row = new HBox(
                action("_New…", Feather.PLUS, () -> edit.accept(Optional.empty())),
                action("_Edit…", Feather.EDIT_2, () -> edit.accept(Optional.of(selected()))),
                action(
                        "_Duplicate…",
                        Feather.COPY,
                        () -> edit.accept(Optional.of(selected().copy()))),
                action("_Remove", Feather.TRASH_2, () -> connections.remove(selected())));
        row.getChildren().stream()
                .skip(1)
                .forEach(button -> button.disableProperty().bind(fixed));
        row.getStyleClass().add("form-line");
        return row;
    }

    private static Button action(String label, Feather icon, Runnable action) {
        Button button = Buttons.text(label, action, Styles.SMALL);
        button.setMnemonicParsing(true);
        button.setGraphic(new FontIcon(icon));
        return button;
    }

    private SavedConnection selected() {
        return list.getSelectionModel().getSelectedItem();
    }

    private Node card(SavedConnection connection) {
        Card card = connections.isActive(connection)
                ? Card.marked(Feather.CHECK_CIRCLE, Tone.ACCENT, connection.name())
                : Card.marked(Feather.DATABASE, Tone.NEUTRAL, connection.name());
        TargetLine.marksOf(connection).forEach(card::addTrailing);
        card.addTrailing(new EnvironmentBadge(connection.environment()));
        card.addDetail(Labels.styled(connection.address(), Styles.TEXT_MUTED));
        card.setAccessibleText(
                connection.name() + ", " + connection.environment().label() + ", " + connection.address());
        return card;
    }
}

package dev.pista.app.ui.connections;

import javafx.application.Platform;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Dialog;
import javafx.scene.control.PasswordField;
import javafx.scene.layout.VBox;

/** Asks for a password that is kept in memory only. */
final class PasswordDialog extends Dialog<String> {
    PasswordDialog(ActiveConnection connection) {
        setTitle("Password");
        setHeaderText("Password for " + connection.target().user());
        PasswordField field = new PasswordField();
        field.setId("password-prompt");
        field.setAccessibleText("Password");
        VBox content = new VBox(TargetLine.of(connection), field);
        content.getStyleClass().add("dialog-column");
        getDialogPane().setContent(content);
        getDialogPane().setPrefWidth(480);
        ButtonType connect = new ButtonType("Connect", ButtonBar.ButtonData.OK_DONE);
        getDialogPane().getButtonTypes().addAll(connect, ButtonType.CANCEL);
        setResultConverter(pressed -> connect.equals(pressed) ? field.getText() : null);
        setOnShown(event -> Platform.runLater(field::requestFocus));
    }
}

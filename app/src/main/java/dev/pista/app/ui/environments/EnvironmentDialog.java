package dev.pista.app.ui.environments;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.FormGrid;
import dev.pista.app.ui.controls.Labels;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.property.StringProperty;
import javafx.event.ActionEvent;
import javafx.scene.Node;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Dialog;
import javafx.scene.control.DialogPane;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.VBox;

/** Makes or edits an environment. It stays open until the change is in the file. */
final class EnvironmentDialog extends Dialog<ButtonType> {
    private static final ButtonType SAVE = new ButtonType("Save to pista.yml", ButtonBar.ButtonData.OK_DONE);
    private static final ButtonType REMOVE = new ButtonType("Remove", ButtonBar.ButtonData.LEFT);
    private static final int CONNECTIONS_WITHOUT_SCROLLING = 6;

    EnvironmentDialog(EnvironmentFormViewModel model, Runnable saved) {
        setTitle(model.old == null ? "New environment" : "Edit " + model.old.name());
        TextField name = field(model.name, "environment-name", "staging");
        Label problem = Labels.wrapped("", Styles.DANGER, "form-problem");
        problem.textProperty().bind(model.problem);
        VBox content = new VBox(fields(model, name), problem);
        content.getStyleClass().add("dialog-column");
        DialogPane pane = getDialogPane();
        pane.setContent(content);
        pane.setPrefWidth(620);
        pane.getButtonTypes().addAll(SAVE, ButtonType.CANCEL);
        Runnable done = () -> {
            close();
            saved.run();
        };
        onPress(SAVE, () -> model.save(done));
        if (model.old != null) {
            pane.getButtonTypes().add(REMOVE);
            onPress(REMOVE, () -> model.remove(done));
        }
        pane.getButtonTypes().forEach(type -> ButtonBar.setButtonUniformSize(pane.lookupButton(type), false));
        model.problem.addListener(
                (property, before, now) -> pane.getScene().getWindow().sizeToScene());
        setOnShown(event -> Platform.runLater(name::requestFocus));
    }

    private static Node fields(EnvironmentFormViewModel model, TextField name) {
        ComboBox<String> after = FormGrid.choice(
                Stream.concat(Stream.of(""), model.others.stream()).toList(),
                other -> other.isEmpty() ? "No other environment" : other);
        after.valueProperty().bindBidirectional(model.after);
        TextArea strings = new TextArea();
        strings.setId("environment-strings");
        strings.setPrefRowCount(3);
        strings.setPromptText("service=shop_staging");
        strings.textProperty().bindBidirectional(model.connectionStrings);
        FormGrid form = new FormGrid()
                .row("Name", name)
                .row("Comes after", after)
                .row("Connections", strings)
                .hint("One connection string on each line, without a password.");
        if (!model.savedConnections.isEmpty()) {
            form.row("Saved ones", ticks(model)).hint("Only this window can use a saved connection.");
        }
        return form.row(
                        "Databases",
                        field(
                                model.databases,
                                "environment-databases",
                                "The one that each connection names, or a pattern such as shop_*"))
                .row(
                        "Tenants",
                        field(model.tenants, "environment-tenants", "None, or a pattern for schemas such as tenant_*"))
                .row("", FormGrid.check("Production: ask for its name before a rollout", model.production));
    }

    private static Node ticks(EnvironmentFormViewModel model) {
        FlowPane ticks = new FlowPane(16, 6);
        model.savedConnections.forEach(
                (connection, ticked) -> ticks.getChildren().add(FormGrid.check(connection, ticked)));
        if (model.savedConnections.size() <= CONNECTIONS_WITHOUT_SCROLLING) {
            return ticks;
        }
        ScrollPane scroller = new ScrollPane(ticks);
        scroller.setFitToWidth(true);
        scroller.setPrefViewportHeight(90);
        return scroller;
    }

    private static TextField field(StringProperty value, String id, String prompt) {
        TextField field = FormGrid.text(value, prompt);
        field.setId(id);
        return field;
    }

    private void onPress(ButtonType button, Runnable action) {
        getDialogPane().lookupButton(button).addEventFilter(ActionEvent.ACTION, event -> {
            event.consume();
            action.run();
        });
    }
}

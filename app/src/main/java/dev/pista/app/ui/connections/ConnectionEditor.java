package dev.pista.app.ui.connections;

import dev.pista.app.ui.controls.FormGrid;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.services.Dialogs;
import dev.pista.engine.database.connect.ConnectionTest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import javafx.application.Platform;
import javafx.collections.ListChangeListener;
import javafx.event.ActionEvent;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Dialog;
import javafx.scene.control.RadioButton;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextField;
import javafx.scene.control.ToggleGroup;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The dialog that edits and tests one connection. */
final class ConnectionEditor extends Dialog<ButtonType> {
    static final ButtonType SAVE_AND_CONNECT = new ButtonType("Save and connect", ButtonBar.ButtonData.OK_DONE);
    private static final ButtonType SAVE = new ButtonType("Save", ButtonBar.ButtonData.APPLY);
    private static final ButtonType TEST = new ButtonType("_Test connection", ButtonBar.ButtonData.LEFT);

    private final ConnectionEditorViewModel model;
    private final VBox results = new VBox();

    ConnectionEditor(ConnectionEditorViewModel model, Dialogs dialogs) {
        this.model = model;
        setTitle("Connection");
        setResizable(true);
        TextField pasted = connectionStringField();
        TextField name = FormGrid.text(model.form.name, "What to call it, such as Shop staging");
        name.setId("connection-name");
        FormGrid heading = new FormGrid()
                .row("Paste", pasted)
                .row("Name", name)
                .row("Environment", environments())
                .hint("Only production asks for a confirmation before each apply.");
        ScrollPane outcome = new ScrollPane(results);
        outcome.setFitToWidth(true);
        outcome.getStyleClass().add("test-results");
        VBox.setVgrow(outcome, Priority.ALWAYS);
        VBox content = new VBox(heading, new ConnectionFields(model.form, dialogs, model.serviceNames), outcome);
        content.getStyleClass().add("dialog-column");
        getDialogPane().setContent(content);
        getDialogPane().setPrefWidth(640);
        addButtons();

        model.problem.addListener((property, before, now) -> showResults());
        model.testing.addListener((property, before, now) -> showResults());
        model.findings.addListener((ListChangeListener<ConnectionTest.Finding>) change -> showResults());
        showResults();
        setOnShown(event -> Platform.runLater((model.form.name.get().isEmpty() ? pasted : name)::requestFocus));
        setOnHidden(event -> model.forgetTest());
    }

    private TextField connectionStringField() {
        TextField field = new ConnectionStringField();
        field.setId("connection-string");
        field.setPromptText("A postgres:// URI or key=value string fills in the fields");
        field.textProperty().bindBidirectional(model.connectionString);
        field.focusedProperty().addListener((property, before, focused) -> {
            if (!focused) {
                model.spreadConnectionString();
            }
        });
        field.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.ENTER && !field.getText().isBlank()) {
                model.spreadConnectionString();
                key.consume();
            }
        });
        return field;
    }

    private Node environments() {
        ToggleGroup group = new ToggleGroup();
        HBox row = new HBox();
        row.getStyleClass().add("environment-choice");
        // A radio button would keep Enter to itself.
        row.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.ENTER) {
                key.consume();
                ((Button) getDialogPane().lookupButton(SAVE_AND_CONNECT)).fire();
            }
        });
        for (Environment environment : Environment.values()) {
            RadioButton choice = new RadioButton();
            choice.setId("environment-" + environment.label());
            choice.setGraphic(new EnvironmentBadge(environment));
            choice.setAccessibleText(environment.label());
            choice.setToggleGroup(group);
            choice.setSelected(environment == model.form.environment.get());
            choice.selectedProperty().addListener((property, before, selected) -> {
                if (selected) {
                    model.form.environment.set(environment);
                }
            });
            row.getChildren().add(choice);
        }
        return row;
    }

    private void addButtons() {
        getDialogPane().getButtonTypes().addAll(TEST, SAVE, SAVE_AND_CONNECT, ButtonType.CANCEL);
        closeIf(TEST, () -> {
            model.test();
            return false;
        });
        closeIf(SAVE, () -> model.save(false));
        closeIf(SAVE_AND_CONNECT, () -> model.save(true));
    }

    private void closeIf(ButtonType type, BooleanSupplier action) {
        Node button = getDialogPane().lookupButton(type);
        ButtonBar.setButtonUniformSize(button, false);
        button.addEventFilter(ActionEvent.ACTION, event -> {
            if (!action.getAsBoolean()) {
                event.consume();
            }
        });
    }

    private void showResults() {
        List<Node> lines = new ArrayList<>();
        if (!model.problem.get().isEmpty()) {
            lines.add(Labels.note(Feather.ALERT_OCTAGON, Tone.DANGER, model.problem.get()));
        } else if (model.testing.get()) {
            lines.add(Labels.note(Feather.LOADER, Tone.NEUTRAL, "Connecting…"));
        } else if (model.findings.isEmpty()) {
            lines.add(Labels.note(
                    Feather.INFO,
                    Tone.NEUTRAL,
                    "Test connection tries SSH, the network, TLS and the login in turn, and says which one fails."));
        }
        model.findings.forEach(finding -> lines.add(line(finding)));
        results.getChildren().setAll(lines);
    }

    private static Node line(ConnectionTest.Finding finding) {
        String text = finding.layer().label() + ": " + finding.message();
        return switch (finding.verdict()) {
            case PASSED -> Labels.note(Feather.CHECK_CIRCLE, Tone.SUCCESS, text);
            case WARNING -> Labels.note(Feather.ALERT_TRIANGLE, Tone.WARNING, text);
            case FAILED -> Labels.note(Feather.X_CIRCLE, Tone.DANGER, text);
        };
    }
}

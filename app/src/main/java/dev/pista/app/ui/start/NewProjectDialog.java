package dev.pista.app.ui.start;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.Workspace;
import javafx.application.Platform;
import javafx.beans.property.StringProperty;
import javafx.event.ActionEvent;
import javafx.scene.Node;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Dialog;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressIndicator;
import javafx.scene.control.TextField;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** The form for starting from a database or importing migrations. It stays open, with Cancel, while the work runs. */
final class NewProjectDialog extends Dialog<ButtonType> {
    private final NewProjectViewModel model;
    private final GridPane form = new GridPane();

    NewProjectDialog(NewProjectViewModel model, Shell shell) {
        this.model = model;
        boolean fromDatabase = model.source() == NewProjectViewModel.Source.DATABASE;
        setTitle(fromDatabase ? "Start from a database" : "Import migrations");
        setHeaderText(getTitle());
        setResizable(true);
        if (fromDatabase) {
            addDatabase(shell.workspace());
        } else {
            addRow(
                    "Scripts",
                    field("scripts", "A folder of migrations, or one script", model.scriptsProperty()),
                    Buttons.text("Folder…", model::chooseScriptFolder),
                    Buttons.text("File…", model::chooseScript));
        }
        addRow("Schemas", field("schemas", "All, or names with commas between them", model.schemasProperty()));
        addRow(
                "Write to",
                field("folder", "An empty or new folder", model.folderProperty()),
                Buttons.text("Browse…", model::chooseFolder));
        CheckBox everything = new CheckBox("Manage owners and grants too");
        everything.selectedProperty().bindBidirectional(model.privilegesProperty());
        form.add(everything, 1, form.getRowCount());
        form.getStyleClass().add("form");
        form.disableProperty().bind(model.progressProperty().isNotEmpty());
        String about = fromDatabase
                ? "Writes a file for each object, and a pista.yml. The database is only read."
                : "Runs the scripts in version order on a throwaway PostgreSQL, and writes the schema that they leave.";
        VBox content = new VBox(Labels.wrapped(about, Styles.TEXT_MUTED), form, status());
        content.getStyleClass().add("new-project");
        getDialogPane().setContent(content);
        addButtons(fromDatabase ? "Write files" : "Import");
        setOnShown(event -> Platform.runLater(form.lookup(fromDatabase ? "#folder" : "#scripts")::requestFocus));
    }

    private void addDatabase(Workspace workspace) {
        Label name = new Label();
        name.textProperty()
                .bind(workspace
                        .targetProperty()
                        .map(target -> target.name() + " · " + target.target().describe())
                        .orElse("None chosen"));
        name.setMaxWidth(Double.MAX_VALUE);
        addRow("Database", name, Buttons.text("Choose…", workspace::chooseTarget));
    }

    private void addRow(String name, Node input, Node... buttons) {
        Label label = new Label(name);
        label.setLabelFor(input);
        label.setMinWidth(Region.USE_PREF_SIZE);
        HBox row = new HBox(input);
        row.getChildren().addAll(buttons);
        row.getStyleClass().add("toolbar-group");
        HBox.setHgrow(input, Priority.ALWAYS);
        GridPane.setHgrow(row, Priority.ALWAYS);
        form.addRow(form.getRowCount(), label, row);
    }

    private Node status() {
        Label progress = new Label("", new ProgressIndicator());
        progress.textProperty().bind(model.progressProperty());
        progress.visibleProperty().bind(model.progressProperty().isNotEmpty());
        Label failure = Labels.styled("", Styles.DANGER);
        failure.setWrapText(true);
        failure.textProperty().bind(model.failureProperty());
        StackPane status = new StackPane(progress, failure);
        status.getStyleClass().add("new-project-status");
        VBox.setVgrow(status, Priority.ALWAYS);
        return status;
    }

    private void addButtons(String verb) {
        ButtonType start = new ButtonType(verb, ButtonBar.ButtonData.OK_DONE);
        getDialogPane().getButtonTypes().addAll(start, ButtonType.CANCEL);
        Node startButton = getDialogPane().lookupButton(start);
        startButton.disableProperty().bind(model.cannotStart());
        startButton.addEventFilter(ActionEvent.ACTION, press -> {
            press.consume();
            model.start(this::close);
        });
        setOnHidden(event -> model.cancel());
    }

    private static TextField field(String id, String prompt, StringProperty value) {
        TextField field = new TextField();
        field.setId(id);
        field.setPromptText(prompt);
        field.textProperty().bindBidirectional(value);
        return field;
    }
}

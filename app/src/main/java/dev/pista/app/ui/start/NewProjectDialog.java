package dev.pista.app.ui.start;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.FormGrid;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.Workspace;
import javafx.application.Platform;
import javafx.beans.property.StringProperty;
import javafx.event.ActionEvent;
import javafx.scene.Node;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Dialog;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressIndicator;
import javafx.scene.control.TextField;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** The form for starting from a database or importing migrations. It stays open, with Cancel, while the work runs. */
final class NewProjectDialog extends Dialog<ButtonType> {
    private final NewProjectViewModel model;
    private final FormGrid form = new FormGrid();

    NewProjectDialog(NewProjectViewModel model, Shell shell) {
        this.model = model;
        boolean fromDatabase = model.source() == NewProjectViewModel.Source.DATABASE;
        setTitle(fromDatabase ? "Start from a database" : "Import migrations");
        setHeaderText(getTitle());
        setResizable(true);
        if (fromDatabase) {
            addDatabase(shell.workspace());
        } else {
            form.row(
                    "Scripts",
                    field("scripts", "A folder of migrations, or one script", model.scriptsProperty()),
                    Buttons.text("Folder…", model::chooseScriptFolder),
                    Buttons.text("File…", model::chooseScript));
        }
        form.row(
                "Write to",
                field("folder", "An empty or new folder", model.folderProperty()),
                Buttons.text("Browse…", model::chooseFolder));
        form.row("Schemas", field("schemas", "All schemas, or a comma-separated list", model.schemasProperty()))
                .row("Leave out", field("excluded", "Nothing, or names such as tmp_*, *_old", model.excludedProperty()))
                .row(
                        "",
                        FormGrid.check(
                                "Leave out partitions, for example if a job creates them",
                                model.skipPartitionsProperty()))
                .row("", FormGrid.check("Manage owners and grants too", model.privilegesProperty()));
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
        form.row("Database", name, Buttons.text("Choose…", model::chooseDatabase));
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
        TextField field = FormGrid.text(value, prompt);
        field.setId(id);
        return field;
    }
}

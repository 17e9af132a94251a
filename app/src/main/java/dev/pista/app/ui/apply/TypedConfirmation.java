package dev.pista.app.ui.apply;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.FormGrid;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import java.util.List;
import javafx.application.Platform;
import javafx.beans.property.StringProperty;
import javafx.scene.Node;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Dialog;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextField;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The last look before production: what is about to happen, and a name to type. */
public class TypedConfirmation extends Dialog<ButtonType> {
    private static final ButtonType APPLY = new ButtonType("Apply to production", ButtonBar.ButtonData.OK_DONE);
    private static final double WIDTH = 620;
    private static final double MOST_HEIGHT_OF_NOTES = 330;

    private final VBox notes = new VBox();
    private final ScrollPane scroller = new ScrollPane(notes);
    private final CheckBox override = new CheckBox("Apply anyway, although a step is known to fail");

    /**
     * Asks for the name of a database or an environment.
     *
     * @param note what History is to say of the run, which the user may edit here
     */
    @SuppressWarnings("this-escape") // It calls only methods of Dialog, which no subclass overrides.
    protected TypedConfirmation(String question, Node target, String kind, String name, StringProperty note) {
        setTitle("Apply to production");
        setHeaderText(question);
        TextField typed = new TextField();
        typed.setId("typed-" + kind);
        Label prompt = FormGrid.label("To go on, type the name of the " + kind + ": " + name, typed);
        TextField ticket = new TextField();
        ticket.setPromptText("Note or ticket for History (optional)");
        ticket.setAccessibleText(ticket.getPromptText());
        ticket.setText(note.get());
        ticket.textProperty().addListener((property, before, text) -> note.set(text));
        notes.getStyleClass().add("report-notes");
        scroller.setFitToWidth(true);
        scroller.setHbarPolicy(ScrollPane.ScrollBarPolicy.NEVER);
        override.setId("override-failures");
        override.managedProperty().bind(override.visibleProperty());
        VBox content = new VBox(target, scroller, override, ticket, new VBox(6, prompt, typed));
        content.getStyleClass().add("dialog-column");
        getDialogPane().setContent(content);
        getDialogPane().setPrefWidth(WIDTH);
        getDialogPane().getButtonTypes().addAll(APPLY, ButtonType.CANCEL);
        Node apply = getDialogPane().lookupButton(APPLY);
        apply.getStyleClass().add(Styles.DANGER);
        apply.setId("confirm-production");
        ButtonBar.setButtonUniformSize(apply, false);
        apply.disableProperty()
                .bind(typed.textProperty()
                        .isNotEqualTo(name)
                        .or(override.visibleProperty()
                                .and(override.selectedProperty().not())));
        setOnShown(event -> {
            fit();
            Platform.runLater(() -> {
                typed.requestFocus();
                // Only now do the notes have their width.
                fit();
            });
        });
    }

    /** Shows the dialog, and waits for the answer. */
    public final boolean isConfirmed() {
        return showAndWait().filter(APPLY::equals).isPresent();
    }

    /** A known failure must be overridden as well. */
    protected final void show(List<Briefing.Line> lines, boolean knownToFail) {
        notes.getChildren().setAll(lines.stream().map(TypedConfirmation::note).toList());
        override.setVisible(knownToFail);
        if (isShowing()) {
            fit();
        }
    }

    /** The notes scroll only when the dialog would otherwise outgrow a small screen. */
    private void fit() {
        getDialogPane().applyCss();
        getDialogPane().layout();
        double wanted = notes.prefHeight(scroller.getViewportBounds().getWidth());
        scroller.setPrefViewportHeight(Math.min(Math.ceil(wanted) + 2, MOST_HEIGHT_OF_NOTES));
        getDialogPane().getScene().getWindow().sizeToScene();
    }

    private static Node note(Briefing.Line line) {
        return switch (line.topic()) {
            case FAILURE -> Labels.note(Feather.X_CIRCLE, Tone.DANGER, line.text());
            case DATA_LOSS -> Labels.note(Feather.TRASH_2, Tone.DANGER, line.text());
            case LONG_LOCK -> Labels.note(Feather.LOCK, Tone.DANGER, line.text());
            case WRITE_LOCK -> Labels.note(Feather.LOCK, Tone.WARNING, line.text());
            case BRIEF_LOCK -> Labels.note(Feather.LOCK, Tone.NEUTRAL, line.text());
            case DURATION -> Labels.note(Feather.CLOCK, Tone.NEUTRAL, line.text());
            case LOOSE_END -> Labels.note(Feather.ALERT_TRIANGLE, Tone.WARNING, line.text());
            case UNCHECKED -> Labels.note(Feather.HELP_CIRCLE, Tone.NEUTRAL, line.text());
            case CLEAR -> Labels.note(Feather.CHECK_CIRCLE, Tone.SUCCESS, line.text());
        };
    }
}

package dev.pista.app.ui.apply;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.connections.TargetLine;
import dev.pista.app.ui.controls.FormGrid;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.services.Services;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.preflight.PreflightReport;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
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

/** The last look before production: the target, what the plan does to it, and its name to type. */
final class ProductionDialog extends Dialog<ButtonType> {
    static final ButtonType APPLY = new ButtonType("Apply to production", ButtonBar.ButtonData.OK_DONE);
    private static final double WIDTH = 620;
    private static final double MOST_HEIGHT_OF_NOTES = 330;

    private final Briefing briefing;
    private final VBox notes = new VBox();
    private final ScrollPane scroller = new ScrollPane(notes);
    private final CheckBox override = new CheckBox("Apply anyway, although a step is known to fail");

    ProductionDialog(Briefing briefing, Services services, StringProperty note) {
        this.briefing = briefing;
        ApplyRequest request = briefing.request();
        String database = request.connection().target().database();
        setTitle("Apply to production");
        setHeaderText("Apply " + Words.count(request.reviewed().steps().size(), "step") + " to production?");
        TextField typed = new TextField();
        typed.setId("typed-database");
        Label prompt = FormGrid.label("To go on, type the name of the database: " + database, typed);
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
        VBox content =
                new VBox(TargetLine.of(request.connection()), scroller, override, ticket, new VBox(6, prompt, typed));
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
                        .isNotEqualTo(database)
                        .or(override.visibleProperty()
                                .and(override.selectedProperty().not())));

        show(List.of(unchecked("Looking for blockers, standbys and subscribers…")));
        Cancellation closed = new Cancellation();
        setOnHidden(event -> closed.request());
        setOnShown(event -> {
            Platform.runLater(typed::requestFocus);
            fit();
            services.background()
                    .run(
                            () -> request.source()
                                    .preflight(request.connection().target(), closed),
                            this::showPreflight,
                            failure -> show(List.of(unchecked(
                                    "The preflight failed: " + services.errors().describe(failure)))));
        });
    }

    private void showPreflight(Optional<PreflightReport> report) {
        report.ifPresent(briefing::learn);
        show(report.map(Briefing::lines)
                .orElse(List.of(unchecked("Blockers, owners and replication were not checked for this plan."))));
    }

    private void show(List<Briefing.Line> ofPreflight) {
        notes.getChildren()
                .setAll(Stream.concat(briefing.lines().stream(), ofPreflight.stream())
                        .map(ProductionDialog::note)
                        .toList());
        override.setVisible(!briefing.failures().isEmpty());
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

    private static Briefing.Line unchecked(String text) {
        return new Briefing.Line(Briefing.Topic.UNCHECKED, text);
    }

    private static Node note(Briefing.Line line) {
        return switch (line.topic()) {
            case FAILURE -> Labels.note(Feather.X_CIRCLE, Tone.DANGER, line.text());
            case DATA_LOSS -> Labels.note(Feather.TRASH_2, Tone.DANGER, line.text());
            case LONG_LOCK -> Labels.note(Feather.LOCK, Tone.DANGER, line.text());
            case WRITE_LOCK -> Labels.note(Feather.LOCK, Tone.WARNING, line.text());
            case BRIEF_LOCK -> Labels.note(Feather.LOCK, Tone.NEUTRAL, line.text());
            case LOOSE_END -> Labels.note(Feather.ALERT_TRIANGLE, Tone.WARNING, line.text());
            case UNCHECKED -> Labels.note(Feather.HELP_CIRCLE, Tone.NEUTRAL, line.text());
            case CLEAR -> Labels.note(Feather.CHECK_CIRCLE, Tone.SUCCESS, line.text());
        };
    }
}

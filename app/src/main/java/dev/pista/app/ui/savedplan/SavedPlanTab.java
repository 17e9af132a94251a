package dev.pista.app.ui.savedplan;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.apply.ApplyButton;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.ReportText;
import dev.pista.app.ui.controls.StepList;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.services.Command;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.saved.SavedPlan;
import java.util.List;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.control.Tab;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** An opened plan file: where it comes from, whether it still holds, and its steps. */
final class SavedPlanTab extends Tab {
    private final VBox verdict = new VBox();
    private final ObjectProperty<Plan> shown = new SimpleObjectProperty<>();

    SavedPlanTab(SavedPlanViewModel model, Command apply) {
        super(model.source.file());
        SavedPlan saved = model.source.saved();
        ApplyButton applyButton = new ApplyButton(apply::run);
        applyButton.setId("apply-saved-plan");
        applyButton.getStyleClass().add(Styles.SMALL);
        applyButton.environmentProperty().bind(model.environment());
        applyButton.textProperty().bind(model.applyLabel());
        applyButton.disableProperty().bind(model.cannotApply());
        HBox buttons = new HBox(applyButton, Buttons.text("Check again", model::check, Styles.SMALL));
        buttons.getStyleClass().add("form-line");
        String origin = Words.count(saved.plan().steps().size(), "step") + ", made for " + saved.target()
                + " on PostgreSQL " + saved.serverVersion();
        VBox header = new VBox(Labels.wrapped(origin), verdict);
        header.getStyleClass().add("report-header");
        List<String> preSql = saved.preSql().before(saved.plan());
        if (!preSql.isEmpty()) {
            header.getChildren()
                    .addAll(
                            Labels.styled("This runs first:", Styles.TEXT_MUTED),
                            new ReportText(String.join("\n", preSql)));
        }
        header.getChildren().add(buttons);
        StepList steps = new StepList();
        steps.setAccessibleText("Steps of the saved plan");
        shown.addListener((property, before, plan) -> steps.setSteps(plan.steps()));
        shown.bind(model.shown());
        setContent(new BorderPane(steps, header, null, null, null));
        model.verdict.addListener((property, before, now) -> show(now));
        show(model.verdict.get());
    }

    private void show(SavedPlanViewModel.Verdict latest) {
        verdict.getChildren()
                .setAll(
                        switch (latest.fit()) {
                            case UNKNOWN -> Labels.note(Feather.INFO, Tone.NEUTRAL, latest.text());
                            case FITS -> Labels.note(Feather.CHECK_CIRCLE, Tone.SUCCESS, latest.text());
                            case REFUSED -> Labels.note(Feather.SLASH, Tone.DANGER, latest.text());
                        });
    }
}

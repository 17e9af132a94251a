package dev.pista.app.ui.apply;

import dev.pista.app.ui.connections.TargetLine;
import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Lists;
import dev.pista.app.ui.controls.ReportText;
import dev.pista.app.ui.controls.StepCard;
import dev.pista.app.ui.controls.StepList;
import dev.pista.app.ui.controls.Tone;
import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.StepResult;
import java.util.List;
import java.util.Optional;
import javafx.beans.binding.Bindings;
import javafx.collections.ListChangeListener;
import javafx.collections.MapChangeListener;
import javafx.scene.control.Tab;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.VBox;

/** The steps of a run, each with what has become of it. */
final class RunTab extends Tab {
    private final RunViewModel run;
    private final StepList steps = new StepList();
    private final VBox notes = new VBox();

    RunTab(RunViewModel run) {
        super("Apply");
        this.run = run;
        steps.setAccessibleText("Steps of the apply");
        steps.setSteps(run.shownProperty().get().steps());
        run.shownProperty().addListener((property, before, plan) -> steps.setSteps(plan.steps()));
        steps.setDecorator(this::decorate);
        notes.getStyleClass().add("report-notes");
        notes.managedProperty().bind(Bindings.isNotEmpty(notes.getChildren()));
        VBox header = new VBox(TargetLine.of(run.request().connection()), notes);
        header.getStyleClass().add("report-header");
        setContent(new BorderPane(steps, header, null, null, null));

        run.steps().addListener((MapChangeListener<Integer, Optional<StepResult>>) change -> steps.refresh());
        run.statusProperty()
                .map(RunStatus::step)
                .map(ApplyEvent.StepStarted::index)
                .addListener((property, before, index) -> {
                    if (index != null) {
                        Lists.select(steps, index);
                    }
                });
        run.statusProperty().map(RunStatus::phase).addListener((property, before, now) -> steps.refresh());
        run.warnings().addListener((ListChangeListener<String>) change -> showNotes());
        run.outcomeProperty().addListener((property, before, now) -> showNotes());
    }

    private void showNotes() {
        String text = String.join("\n", run.notes());
        notes.getChildren().setAll(text.isEmpty() ? List.of() : List.of(new ReportText(text)));
    }

    private void decorate(int index, StepCard card) {
        Optional<StepResult> result = run.steps().get(index);
        RunStatus status = run.statusProperty().get();
        boolean current = run.outcomeProperty().get() == null
                && status.step() != null
                && status.step().index() == index;
        if (current && status.phase() == RunStatus.Phase.WAITING_FOR_LOCK) {
            card.addTrailing(new Badge("waiting", Tone.WARNING));
        } else if (result != null) {
            result.ifPresentOrElse(
                    settled -> Outcomes.decorate(card, settled),
                    () -> card.addTrailing(new Badge(current ? "running" : "not committed yet", Tone.ACCENT)));
        }
    }
}

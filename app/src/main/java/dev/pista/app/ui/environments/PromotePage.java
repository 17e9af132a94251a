package dev.pista.app.ui.environments;

import static dev.pista.app.ui.connections.Environment.PRODUCTION;

import atlantafx.base.controls.Spacer;
import dev.pista.app.ui.apply.ApplyButton;
import dev.pista.app.ui.connections.EnvironmentBadge;
import dev.pista.app.ui.controls.Banner;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.FormGrid;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.environments.PromoteViewModel.Phase;
import dev.pista.app.ui.environments.PromoteViewModel.Reviewed;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.print.DiagnosticText;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Secrets;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.SplitPane;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** A promotion: its choices above, its targets on the left, and the steps of the selected ones on the right. */
final class PromotePage extends BorderPane {
    private final PromoteViewModel model;
    private final RolloutList targets;
    private final RolloutSteps steps;
    private final SplitPane split;
    private final ApplyButton start;
    private final Button again;
    private final FlowPane choices = new FlowPane(16, 6);
    private final VBox banners = new VBox();

    PromotePage(PromoteViewModel model, String title, boolean production, Runnable back) {
        this.model = model;
        targets = new RolloutList(model);
        steps = new RolloutSteps(model);
        split = new SplitPane(targets, steps);
        split.setDividerPositions(0.34);
        start = new ApplyButton(model::start);
        start.environmentProperty().set(production ? PRODUCTION : null);
        again = Buttons.text("Plan again", model::plan);
        HBox bar = new HBox(
                Buttons.icon(Feather.ARROW_LEFT, "Back to the environments", back),
                Labels.styled(title, "environment-name"));
        if (production) {
            bar.getChildren().add(new EnvironmentBadge(PRODUCTION));
        }
        bar.getChildren().addAll(new Spacer(), again, start);
        bar.getStyleClass().add("environments-bar");
        choices.getStyleClass().add("promote-choices");
        setTop(new VBox(bar, choices, banners));

        model.reviewed.addListener(
                (property, before, now) -> targets.setGroups(now.plan().groups()));
        model.phase.addListener((property, before, now) -> update());
        model.skipAfter.addListener((property, before, now) -> start.setDisable(!model.mayStart()));
        model.ticks.addListener((property, before, now) -> showProgress());
        targets.getSelectionModel().selectedItemProperty().addListener((property, before, now) -> showSteps());
        update();
    }

    private void update() {
        Reviewed reviewed = model.reviewed.get();
        Phase phase = model.phase.get();
        long count = reviewed == null || phase == Phase.PLANNING
                ? 0
                : reviewed.plan().targetsWithSteps();
        start.setText(count == 0 ? "Roll out" : "Roll out to " + Words.count(count, "target"));
        start.setDisable(!model.mayStart());
        again.setDisable(model.isRunning());
        choices.setDisable(model.isRunning() || phase == Phase.ENDED);
        banners.getChildren().clear();
        if (phase == Phase.FAILED) {
            setCenter(Placeholder.failed("Nothing can be rolled out", model.failure.get()));
        } else if (phase == Phase.PLANNING || reviewed == null) {
            setCenter(Placeholder.loading("Planning for every target of " + model.environment));
        } else {
            setCenter(split);
            showProgress();
        }
        showChoices(reviewed);
        if (phase == Phase.READY && reviewed != null) {
            showBanners(reviewed);
        }
    }

    private void showChoices(@Nullable Reviewed reviewed) {
        choices.getChildren().setAll(FormGrid.check("Online", model.online));
        if (model.online.get()) {
            choices.getChildren().add(FormGrid.check("Allow steps that block", model.allowBlocking));
        }
        choices.getChildren().add(FormGrid.check("Keep going after a failure", model.keepGoing));
        Set<DropKind> kinds = new TreeSet<>(model.allowedDrops);
        if (reviewed != null) {
            reviewed.plan().groups().forEach(group -> group.plan().skipped().forEach(drop -> kinds.add(drop.kind())));
        }
        for (DropKind kind : kinds) {
            CheckBox box = new CheckBox(
                    kind == DropKind.PRECISION
                            ? "Allow rounding"
                            : "Allow " + kind.label().replace('_', ' ') + " drops");
            box.setSelected(model.allowedDrops.contains(kind));
            box.setOnAction(event -> {
                if (!model.allowedDrops.remove(kind)) {
                    model.allowedDrops.add(kind);
                }
            });
            choices.getChildren().add(box);
        }
    }

    private void showBanners(Reviewed reviewed) {
        if (!reviewed.notCurrent().isEmpty()) {
            CheckBox skip = FormGrid.check("Roll out anyway", model.skipAfter);
            skip.setMinWidth(USE_PREF_SIZE);
            banners.getChildren()
                    .add(new Banner(
                            Feather.PAUSE_CIRCLE,
                            Tone.WARNING,
                            Labels.firstLines(reviewed.notCurrent().lines().toList(), 3),
                            skip));
        }
        reviewed.plan()
                .obstacle()
                .ifPresent(obstacle -> banners.getChildren()
                        .add(new Banner(
                                Feather.ALERT_OCTAGON,
                                Tone.DANGER,
                                Labels.firstLines(
                                        Secrets.hideInMessage(String.valueOf(obstacle.getMessage()))
                                                .lines()
                                                .toList(),
                                        4))));
        List<String> notes = Stream.concat(
                        reviewed.plan().notes().stream(),
                        reviewed.plan().warnings().stream().map(DiagnosticText::oneLine))
                .toList();
        if (!notes.isEmpty()) {
            banners.getChildren().add(new Banner(Feather.INFO, Tone.NEUTRAL, Labels.firstLines(notes, 2)));
        }
    }

    private void showProgress() {
        targets.update();
        showSteps();
    }

    private void showSteps() {
        Reviewed reviewed = model.reviewed.get();
        RolloutList.Row row = targets.getSelectionModel().getSelectedItem();
        steps.setVisible(reviewed != null && row != null);
        if (reviewed != null && row != null) {
            steps.show(reviewed, row);
        }
    }
}

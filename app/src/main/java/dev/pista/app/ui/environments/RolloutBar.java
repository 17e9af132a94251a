package dev.pista.app.ui.environments;

import static java.util.Objects.requireNonNull;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.apply.Outcomes;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.environments.PromoteViewModel.Phase;
import dev.pista.app.ui.environments.PromoteViewModel.Progress;
import dev.pista.app.ui.sessions.SessionList;
import dev.pista.app.ui.sessions.SessionsViewModel;
import dev.pista.app.ui.shell.Shell;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.fleet.FleetTarget;
import dev.pista.engine.workflow.fleet.RolloutOutcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** A rollout's progress, and then its outcome, across the bottom of every view. */
final class RolloutBar extends VBox {
    private final Shell shell;
    private final PromoteViewModel model;
    private final FontIcon icon = new FontIcon();
    private final Label headline = Labels.styled("", "run-headline");
    private final Label detail = Labels.styled("", "run-detail");
    private final ProgressBar progress = new ProgressBar(0);
    private final Button cancel;
    private final Button dismiss = Buttons.icon(Feather.X, "Dismiss", () -> setVisible(false));
    private final HBox line;
    /** For each target that has waited, the sessions in its way, which can be ended from here. */
    private final Map<FleetTarget, SessionList> sessions = new HashMap<>();

    RolloutBar(Shell shell, PromoteViewModel model, Runnable showTargets) {
        this.shell = shell;
        this.model = model;
        progress.getStyleClass().add(Styles.SMALL);
        progress.setAccessibleText("Progress");
        headline.setMinWidth(USE_PREF_SIZE);
        cancel = Buttons.text("Cancel rollout", model::cancel, Styles.SMALL, Styles.DANGER, Styles.BUTTON_OUTLINED);
        line = new HBox(
                icon,
                headline,
                detail,
                new Spacer(),
                progress,
                Buttons.text("Targets", showTargets, Styles.SMALL),
                cancel,
                dismiss);
        line.getStyleClass().add("run-line");
        getStyleClass().addAll("run-bar", "toned");
        Stream.of(this, progress, cancel, dismiss)
                .forEach(node -> node.managedProperty().bind(node.visibleProperty()));
        model.phase.addListener((property, before, now) -> {
            setVisible(model.isRunning() || now == Phase.ENDED);
            update();
        });
        model.ticks.addListener((property, before, now) -> update());
        setVisible(false);
    }

    private void update() {
        RolloutOutcome outcome = model.outcome.get();
        progress.setVisible(outcome == null);
        cancel.setVisible(outcome == null);
        cancel.setDisable(model.phase.get() == Phase.CANCELLING);
        dismiss.setVisible(outcome != null);
        List<Node> rows = new ArrayList<>(List.of(line));
        if (outcome != null) {
            ApplyOutcome.Status status = outcome.succeeded()
                    ? ApplyOutcome.Status.APPLIED
                    : outcome.cancelled() ? ApplyOutcome.Status.CANCELLED : ApplyOutcome.Status.FAILED;
            show(
                    Outcomes.tone(status),
                    Outcomes.icon(status),
                    outcome.succeeded()
                            ? "Rolled out to " + model.environment + " in " + Outcomes.time(outcome.took())
                            : "The rollout to " + model.environment
                                    + (outcome.cancelled() ? " was cancelled" : " has stopped"),
                    outcome.summary() + (outcome.succeeded() ? "" : " · plan again to do what is left"));
            outcome.warnings().forEach(warning -> rows.add(Labels.wrapped(warning, "run-note")));
        } else if (model.isRunning()) {
            showRunning().ifPresent(rows::add);
        }
        if (!rows.equals(getChildren())) {
            getChildren().setAll(rows);
        }
    }

    /** Gives the sessions in the way of the first target that waits. */
    private Optional<Node> showRunning() {
        long all = requireNonNull(model.reviewed.get()).plan().targetsWithSteps();
        long done = model.progress().values().stream()
                .filter(each -> each.outcome() != null)
                .count();
        Optional<Map.Entry<FleetTarget, Progress>> waiting = model.progress().entrySet().stream()
                .filter(each -> each.getValue().outcome() == null
                        && !each.getValue().status().inTheWay().isEmpty())
                .findFirst();
        progress.setProgress((double) done / all);
        if (model.phase.get() == Phase.CANCELLING) {
            show(Tone.WARNING, Feather.SLASH, "Cancelling", "waiting for the servers to confirm");
            return Optional.empty();
        }
        show(
                waiting.isPresent() ? Tone.WARNING : Tone.ACCENT,
                waiting.isPresent() ? Feather.LOCK : Feather.PLAY_CIRCLE,
                "Rolling out to " + model.environment,
                Words.number(done) + " of " + Words.number(all) + " done"
                        + waiting.map(first -> " · " + first.getKey().label() + " is waiting")
                                .orElse(""));
        return waiting.map(first -> {
            SessionList list = sessions.computeIfAbsent(
                    first.getKey(),
                    target -> new SessionList(new SessionsViewModel(
                            shell.services(), requireNonNull(target.connection()), shell::announce)));
            list.show(first.getValue().status().inTheWay());
            return list;
        });
    }

    private void show(Tone tone, Feather mark, String title, String facts) {
        tone.on(this);
        icon.setIconCode(mark);
        headline.setText(title);
        detail.setText(facts);
    }
}

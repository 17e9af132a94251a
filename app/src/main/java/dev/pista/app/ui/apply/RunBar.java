package dev.pista.app.ui.apply;

import static java.util.Objects.requireNonNull;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.connections.EnvironmentBadge;
import dev.pista.app.ui.connections.TargetLine;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.sessions.SessionList;
import dev.pista.app.ui.sessions.SessionsViewModel;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Position;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.Timeline;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.control.ProgressIndicator;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import javafx.util.Duration;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** A run's live status, and then its outcome, across the bottom of the window. */
final class RunBar extends VBox {
    private static final int MOST_NOTES = 3;
    private static final int MOST_NOTE_CHARS = 400;

    private final RunViewModel run;
    private final FontIcon icon = new FontIcon();
    private final Label headline = Labels.styled("", "run-headline");
    private final Label detail = Labels.styled("", "run-detail");
    /** The detail of a wait for a table, which is too long to stand beside its headline. */
    private final Label secondLine = Labels.styled("", "run-detail", "run-facts");

    private final Label elapsed = Labels.styled("", "run-detail");
    private final ProgressBar progress = new ProgressBar();
    private final SessionList sessions;
    private final RewriteLine rewrite;
    private final Button cancel;
    private final Button review;
    private final Consumer<Position> showInFile;
    private final Button dismiss = Buttons.icon(Feather.X, "Dismiss", () -> setVisible(false));
    private final HBox line;
    /** Keeps the countdown going between events. */
    private final Timeline clock = new Timeline(new KeyFrame(Duration.millis(250), tick -> update()));

    RunBar(
            RunViewModel run,
            SessionsViewModel control,
            Command cancelCommand,
            Command report,
            Button review,
            Consumer<Position> showInFile) {
        this.showInFile = showInFile;
        this.run = run;
        this.review = review;
        elapsed.setMinWidth(USE_PREF_SIZE);
        sessions = new SessionList(control);
        cancel = Buttons.text("Cancel apply", cancelCommand::run, Styles.SMALL, Styles.DANGER, Styles.BUTTON_OUTLINED);
        cancel.setId("cancel-apply");
        cancel.setTooltip(Labels.tooltip(Buttons.hint(cancelCommand)));
        progress.getStyleClass().add(Styles.SMALL);
        progress.setAccessibleText("Progress");
        ActiveConnection connection = run.request().connection();
        Label name = TargetLine.name(connection.saved().name(), "run-detail");
        line = new HBox(
                icon,
                headline,
                detail,
                new Spacer(),
                elapsed,
                progress,
                new EnvironmentBadge(connection.environment()),
                name,
                Buttons.text("Steps", report::run, Styles.SMALL),
                cancel);
        line.getStyleClass().add("run-line");
        getStyleClass().addAll("run-bar", "toned");
        secondLine.managedProperty().bind(secondLine.textProperty().isNotEmpty());
        rewrite = new RewriteLine(run);
        getChildren().addAll(line, rewrite, secondLine, sessions);
        managedProperty().bind(visibleProperty());

        run.statusProperty().addListener((property, before, now) -> update());
        run.stateProperty().addListener((property, before, now) -> update());
        clock.setCycleCount(Animation.INDEFINITE);
        clock.play();
        update();
    }

    private void update() {
        boolean hasOwnClock = run.statusProperty().get().phase() == RunStatus.Phase.WAITING_FOR_APPLY;
        elapsed.setText(hasOwnClock ? "" : Words.clock(run.elapsed()));
        ApplyOutcome outcome = run.outcomeProperty().get();
        if (outcome != null) {
            showOutcome(outcome);
        } else if (run.stateProperty().get() == RunViewModel.State.CANCELLING) {
            show(Tone.WARNING, Feather.SLASH, "Cancelling", "waiting for the server to confirm");
            secondLine.setText("");
            progress.setProgress(ProgressIndicator.INDETERMINATE_PROGRESS);
            cancel.setDisable(true);
            rewrite.setDisable(true);
        } else {
            showStatus(run.statusProperty().get());
        }
    }

    private void showStatus(RunStatus status) {
        Feather mark = switch (status.phase()) {
            case WORKING -> Feather.PLAY_CIRCLE;
            case WAITING_FOR_APPLY -> Feather.USERS;
            case WAITING_FOR_LOCK -> Feather.LOCK;
            case PAUSED, HELD -> Feather.PAUSE_CIRCLE;
        };
        String facts = status.detail(Instant.now());
        boolean below = status.phase() == RunStatus.Phase.WAITING_FOR_LOCK;
        show(
                status.phase() == RunStatus.Phase.WORKING ? Tone.ACCENT : Tone.WARNING,
                mark,
                status.headline(),
                below ? "" : facts);
        secondLine.setText(below ? facts : "");

        progress.setProgress(status.progress());
        sessions.show(status.inTheWay());
        rewrite.show(status);
    }

    private void showOutcome(ApplyOutcome outcome) {
        clock.stop();
        show(
                Outcomes.tone(outcome.status()),
                Outcomes.icon(outcome.status()),
                Outcomes.headline(outcome),
                Outcomes.detail(outcome));
        progress.setProgress(0);
        line.getChildren().removeAll(elapsed, progress, cancel, review, dismiss);
        line.getChildren().removeIf(node -> "failed-step".equals(node.getId()));
        outcome.stepError()
                .map(error ->
                        requireNonNull(outcome.plan()).steps().get(error.step()).position())
                .ifPresent(place -> {
                    Button show = Buttons.text(Labels.shortPlace(place), () -> showInFile.accept(place), Styles.SMALL);
                    show.setId("failed-step");
                    show.setGraphic(new FontIcon(Feather.FILE_TEXT));
                    line.getChildren().add(show);
                });
        line.getChildren().addAll(review, dismiss);
        List<String> notes = run.notes();
        getChildren().setAll(line);
        notes.stream()
                .limit(MOST_NOTES)
                .map(RunBar::shortened)
                .forEach(note -> getChildren().add(Labels.wrapped(note, "run-note")));
        if (notes.size() > MOST_NOTES) {
            getChildren().add(Labels.wrapped("and " + (notes.size() - MOST_NOTES) + " more, under Steps", "run-note"));
        }
    }

    /** A step's error starts with the server's words, and ends with where the step is from. */
    private static String shortened(String note) {
        int tail = MOST_NOTE_CHARS / 2;
        return note.length() <= MOST_NOTE_CHARS
                ? note
                : (note.substring(0, MOST_NOTE_CHARS - tail) + " … " + note.substring(note.length() - tail))
                        .replaceAll("\\s+", " ");
    }

    private void show(Tone tone, Feather mark, String title, String facts) {
        tone.on(this);
        icon.setIconCode(mark);
        headline.setText(title);
        detail.setText(facts);
    }
}

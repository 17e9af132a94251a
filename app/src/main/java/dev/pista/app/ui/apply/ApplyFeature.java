package dev.pista.app.ui.apply;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.connections.ConnectionsViewModel;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.jobs.PlanChecks;
import dev.pista.app.ui.plan.PlanFeed;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.services.Commands;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.workflow.project.Config;
import java.util.Objects;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.binding.BooleanExpression;
import javafx.beans.binding.StringBinding;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** Puts Apply into the window: its button and commands, and the bar and tab of each run. */
public final class ApplyFeature {
    private final Shell shell;
    private final ApplyViewModel model;
    private final ProjectApplyViewModel project;
    private final Command cancel;
    private final Command report;
    private final RunDisplay display;

    private ApplyFeature(Shell shell, ConnectionsViewModel connections, PlanChecks checks) {
        this.shell = shell;
        Workspace workspace = shell.workspace();
        model = new ApplyViewModel(shell.services(), workspace, checks, this::confirmProduction);
        display = new RunDisplay(shell, model);
        BooleanBinding inSight = shell.viewProperty()
                .isEqualTo(Shell.View.EDIT)
                .and(workspace.otherPlanInSightProperty().not())
                .or(shell.viewProperty()
                        .isEqualTo(Shell.View.REVIEW)
                        .and(Bindings.createBooleanBinding(
                                () -> Objects.equals(
                                        workspace.shownPlanProperty().getValue(),
                                        workspace.reviewedPlanProperty().get()),
                                workspace.shownPlanProperty(),
                                workspace.reviewedPlanProperty())))
                .and(display.oldStepsInSight().not());
        project = new ProjectApplyViewModel(workspace, connections, model, inSight);
        cancel = new Command(Command.Menu.DATABASE, "Cancel Apply", "Shortcut+Period", model::cancel)
                .disabledWhen(model.busyProperty().not());
        report = new Command(Command.Menu.DATABASE, "Steps of the Last Apply", "Alt+Shortcut+A", display::showSteps)
                .disabledWhen(model.latestProperty().isNull());
    }

    public static ApplyViewModel install(
            Shell shell, ConnectionsViewModel connections, PlanChecks checks, PlanFeed feed) {
        ApplyFeature feature = new ApplyFeature(shell, connections, checks);
        feature.addToShell(connections);
        shell.addStatusPane(new UnfinishedBar(
                new UnfinishedViewModel(
                        feed,
                        connections,
                        feature.model,
                        feature.project,
                        shell.services().dialogs()),
                advice -> {
                    if (!advice.isEmpty()) {
                        shell.show(Shell.View.EDIT);
                        feature.display.showPlan();
                        shell.announce(advice);
                    }
                }));
        return feature.model;
    }

    private void addToShell(ConnectionsViewModel connections) {
        shell.addStylesheet(ApplyFeature.class, "apply.css");
        Commands commands = shell.services().commands();
        Command apply = commands.add(new Command(Command.Menu.DATABASE, "Apply", "Shortcut+Enter", project::apply)
                .disabledWhen(project.whyNot.isNotEmpty())
                .startingGroup());
        Command options = commands.add(
                new Command(Command.Menu.DATABASE, "Apply Options…", "Shift+Shortcut+A", this::editOptions));
        commands.add(cancel);
        commands.add(report);
        shell.addToolbarButton(applyButton(apply, connections));
        shell.addToolbarButton(Buttons.icon(Feather.SLIDERS, options));
        shell.addStatusPane(noticeBar(Feather.SLASH, Tone.WARNING, "Cannot apply", project.refusal));
        shell.addStatusPane(noticeBar(Feather.X_CIRCLE, Tone.DANGER, "Known failure", project.knownFailure));
        shell.addStatusPane(display.bar());
        model.latestProperty().addListener((property, before, run) -> display.show(run, cancel, report));
        shell.addCloseGuard(this::mayClose);
        shell.onClosed(model::cancel);
    }

    /** A disabled button shows no tooltip, so the pane around it says why. */
    private Node applyButton(Command apply, ConnectionsViewModel connections) {
        ApplyButton button = new ApplyButton(apply::run);
        button.setId("apply");
        button.textProperty().bind(project.label);
        button.disableProperty().bind(apply.disabledProperty());
        button.accessibleHelpProperty().bind(project.whyNot);
        button.environmentProperty().bind(connections.activeProperty().map(ActiveConnection::environment));
        Tooltip tooltip = Labels.tooltip("");
        tooltip.textProperty().bind(project.whyNot.map(why -> why.isEmpty() ? Buttons.hint(apply) : why));
        StackPane pane = new StackPane(button);
        Tooltip.install(pane, tooltip);
        return pane;
    }

    /** It stays while the plan is being remade, so that it does not blink with each keystroke. */
    private Node noticeBar(Ikon icon, Tone tone, String headline, StringBinding notice) {
        Label reason = Labels.wrapped("");
        Label head = Labels.styled(headline, "run-headline");
        head.setMinWidth(Region.USE_PREF_SIZE);
        HBox line = new HBox(new FontIcon(icon), head, reason);
        line.getStyleClass().add("run-line");
        VBox bar = tone.on(new VBox(line));
        bar.getStyleClass().addAll("run-bar", "toned");
        // It speaks of the project's plan, so it must not stand under another.
        ObservableValue<Boolean> underOther = shell.workspace()
                .shownPlanProperty()
                .map(shown ->
                        !shown.equals(shell.workspace().reviewedPlanProperty().get()))
                .orElse(false);
        bar.visibleProperty()
                .bind(reason.textProperty()
                        .isNotEmpty()
                        .and(BooleanExpression.booleanExpression(underOther).not()));
        Workspace workspace = shell.workspace();
        Runnable update = () -> {
            if (workspace.reviewedPlanProperty().get() != null) {
                reason.setText(notice.get());
            }
        };
        notice.addListener((property, before, now) -> update.run());
        workspace.reviewedPlanProperty().addListener((property, before, now) -> update.run());
        workspace.targetProperty().addListener((property, before, now) -> reason.setText(""));
        workspace.projectProperty().addListener((property, before, now) -> reason.setText(notice.get()));
        return bar;
    }

    private void editOptions() {
        OpenProject open = shell.workspace().projectProperty().get();
        ApplyOptionsViewModel edited =
                new ApplyOptionsViewModel(model.settingsProperty().get(), open == null ? Config.EMPTY : open.config());
        ButtonType pressed = shell.prepare(new ApplyOptionsDialog(edited, open != null))
                .showAndWait()
                .orElse(ButtonType.CANCEL);
        if (!pressed.equals(ButtonType.CANCEL)) {
            edited.result().ifPresent(model.settingsProperty()::set);
        }
        if (pressed.equals(ApplyOptionsDialog.SAVE)) {
            model.saveSettings();
        }
    }

    private boolean confirmProduction(Briefing briefing) {
        return shell.prepare(new ProductionDialog(briefing, shell.services(), model.noteProperty()))
                .isConfirmed();
    }

    /** The window stays until the server has confirmed the cancel and the run is on record. */
    private boolean mayClose() {
        RunViewModel run = model.latestProperty().get();
        if (run == null || run.outcomeProperty().get() != null) {
            return true;
        }
        String text =
                "Closing cancels it on " + run.request().connection().saved().name()
                        + ". Steps that have committed stay, and History records how far it got.";
        if (!shell.services().dialogs().confirm("An apply is running", text, "Stop it and close")) {
            return false;
        }
        run.outcomeProperty().addListener((property, before, outcome) -> Platform.runLater(shell::requestClose));
        run.cancel();
        return run.outcomeProperty().get() != null;
    }
}

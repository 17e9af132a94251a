package dev.pista.app.ui.apply;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.connections.ConnectionsViewModel;
import dev.pista.app.ui.connections.Environment;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.services.Commands;
import dev.pista.app.ui.sessions.SessionsViewModel;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.Review;
import dev.pista.engine.apply.StepResult;
import dev.pista.engine.project.Config;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** Puts Apply into the window: its button and commands, and the bar and tab of each run. */
public final class ApplyFeature {
    private static final PseudoClass PRODUCTION = PseudoClass.getPseudoClass("production");

    private final Shell shell;
    private final ApplyViewModel model;
    private final ProjectApplyViewModel project;
    private final Command cancel;
    private final Command report;
    private final VBox bars = new VBox();
    /** Whether the tab in front shows the steps of an ended run, and the plan has become another since. */
    private final BooleanProperty oldStepsInSight = new SimpleBooleanProperty();

    private @Nullable RunTab tab;

    private ApplyFeature(Shell shell, ConnectionsViewModel connections) {
        this.shell = shell;
        Workspace workspace = shell.workspace();
        model = new ApplyViewModel(shell.services(), workspace, request -> confirmProduction(shell, request));
        BooleanBinding inSight = shell.viewProperty()
                .isEqualTo(Shell.View.EDIT)
                .and(workspace.otherPlanInSightProperty().not())
                .and(oldStepsInSight.not());
        project = new ProjectApplyViewModel(workspace, connections, model, inSight);
        cancel = new Command(Command.Menu.DATABASE, "Cancel Apply", "Shortcut+Period", model::cancel)
                .disabledWhen(model.busyProperty().not());
        report = new Command(Command.Menu.DATABASE, "Steps of the Last Apply", "Alt+Shortcut+A", this::showReport)
                .disabledWhen(model.latestProperty().isNull());
    }

    public static ApplyViewModel install(Shell shell, ConnectionsViewModel connections) {
        ApplyFeature feature = new ApplyFeature(shell, connections);
        feature.addToShell(connections);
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
        shell.addStatusPane(refusalBar());
        shell.addStatusPane(bars);
        model.latestProperty().addListener((property, before, run) -> show(run));
        shell.addCloseGuard(this::mayClose);
        shell.onClosed(model::cancel);
    }

    /** A disabled button shows no tooltip, so the pane around it says why. */
    private Node applyButton(Command apply, ConnectionsViewModel connections) {
        Button button = Buttons.text("", apply::run, Styles.ACCENT, "apply-button");
        button.setId("apply");
        Buttons.ignoreSecondClick(button);
        button.setGraphic(new FontIcon(Feather.PLAY));
        button.textProperty().bind(project.label);
        button.disableProperty().bind(apply.disabledProperty());
        button.accessibleHelpProperty().bind(project.whyNot);
        connections
                .activeProperty()
                .addListener((property, before, active) -> button.pseudoClassStateChanged(
                        PRODUCTION, active != null && active.environment() == Environment.PRODUCTION));
        Tooltip tooltip = Labels.tooltip("");
        tooltip.textProperty().bind(project.whyNot.map(why -> why.isEmpty() ? Buttons.hint(apply) : why));
        StackPane pane = new StackPane(button);
        Tooltip.install(pane, tooltip);
        return pane;
    }

    /** It stays while the plan is being remade, so that it does not blink with each keystroke. */
    private Node refusalBar() {
        Label reason = Labels.wrapped("");
        HBox line = new HBox(new FontIcon(Feather.SLASH), Labels.styled("Cannot apply", "run-headline"), reason);
        line.getStyleClass().add("run-line");
        VBox bar = Tone.WARNING.on(new VBox(line));
        bar.getStyleClass().addAll("run-bar", "toned");
        bar.visibleProperty().bind(reason.textProperty().isNotEmpty());
        Workspace workspace = shell.workspace();
        Runnable update = () -> {
            if (workspace.reviewedPlanProperty().get() != null) {
                reason.setText(project.refusal.get());
            }
        };
        project.refusal.addListener((property, before, now) -> update.run());
        workspace.reviewedPlanProperty().addListener((property, before, now) -> update.run());
        workspace.targetProperty().addListener((property, before, now) -> reason.setText(""));
        workspace.projectProperty().addListener((property, before, now) -> reason.setText(project.refusal.get()));
        return bar;
    }

    private void show(RunViewModel run) {
        SessionsViewModel sessions = new SessionsViewModel(
                shell.services(), run.request().connection().target(), shell::announce);
        shell.planTabs().remove(tab);
        RunTab steps = new RunTab(run);
        tab = steps;
        ReadOnlyObjectProperty<@Nullable ReviewedPlan> current =
                shell.workspace().reviewedPlanProperty();
        oldStepsInSight.bind(Bindings.createBooleanBinding(
                () -> steps.isSelected()
                        && run.outcomeProperty().get() != null
                        && isOther(current.get(), run.request()),
                steps.selectedProperty(),
                run.outcomeProperty(),
                current));
        Button review =
                Buttons.text("Review the new plan", () -> showPlanInsteadOf(steps), Styles.SMALL, Styles.ACCENT);
        review.visibleProperty().bind(oldStepsInSight.and(shell.viewProperty().isEqualTo(Shell.View.EDIT)));
        review.managedProperty().bind(review.visibleProperty());
        bars.getChildren().setAll(new RunBar(run, sessions, cancel, report, review));
        if (shell.viewProperty().get() == Shell.View.EDIT) {
            shell.addPlanTab(steps);
        }
        run.outcomeProperty().addListener((property, before, outcome) -> {
            // With no step to look into, the plan is what matters next. One that has changed waits for a click of its
            // own, so that a key held down on Apply cannot run it unseen.
            boolean nothingRan =
                    outcome.count(StepResult.Status.NOT_RUN) == outcome.steps().size();
            if (outcome.succeeded() || (nothingRan && outcome.status() != ApplyOutcome.Status.PLAN_CHANGED)) {
                showPlanInsteadOf(steps);
            }
        });
    }

    private static boolean isOther(@Nullable ReviewedPlan current, ApplyRequest ran) {
        return current != null
                && !current.plan().isEmpty()
                && !(current.target().target().equals(ran.connection().target())
                        && Review.same(current.plan(), ran.reviewed()));
    }

    private static void showPlanInsteadOf(RunTab steps) {
        if (steps.isSelected() && steps.getTabPane() != null) {
            steps.getTabPane().getSelectionModel().selectFirst();
        }
    }

    private void showReport() {
        if (tab != null) {
            shell.show(Shell.View.EDIT);
            shell.addPlanTab(tab);
        }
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

    private static boolean confirmProduction(Shell shell, ApplyRequest request) {
        return shell.prepare(new ProductionDialog(request, shell.services()))
                .showAndWait()
                .filter(ProductionDialog.APPLY::equals)
                .isPresent();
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
        if (!shell.services().dialogs().confirm("An apply is running", text, "Cancel apply and close")) {
            return false;
        }
        run.outcomeProperty().addListener((property, before, outcome) -> Platform.runLater(shell::requestClose));
        run.cancel();
        return run.outcomeProperty().get() != null;
    }
}

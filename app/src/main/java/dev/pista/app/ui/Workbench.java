package dev.pista.app.ui;

import dev.pista.app.ui.apply.ApplyFeature;
import dev.pista.app.ui.apply.ApplyViewModel;
import dev.pista.app.ui.compare.CompareFeature;
import dev.pista.app.ui.compare.TargetComparison;
import dev.pista.app.ui.connections.ConnectionsFeature;
import dev.pista.app.ui.connections.ConnectionsViewModel;
import dev.pista.app.ui.demo.DemoFeature;
import dev.pista.app.ui.diagram.DiagramFeature;
import dev.pista.app.ui.environments.EnvironmentsFeature;
import dev.pista.app.ui.export.ExportFeature;
import dev.pista.app.ui.history.HistoryFeature;
import dev.pista.app.ui.jobs.JobTabs;
import dev.pista.app.ui.jobs.PlanChecks;
import dev.pista.app.ui.plan.PlanTab;
import dev.pista.app.ui.preflight.PreflightFeature;
import dev.pista.app.ui.rehearsal.RehearsalFeature;
import dev.pista.app.ui.review.ReviewFeature;
import dev.pista.app.ui.review.Reviews;
import dev.pista.app.ui.savedplan.SavedPlanFeature;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.services.Commands;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.start.StartView;
import dev.pista.app.ui.start.StartViewModel;
import dev.pista.app.ui.workspace.Workspace;
import java.util.function.Consumer;
import javafx.stage.Stage;

/** One window with all its features. */
public final class Workbench {
    private static final String TITLE = "Pista Workbench";

    private final Shell shell;
    private final ConnectionsViewModel connections;
    private final DemoFeature demo;
    private final PlanChecks checks = new PlanChecks();

    public Workbench(Stage stage, Services services) {
        shell = new Shell(stage, services, new Workspace(services));

        shell.onClosed(shell.workspace()::close);
        EditView edit = installEditView();
        connections = ConnectionsFeature.install(shell);
        installFeatures(connections, edit.planTab());
        demo = DemoFeature.install(shell, connections);
        installLastCommands();
    }

    public Shell shell() {
        return shell;
    }

    public ConnectionsViewModel connections() {
        return connections;
    }

    private EditView installEditView() {
        Workspace workspace = shell.workspace();
        EditView view = new EditView(
                shell, checks, new StartView(shell, new StartViewModel(workspace, shell.services()), this::startDemo));
        shell.addView(Shell.View.EDIT, () -> view);
        WindowLayout.install(shell, view);
        shell.stage()
                .titleProperty()
                .bind(workspace
                        .projectProperty()
                        .map(project -> project.name() + " – " + TITLE)
                        .orElse(TITLE));
        shell.addCloseGuard(() -> {
            boolean settled = workspace.documents().unsaved().isEmpty();
            if (!settled) {
                // Saving takes a while and can fail, so closing starts again once it is done.
                workspace.afterSettlingEdits(shell::requestClose);
            }
            return settled;
        });
        return view;
    }

    private void installLastCommands() {
        Commands commands = shell.services().commands();
        commands.add(new Command(Command.Menu.FILE, "Quit", "Shortcut+Q", shell::requestClose).startingGroup());
        commands.add(new Command(
                Command.Menu.HELP,
                "Keys",
                "Shortcut+F1",
                () -> shell.prepare(new KeysDialog(commands)).show()));
    }

    private void installFeatures(ConnectionsViewModel connections, PlanTab planTab) {
        JobTabs jobs = new JobTabs(shell);
        PreflightFeature.install(shell, checks, jobs);
        RehearsalFeature.install(shell, connections, checks, jobs);
        ApplyViewModel apply =
                ApplyFeature.install(shell, connections, checks, planTab.model().feed());
        Reviews reviews = ReviewFeature.install(shell, planTab, apply, jobs);
        DiagramFeature.install(shell, connections, reviews);
        ExportFeature.install(shell, reviews, checks, planTab.commands().export);
        Consumer<TargetComparison> comparing = CompareFeature.install(shell, connections, apply, reviews, jobs);
        EnvironmentsFeature.install(shell, connections, apply, comparing);
        HistoryFeature.install(shell, connections, apply, reviews);
        SavedPlanFeature.install(shell, connections, apply);
    }

    /** Starts a database of its own, and opens the sample project on it. */
    public void startDemo() {
        demo.start();
    }
}

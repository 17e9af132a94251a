package dev.pista.app.ui.compare;

import dev.pista.app.ui.apply.ApplyViewModel;
import dev.pista.app.ui.connections.ConnectionsViewModel;
import dev.pista.app.ui.jobs.JobTabs;
import dev.pista.app.ui.review.Reviews;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.Workspace;

/** Puts the Compare view and its menu into the window. */
public final class CompareFeature {
    private CompareFeature() {}

    public static void install(
            Shell shell, ConnectionsViewModel connections, ApplyViewModel apply, Reviews reviews, JobTabs jobs) {
        Services services = shell.services();
        Workspace workspace = shell.workspace();
        shell.addStylesheet(CompareFeature.class, "compare.css");
        CompareViewModel compare = new CompareViewModel(
                services, workspace, new SidesViewModel(workspace, connections, services.dialogs()));
        TreeViewModel tree = new TreeViewModel(compare);
        SyncViewModel sync = new SyncViewModel(services, compare, tree, apply, reviews::open);
        workspace.showPlanWhile(shell.viewProperty().isEqualTo(Shell.View.COMPARE), sync.reviewed);
        ExportViewModel export =
                new ExportViewModel(services, workspace, shell.edits(), compare, tree, sync, shell::announce);
        Models models = new Models(compare, tree, sync, new DiagramViewModel(services, compare, tree), export);
        CompareCommands commands = new CompareCommands(shell, models);
        shell.addView(Shell.View.COMPARE, () -> new CompareView(models, commands, jobs));
        shell.viewProperty().addListener((property, before, view) -> {
            if (view == Shell.View.COMPARE) {
                compare.sides.suggest();
                if (compare.outdated.get()) {
                    compare.compare();
                }
            }
        });
        shell.onClosed(compare::stop);
    }
}

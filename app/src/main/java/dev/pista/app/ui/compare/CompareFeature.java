package dev.pista.app.ui.compare;

import dev.pista.app.ui.apply.ApplyViewModel;
import dev.pista.app.ui.connections.ConnectionsViewModel;
import dev.pista.app.ui.diagram.DiagramViewModel;
import dev.pista.app.ui.jobs.JobTabs;
import dev.pista.app.ui.review.Reviews;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.workflow.compare.ComparedObject;
import dev.pista.engine.workflow.compare.Listing;
import dev.pista.engine.workflow.diagram.Diagram;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Puts the Compare view and its menu into the window. */
public final class CompareFeature {
    private CompareFeature() {}

    /** Gives a way to open it on a target of an environment. */
    public static Consumer<TargetComparison> install(
            Shell shell, ConnectionsViewModel connections, ApplyViewModel apply, Reviews reviews, JobTabs jobs) {
        Services services = shell.services();
        Workspace workspace = shell.workspace();
        shell.addStylesheet(CompareFeature.class, "compare.css");
        CompareViewModel compare = new CompareViewModel(
                services, workspace, new SidesViewModel(workspace, connections, services.dialogs()));
        TreeViewModel tree = new TreeViewModel(compare);
        SyncViewModel sync = new SyncViewModel(services, compare, tree, apply, reviews::open);
        workspace.showPlanWhile(shell.viewProperty().isEqualTo(Shell.View.COMPARE), sync.reviewed);
        ComparisonExportViewModel export =
                new ComparisonExportViewModel(services, workspace, shell.edits(), compare, tree, sync, shell::announce);
        Models models = new Models(compare, tree, sync, diagram(shell, compare, tree), export);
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
        return wanted -> {
            compare.sides.pick(wanted);
            shell.show(Shell.View.COMPARE);
            compare.compare();
        };
    }

    /** It marks the differences that are in the tree, follows the tree's selection, and leads to the definitions. */
    private static DiagramViewModel diagram(Shell shell, CompareViewModel compare, TreeViewModel tree) {
        DiagramViewModel diagram = new DiagramViewModel(shell.services(), shell::announce);
        diagram.onlyChanges.set(true);
        BiConsumer<Name, ObjectId> open = (table, part) -> {
            diagram.inSight.set(false);
            tree.focus.set(new Branch.Focus(part.kind() == Kind.TABLE ? part : ObjectId.of(Kind.TABLE, table), part));
        };
        tree.root.addListener((property, before, now) -> {
            Listing listing = compare.listing.get();
            if (listing == null) {
                diagram.clear("");
            } else {
                List<ComparedObject> marked = tree.matching();
                diagram.show(() -> new DiagramViewModel.Subject(Diagram.of(listing, marked), open));
            }
        });
        tree.focus.addListener((property, before, focus) -> {
            if (focus != null && diagram.inSight.get()) {
                diagram.pointAt(focus.object().qualifiedName());
            }
        });
        return diagram;
    }
}

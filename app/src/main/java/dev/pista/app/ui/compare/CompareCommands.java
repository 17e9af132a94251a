package dev.pista.app.ui.compare;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.Signal;
import dev.pista.engine.workflow.diagram.DiagramFormat;
import java.util.concurrent.atomic.AtomicReference;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;

/** The Compare menu. */
final class CompareCommands {
    final Command compare;
    final Command cancel;
    final Command swap;
    final Command next;
    final Command previous;
    final Command identical;
    final Command tickAll;
    final Command switches;
    final Command apply;
    final Command review;
    final Command script;
    final Command copy;
    final Command report;

    /** For the commands that only the view can carry out. */
    final Signal<Command> forView = new Signal<>();

    final Command search;
    final Command pickSource;
    final Command pickTarget;

    private final Shell shell;

    CompareCommands(Shell shell, Models models) {
        this.shell = shell;
        CompareViewModel model = models.compare();
        TreeViewModel tree = models.tree();
        SyncViewModel sync = models.sync();
        BooleanBinding elsewhere = shell.viewProperty().isNotEqualTo(Shell.View.COMPARE);
        BooleanBinding noResult = elsewhere.or(model.listing.isNull());
        BooleanBinding noDeltas = noResult.or(
                Bindings.createBooleanBinding(() -> tree.root.get().deltas().isEmpty(), tree.root));
        compare = add(command("Compare Now", "Shortcut+D", () -> {
            shell.show(Shell.View.COMPARE);
            model.compare();
        }));
        cancel = add(command("Cancel Comparing", "Shift+Shortcut+Period", model::stop)
                .disabledWhen(model.phase.isNotEqualTo(CompareViewModel.Phase.LOADING)));
        pickSource = add(viewCommand("Choose the Source…", "F4").disabledWhen(elsewhere));
        pickTarget = add(viewCommand("Choose the Target…", "Shift+F4").disabledWhen(elsewhere));
        swap = add(command("Swap Source and Target", "Shift+Shortcut+D", model::swap)
                .disabledWhen(elsewhere));
        next = add(command("Next Difference", "F7", () -> tree.step(1))
                .disabledWhen(noDeltas)
                .startingGroup());
        previous = add(
                command("Previous Difference", "Shift+F7", () -> tree.step(-1)).disabledWhen(noDeltas));
        search = add(viewCommand("Search the Differences", "Alt+Shortcut+F").disabledWhen(noResult));
        identical = add(Command.toggle(Command.Menu.COMPARE, "Show Identical Objects", "Shortcut+I", tree.showIdentical)
                .disabledWhen(noResult));
        add(Command.toggle(Command.Menu.COMPARE, "Show the Diagram", "Shortcut+B", models.diagram().inSight)
                .disabledWhen(noResult));
        switches = add(command(
                        "Hide and Pair…",
                        "Shift+Shortcut+H",
                        () -> shell.prepare(new SwitchesDialog(model.switches, model.sides))
                                .show())
                .disabledWhen(elsewhere));
        tickAll = add(command("Tick or Untick All", "Shift+Shortcut+X", () -> tree.toggle(tree.root.get()))
                .disabledWhen(noDeltas)
                .startingGroup());
        apply = add(command("Apply the Sync", "Shift+Shortcut+Enter", sync::apply)
                .disabledWhen(noResult.or(sync.noStatements()).or(sync.refusal.isNotEmpty())));
        review = add(command("Review the Sync", "Shift+Alt+R", sync::review)
                .disabledWhen(noResult.or(sync.noStatements()).or(sync.reviewed.isNull())));
        script = add(command("Save the Sync as a Script…", "Shortcut+J", models.export()::saveScript)
                .disabledWhen(noResult.or(sync.noStatements())));
        copy = add(command("Copy into the Files…", "Shift+Shortcut+C", models.export()::copyIntoFiles)
                .disabledWhen(noDeltas.or(shell.workspace().projectProperty().isNull())));
        report = add(command("Export a Report…", "Shift+Shortcut+J", models.export()::saveReport)
                .disabledWhen(noResult.or(model.relisting))
                .startingGroup());
        add(command(
                        "Export the Diagram…",
                        "Shift+Shortcut+B",
                        () -> models.diagram().save(DiagramFormat.PNG))
                .disabledWhen(noResult.or(models.diagram().inSight.not())
                        .or(models.diagram().isEmpty())));
    }

    /** Has the view carry the command out. */
    void on(Command command, Runnable action) {
        forView.listen(sent -> {
            if (sent.equals(command)) {
                action.run();
            }
        });
    }

    private Command viewCommand(String label, String keys) {
        AtomicReference<Command> self = new AtomicReference<>();
        self.set(command(label, keys, () -> forView.send(requireNonNull(self.get()))));
        return requireNonNull(self.get());
    }

    private static Command command(String label, String keys, Runnable action) {
        return new Command(Command.Menu.COMPARE, label, keys, action);
    }

    private Command add(Command command) {
        return shell.services().commands().add(command);
    }
}

package dev.pista.app.ui.history;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.apply.ApplyViewModel;
import dev.pista.app.ui.connections.ConnectionsViewModel;
import dev.pista.app.ui.review.Reviews;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.shell.Shell;
import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.workflow.revert.Revert;
import java.util.List;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.value.ObservableValue;

/** Puts the History view into the window. */
public final class HistoryFeature {
    private HistoryFeature() {}

    public static void install(Shell shell, ConnectionsViewModel connections, ApplyViewModel apply, Reviews reviews) {
        shell.addStylesheet(HistoryFeature.class, "history.css");
        Reverts reverts = new Reverts(shell.services(), connections, reviews::open);
        HistoryViewModel model =
                new HistoryViewModel(shell.services(), apply.history(), shell::announce, reverts::start);
        BooleanBinding inSight = shell.viewProperty().isEqualTo(Shell.View.HISTORY);
        Command export = new Command(
                        Command.Menu.DATABASE,
                        "Export the Listed History…",
                        "Alt+Shortcut+H",
                        () -> model.export(model.shown))
                .disabledWhen(inSight.not().or(Bindings.isEmpty(model.shown)))
                .startingGroup();
        shell.services().commands().add(export);
        shell.services()
                .commands()
                .add(new Command(
                                Command.Menu.DATABASE,
                                "Revert the Selected Run…",
                                "Alt+Shortcut+Z",
                                () -> model.revert((ApplyRecord) requireNonNull(model.selected.get())))
                        .disabledWhen(Bindings.createBooleanBinding(
                                () -> !(inSight.get()
                                        && model.selected.get() instanceof ApplyRecord run
                                        && Revert.obstacle(run).isEmpty()),
                                inSight,
                                model.selected)));
        NextNote.install(shell, apply.noteProperty());
        shell.addView(Shell.View.HISTORY, () -> new HistoryView(model, export));
        // Another window may have applied while this one had no focus.
        for (ObservableValue<?> cause : List.of(
                shell.viewProperty(), apply.busyProperty(), shell.stage().focusedProperty())) {
            cause.addListener((property, before, now) -> {
                if (shell.viewProperty().get() == Shell.View.HISTORY) {
                    model.reload();
                }
            });
        }
    }
}

package dev.pista.app.ui.history;

import dev.pista.app.ui.apply.ApplyViewModel;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.shell.Shell;
import java.util.List;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.value.ObservableValue;

/** Puts the History view into the window. */
public final class HistoryFeature {
    private HistoryFeature() {}

    public static void install(Shell shell, ApplyViewModel apply) {
        shell.addStylesheet(HistoryFeature.class, "history.css");
        HistoryViewModel model = new HistoryViewModel(shell.services(), apply.history(), shell::announce);
        BooleanBinding inSight = shell.viewProperty().isEqualTo(Shell.View.HISTORY);
        Command export = new Command(
                        Command.Menu.DATABASE,
                        "Export the Listed History…",
                        "Alt+Shortcut+H",
                        () -> model.export(model.shown))
                .disabledWhen(inSight.not().or(Bindings.isEmpty(model.shown)))
                .startingGroup();
        shell.services().commands().add(export);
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

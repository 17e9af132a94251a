package dev.pista.app.ui.savedplan;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.apply.ApplyViewModel;
import dev.pista.app.ui.connections.ConnectionsViewModel;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.services.Commands;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.workflow.saved.PlanFile;
import java.util.concurrent.Callable;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Puts saving, opening and applying plan files into the window. One such file is open at a time. */
public final class SavedPlanFeature {
    private final Shell shell;
    private final Services services;
    private final ConnectionsViewModel connections;
    private final ApplyViewModel apply;
    private final ObjectProperty<@Nullable SavedPlanViewModel> inSight = new SimpleObjectProperty<>();
    private final Command applyCommand;

    private SavedPlanFeature(Shell shell, ConnectionsViewModel connections, ApplyViewModel apply) {
        this.shell = shell;
        this.services = shell.services();
        this.connections = connections;
        this.apply = apply;
        ObservableValue<Boolean> cannotApply = inSight.flatMap(
                model -> model.cannotApply().or(shell.viewProperty().isNotEqualTo(Shell.View.EDIT)));
        applyCommand = new Command(
                        Command.Menu.PLAN,
                        "Apply Saved Plan",
                        "Alt+Shortcut+Enter",
                        () -> requireNonNull(inSight.get())
                                .apply(shell.workspace().reviewedPlanProperty().get()))
                .disabledWhen(cannotApply.orElse(true));
    }

    public static void install(Shell shell, ConnectionsViewModel connections, ApplyViewModel apply) {
        SavedPlanFeature feature = new SavedPlanFeature(shell, connections, apply);
        Commands commands = shell.services().commands();
        commands.add(new Command(Command.Menu.PLAN, "Save Plan…", "Alt+Shortcut+S", feature::save)
                .disabledWhen(shell.workspace()
                        .shownPlanProperty()
                        .map(shown -> false)
                        .orElse(true))
                .startingGroup());
        commands.add(new Command(Command.Menu.PLAN, "Open Saved Plan…", "Alt+Shortcut+O", feature::open));
        commands.add(feature.applyCommand);
    }

    private void save() {
        ReviewedPlan reviewed =
                requireNonNull(shell.workspace().shownPlanProperty().getValue());
        Callable<PreSql> preSql = apply.preSql();
        services.dialogs()
                .chooseSaveFile("Save the plan", "plan.json")
                .ifPresent(file -> services.background()
                        .run(
                                () -> {
                                    SavedPlanSource.save(reviewed, preSql.call(), file);
                                    return file;
                                },
                                saved -> shell.announce("Saved the plan as " + saved),
                                failure -> {
                                    services.errors().report("Could not save the plan", failure);
                                    shell.workspace().refresh();
                                }));
    }

    private void open() {
        services.dialogs()
                .chooseFile("Open a saved plan", "*.json")
                .ifPresent(file -> services.background()
                        .run(
                                () -> new SavedPlanSource(PlanFile.read(file), String.valueOf(file.getFileName())),
                                this::show,
                                failure -> services.errors().report("Could not open the plan", failure)));
    }

    private void show(SavedPlanSource source) {
        SavedPlanViewModel model = new SavedPlanViewModel(source, services, connections, apply);
        SavedPlanTab tab = new SavedPlanTab(model, applyCommand);
        tab.selectedProperty().addListener((property, before, selected) -> {
            inSight.set(selected ? model : null);
            shell.workspace().otherPlanInSightProperty().set(selected);
        });
        shell.planTabs().removeIf(SavedPlanTab.class::isInstance);
        shell.show(Shell.View.EDIT);
        shell.addPlanTab(tab);
    }
}

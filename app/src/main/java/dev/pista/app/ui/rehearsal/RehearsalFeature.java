package dev.pista.app.ui.rehearsal;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.connections.ConnectionsViewModel;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.FormGrid;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.jobs.JobTabs;
import dev.pista.app.ui.jobs.PlanChecks;
import dev.pista.app.ui.jobs.PlanJobTab;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.shell.Shell;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import org.kordamp.ikonli.feather.Feather;

/** Puts Rehearse into the window. */
public final class RehearsalFeature {
    private RehearsalFeature() {}

    public static void install(Shell shell, ConnectionsViewModel connections, PlanChecks checks, JobTabs jobs) {
        RehearsalViewModel model = new RehearsalViewModel(shell.services(), shell.workspace(), connections, checks);
        Runnable openTab = jobs.opener(() -> new PlanJobTab<>(
                "Rehearsal",
                model.job,
                controls(model),
                () -> Placeholder.empty(
                        Feather.REPEAT,
                        "Nothing rehearsed yet",
                        "A rehearsal runs the plan on an empty copy of the schema. The target is only read."),
                rehearsal -> RehearsalCards.of(rehearsal, shell.workspace().showInEditor()::send)));
        Runnable rehearse = () -> {
            openTab.run();
            model.rehearse();
        };
        Command command = new Command(Command.Menu.DATABASE, "Rehearse", "Shift+Shortcut+R", rehearse)
                .disabledWhen(model.job.nothingToWorkOn());
        shell.addToolbarButton(Buttons.of(shell.services().commands().add(command)));
        shell.onClosed(model.job::cancel);
    }

    private static List<Node> controls(RehearsalViewModel model) {
        Button again = Buttons.text("Rehearse again", model::rehearse, Styles.SMALL);
        again.disableProperty().bind(model.job.nothingToWorkOn());
        ComboBox<RehearsalViewModel.Scratch> server = FormGrid.choice(List.of(), RehearsalViewModel.Scratch::label);
        server.setId("scratch-server");
        server.getStyleClass().add(Styles.SMALL);
        server.setItems(model.servers);
        server.valueProperty().bindBidirectional(model.server);
        server.setTooltip(
                Labels.tooltip("The server on which the scratch database is created and then dropped, like --scratch"));
        return List.of(again, new Spacer(), FormGrid.label("Scratch", server), server);
    }
}

package dev.pista.app.ui.preflight;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.FormGrid;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.jobs.JobTabs;
import dev.pista.app.ui.jobs.PlanChecks;
import dev.pista.app.ui.jobs.PlanJobTab;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.sessions.SessionsViewModel;
import dev.pista.app.ui.shell.Shell;
import java.util.List;
import java.util.function.Supplier;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.TextField;
import org.kordamp.ikonli.feather.Feather;

/** Puts Preflight into the window. */
public final class PreflightFeature {
    private final Shell shell;
    private final PreflightViewModel model;
    private final Runnable openTab;

    private PreflightFeature(Shell shell, PlanChecks checks, JobTabs jobs) {
        this.shell = shell;
        model = new PreflightViewModel(shell.services(), shell.workspace(), checks);
        openTab = jobs.opener(() -> new PlanJobTab<>(
                "Preflight",
                model.job,
                controls(),
                () -> Placeholder.empty(
                        Feather.ACTIVITY,
                        "Nothing checked yet",
                        "Preflight changes nothing. It looks for sessions that would block the plan and for steps that would fail."),
                this::cards));
    }

    public static void install(Shell shell, PlanChecks checks, JobTabs jobs) {
        PreflightFeature feature = new PreflightFeature(shell, checks, jobs);
        Command check = feature.command("Preflight", "Shift+Shortcut+P", feature.model::check)
                .startingGroup();
        shell.services().commands().add(check);
        shell.services()
                .commands()
                .add(feature.command("Preflight with Rows", "Alt+Shortcut+P", feature.model::checkRows));
        shell.addToolbarButton(Buttons.of(check));
        shell.onClosed(feature.model.job::cancel);
    }

    private Command command(String label, String keys, Runnable action) {
        Runnable shown = () -> {
            openTab.run();
            action.run();
        };
        return new Command(Command.Menu.DATABASE, label, keys, shown).disabledWhen(model.job.nothingToWorkOn());
    }

    private List<Node> controls() {
        Button again = Buttons.text("Check again", model::check, Styles.SMALL);
        Button rows = Buttons.text("Check rows", model::checkRows, Styles.SMALL);
        List.of(again, rows).forEach(button -> button.disableProperty().bind(model.job.nothingToWorkOn()));
        TextField timeout = FormGrid.text(model.rowTimeout, "30s");
        timeout.setPrefColumnCount(4);
        timeout.setId("row-timeout");
        timeout.getStyleClass().add(Styles.SMALL);
        return List.of(again, rows, new Spacer(), FormGrid.label("Timeout for each search", timeout), timeout);
    }

    private List<Supplier<Node>> cards(PreflightResult findings) {
        return PreflightCards.of(
                findings,
                shell.workspace().showInEditor()::send,
                new SessionsViewModel(shell.services(), findings.target(), outcome -> {
                    shell.announce(outcome);
                    model.check();
                }));
    }
}

package dev.pista.app.ui;

import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.Workspace;
import javafx.beans.binding.Bindings;
import javafx.scene.control.TabPane;
import javafx.stage.Stage;

/** One window with all its features. */
public final class Workbench {
    private final Shell shell;

    public Workbench(Stage stage, Services services) {
        shell = new Shell(stage, services, new Workspace(services));
        stage.setWidth(1440);
        stage.setHeight(900);
        shell.onClosed(shell.workspace()::close);
        installFeatures();
    }

    public Shell shell() {
        return shell;
    }

    private void installFeatures() {
        shell.addView(Shell.View.EDIT, () -> {
            TabPane tabs = new TabPane();
            Bindings.bindContent(tabs.getTabs(), shell.planTabs());
            return tabs;
        });
    }

    /** Starts a database of its own, and opens the sample project on it. */
    public void startDemo() {
        shell.announce("The demo is not built yet");
    }
}

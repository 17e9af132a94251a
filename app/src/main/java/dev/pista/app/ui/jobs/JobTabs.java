package dev.pista.app.ui.jobs;

import dev.pista.app.ui.shell.Shell;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Supplier;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;

/** Opens a job's tab beside the plan that it works on, whichever view shows that plan. */
public final class JobTabs {
    private final Shell shell;
    private final Map<Shell.View, TabPane> hosts = new EnumMap<>(Shell.View.class);

    public JobTabs(Shell shell) {
        this.shell = shell;
    }

    /** Has the tabs open in this pane while the view is in front. Elsewhere they open beside the Plan tab. */
    public void host(Shell.View view, TabPane pane) {
        hosts.put(view, pane);
    }

    /** What opens the job's tab. Each view gets a tab of its own, when it first needs one. */
    public Runnable opener(Supplier<Tab> factory) {
        Map<Shell.View, Tab> tabs = new EnumMap<>(Shell.View.class);
        return () -> {
            TabPane host = hosts.get(shell.viewProperty().get());
            if (host == null) {
                shell.show(Shell.View.EDIT);
            }
            Tab tab = tabs.computeIfAbsent(shell.viewProperty().get(), view -> factory.get());
            if (host == null) {
                shell.addPlanTab(tab);
            } else {
                if (!host.getTabs().contains(tab)) {
                    host.getTabs().add(tab);
                }
                host.getSelectionModel().select(tab);
            }
        };
    }
}

package dev.pista.app.ui.workspace;

import dev.pista.engine.catalog.ServerInfo;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;

/** What the window is working on. For the FX thread. */
public final class Workspace {
    private final ObjectProperty<@Nullable OpenProject> project = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable ActiveTarget> target = new SimpleObjectProperty<>();
    private final ReadOnlyObjectWrapper<@Nullable ServerInfo> server = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyObjectWrapper<@Nullable String> connectionError = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyObjectWrapper<@Nullable ReviewedPlan> reviewedPlan = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyStringWrapper whyNoPlan = new ReadOnlyStringWrapper("No project is open");
    private final List<Runnable> refreshListeners = new ArrayList<>();
    private Runnable targetChooser = () -> {};

    public ReadOnlyObjectProperty<@Nullable OpenProject> projectProperty() {
        return project;
    }

    /** Opens a folder or a file as the project. */
    public void open(Path path) {
        project.set(new OpenProject(path));
    }

    /** Setting it connects the live plan to that database. */
    public ObjectProperty<@Nullable ActiveTarget> targetProperty() {
        return target;
    }

    public void setTargetChooser(Runnable chooser) {
        targetChooser = chooser;
    }

    /** Asks the user for a database. */
    public void chooseTarget() {
        targetChooser.run();
    }

    /** The target's server, once its catalog has been read. */
    public ReadOnlyObjectProperty<@Nullable ServerInfo> serverProperty() {
        return server.getReadOnlyProperty();
    }

    /** Why the target cannot be read, if it cannot. */
    public ReadOnlyObjectProperty<@Nullable String> connectionErrorProperty() {
        return connectionError.getReadOnlyProperty();
    }

    public void setConnectionState(@Nullable ServerInfo connected, @Nullable String error) {
        server.set(connected);
        connectionError.set(error);
    }

    /** The plan that may be applied: null while it is older than the text or the target, or the files have errors. */
    public ReadOnlyObjectProperty<@Nullable ReviewedPlan> reviewedPlanProperty() {
        return reviewedPlan.getReadOnlyProperty();
    }

    /** Why there is no plan to apply; empty when there is one. */
    public ReadOnlyStringProperty whyNoPlanProperty() {
        return whyNoPlan.getReadOnlyProperty();
    }

    public void offerPlan(ReviewedPlan plan) {
        whyNoPlan.set("");
        reviewedPlan.set(plan);
    }

    public void withdrawPlan(String reason) {
        whyNoPlan.set(reason);
        reviewedPlan.set(null);
    }

    /** Reads the target's catalog again, and plans again. */
    public void refresh() {
        refreshListeners.forEach(Runnable::run);
    }

    public void onRefresh(Runnable listener) {
        refreshListeners.add(listener);
    }
}

package dev.pista.app.ui.plan;

import dev.pista.app.ui.workspace.ReviewedPlan;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** A plan that is made again whenever the user's choices or its database change. For the FX thread. */
public abstract sealed class PlanFeed permits LivePlan, SourcePlan {
    final ReadOnlyObjectWrapper<PlanStatus> status = new ReadOnlyObjectWrapper<>(PlanStatus.NO_PROJECT);
    final ReadOnlyObjectWrapper<@Nullable Planned> planned = new ReadOnlyObjectWrapper<>();
    final PlanChoices choices = new PlanChoices(this::planNow);

    /** What went wrong, while the status is UNREADABLE or FAILED. */
    String failure = "";

    /** The last plan that was made. It is up to date only while the status is READY. */
    public final ReadOnlyObjectProperty<@Nullable Planned> plannedProperty() {
        return planned.getReadOnlyProperty();
    }

    public final BooleanProperty onlineProperty() {
        return choices.onlineProperty();
    }

    /** The plan that may be checked and applied; null while there is none that is up to date. */
    public abstract ObservableValue<@Nullable ReviewedPlan> reviewedProperty();

    /** Where the plan comes from, such as the project's name. */
    public abstract String title();

    public abstract String targetName();

    /** Withdraws the plan, reads the catalog, and plans again. */
    public abstract void refresh();

    /** The same in the background, for when the database may have changed. The plan stays in force meanwhile. */
    public abstract void recheck();

    abstract void planNow();
}

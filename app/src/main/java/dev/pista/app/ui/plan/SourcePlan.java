package dev.pista.app.ui.plan;

import dev.pista.app.ui.services.Background;
import dev.pista.app.ui.services.Errors;
import dev.pista.app.ui.workspace.ActiveTarget;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.workflow.PlanSource;
import java.util.concurrent.Callable;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.value.ChangeListener;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** A plan from elsewhere than the project's files, such as a sync or a revert, on a connection of its own. */
public final class SourcePlan extends PlanFeed {
    private final String title;
    private final ActiveTarget target;
    private final PlanSource.Declared source;
    private final Annotator annotator;
    private final Workspace workspace;
    private final Errors errors;
    private final TargetPlanner planner;
    private final ReadOnlyObjectWrapper<@Nullable ReviewedPlan> reviewed = new ReadOnlyObjectWrapper<>();
    private final ChangeListener<Boolean> onTransaction = (property, before, now) -> planNow();
    private int revision;
    private boolean closed;

    public SourcePlan(
            String title,
            ActiveTarget target,
            PlanSource.Declared source,
            Annotator annotator,
            Workspace workspace,
            Errors errors) {
        this.title = title;
        this.target = target;
        this.source = source;
        this.annotator = annotator;
        this.workspace = workspace;
        this.errors = errors;
        planner = new TargetPlanner(target, source.options().scope(), workspace.history());
        workspace.oneTransactionProperty().addListener(onTransaction);
        status.set(PlanStatus.READING);
        if (source.options().has(PlanOptions.Switch.ONLINE)) {
            choices.onlineProperty().set(true);
        } else {
            planNow();
        }
    }

    public void close() {
        closed = true;
        revision++;
        reviewed.set(null);
        workspace.oneTransactionProperty().removeListener(onTransaction);
        planner.close();
    }

    @Override
    public ObservableValue<@Nullable ReviewedPlan> reviewedProperty() {
        return reviewed.getReadOnlyProperty();
    }

    @Override
    public String title() {
        return title;
    }

    @Override
    public String targetName() {
        return target.name();
    }

    @Override
    public void refresh() {
        withdraw(PlanStatus.READING);
        plan(true);
    }

    @Override
    public void recheck() {
        if (status.get() == PlanStatus.READY) {
            plan(true);
        }
    }

    @Override
    void planNow() {
        withdraw(status.get() == PlanStatus.READING ? PlanStatus.READING : PlanStatus.PLANNING);
        plan(false);
    }

    private void withdraw(PlanStatus why) {
        reviewed.set(null);
        status.set(why);
    }

    private void plan(boolean readFirst) {
        if (closed) {
            return;
        }
        int wanted = ++revision;
        Wishes wishes = choices.wishes(source.options(), workspace);
        Callable<Planned> work = () -> {
            if (readFirst) {
                planner.read();
            }
            return planner.plan(source.declarations(), wishes, annotator);
        };
        Background.runOn(
                planner.thread(),
                work,
                made -> {
                    if (wanted == revision) {
                        choices.keepWhatHolds(made);
                        planned.set(made);
                        reviewed.set(made.refusal() == null ? made.reviewed() : null);
                        status.set(PlanStatus.READY);
                    }
                },
                thrown -> {
                    if (wanted == revision) {
                        failure = errors.explain("Could not plan", thrown);
                        withdraw(PlanStatus.FAILED);
                    }
                });
    }
}

package dev.pista.app.ui.apply;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.sessions.SessionsViewModel;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.Review;
import dev.pista.engine.apply.StepResult;
import java.util.Optional;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanExpression;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** Shows the latest run: its bar across the window, and its tab beside the plan's. */
final class RunDisplay {
    private final Shell shell;
    private final VBox bars = new VBox();
    private final BooleanProperty oldStepsInSight = new SimpleBooleanProperty();

    /** The Review view has no tab for a run, so there the plan that follows one waits until the user asks for it. */
    private final BooleanProperty ranFromReview = new SimpleBooleanProperty();

    private @Nullable RunTab tab;

    RunDisplay(Shell shell, ApplyViewModel model) {
        this.shell = shell;
        shell.viewProperty().addListener((property, before, now) -> ranFromReview.set(false));
        // A green bar must not seem to speak for the next database.
        shell.workspace().targetProperty().addListener((property, before, target) -> {
            if (!model.busyProperty().get()) {
                bars.getChildren().clear();
                showPlan();
            }
        });
    }

    Node bar() {
        return bars;
    }

    /** Whether the tab in front shows the steps of an ended run, and the plan has become another since. */
    BooleanExpression oldStepsInSight() {
        return oldStepsInSight;
    }

    void show(RunViewModel run, Command cancel, Command report) {
        shell.planTabs().remove(tab);
        RunTab steps = new RunTab(run);
        tab = steps;
        ranFromReview.set(shell.viewProperty().get() == Shell.View.REVIEW
                && run.request()
                        .source()
                        .equals(Optional.ofNullable(
                                        shell.workspace().reviewedPlanProperty().get())
                                .map(ReviewedPlan::source)
                                .orElse(null)));
        ReadOnlyObjectProperty<@Nullable ReviewedPlan> current =
                shell.workspace().reviewedPlanProperty();
        oldStepsInSight.bind(Bindings.createBooleanBinding(
                () -> (steps.isSelected() || ranFromReview.get())
                        && run.outcomeProperty().get() != null
                        && isOther(current.get(), run.request()),
                steps.selectedProperty(),
                ranFromReview,
                run.outcomeProperty(),
                current));

        Button review = Buttons.text("Review the new plan", this::showPlan, Styles.SMALL, Styles.ACCENT);
        review.visibleProperty()
                .bind(oldStepsInSight.and(shell.viewProperty()
                        .isEqualTo(Shell.View.EDIT)
                        .or(shell.viewProperty().isEqualTo(Shell.View.REVIEW))));
        review.managedProperty().bind(review.visibleProperty());
        SessionsViewModel sessions = new SessionsViewModel(
                shell.services(), run.request().connection().target(), shell::announce);
        bars.getChildren()
                .setAll(new RunBar(
                        run, sessions, cancel, report, review, shell.workspace().showInEditor()::send));

        if (shell.viewProperty().get() == Shell.View.EDIT) {
            shell.addPlanTab(steps);
        }
        run.outcomeProperty().addListener((property, before, outcome) -> {
            // With no step to look into, the plan is what matters next. One that has changed waits for a click of its
            // own, so that a key held down on Apply cannot run it unseen.
            boolean nothingRan =
                    outcome.count(StepResult.Status.NOT_RUN) == outcome.steps().size();
            if (outcome.succeeded() || (nothingRan && outcome.status() != ApplyOutcome.Status.PLAN_CHANGED)) {
                showPlan();
            }
        });
    }

    void showSteps() {
        if (tab != null) {
            shell.show(Shell.View.EDIT);
            shell.addPlanTab(tab);
        }
    }

    void showPlan() {
        ranFromReview.set(false);
        if (tab != null && tab.isSelected() && tab.getTabPane() != null) {
            tab.getTabPane().getSelectionModel().selectFirst();
        }
    }

    private static boolean isOther(@Nullable ReviewedPlan current, ApplyRequest ran) {
        return current != null
                && !current.plan().isEmpty()
                && !(current.target().target().equals(ran.connection().target())
                        && Review.same(current.plan(), ran.reviewed()));
    }
}

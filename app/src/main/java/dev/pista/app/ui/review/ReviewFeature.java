package dev.pista.app.ui.review;

import dev.pista.app.ui.apply.ApplyViewModel;
import dev.pista.app.ui.jobs.JobTabs;
import dev.pista.app.ui.plan.PlanTab;
import dev.pista.app.ui.shell.Shell;

/** Puts the Review view and its menu into the window. */
public final class ReviewFeature {
    private ReviewFeature() {}

    public static Reviews install(Shell shell, PlanTab planTab, ApplyViewModel apply, JobTabs jobs) {
        shell.addStylesheet(ReviewFeature.class, "review.css");
        ReviewViewModel model = new ReviewViewModel(shell.services(), shell.workspace(), planTab.model(), apply);
        Reviews reviews = new Reviews(shell, model, planTab.model());
        ReviewCommands commands = new ReviewCommands(shell, model, reviews);
        shell.addView(
                Shell.View.REVIEW,
                () -> new ReviewView(new ReviewParts(shell, model, reviews, commands, planTab.commands()), jobs));
        shell.workspace().showPlanWhile(shell.viewProperty().isEqualTo(Shell.View.REVIEW), model.reviewed());
        // Whoever comes back to the window may have changed the database from elsewhere.
        shell.stage().focusedProperty().addListener((property, before, focused) -> {
            if (focused) {
                model.recheck();
            }
        });
        shell.workspace().databaseRead().listen(model::recheck);
        planTab.inspect().listen(item -> {
            model.close();
            reviews.showPage(ReviewViewModel.STEPS);
            model.itemWanted.send(item);
        });
        shell.onClosed(model::close);
        return reviews;
    }
}

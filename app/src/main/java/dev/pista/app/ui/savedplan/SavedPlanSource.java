package dev.pista.app.ui.savedplan;

import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.engine.apply.Review;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.PlanSource;
import dev.pista.engine.workflow.saved.PlanFile;
import dev.pista.engine.workflow.saved.SavedPlan;
import dev.pista.engine.workflow.session.PlanningSession;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A plan from a file. It cannot be made again, so it runs only if the database is as it was. */
record SavedPlanSource(SavedPlan saved, String file) {
    /** With the plan under review as its twin, if it is one. */
    PlanSource beside(@Nullable ReviewedPlan reviewed) {
        PlanSource.Declared twin =
                reviewed != null && Review.same(reviewed.plan(), saved.plan()) ? reviewed.source() : null;
        return new PlanSource.Saved(saved, file, PlanSource.OnDrift.REFUSE, twin);
    }

    /** Saves the reviewed plan with the state of its database, unless that has changed the plan since. */
    static void save(ReviewedPlan reviewed, PreSql preSql, Path file) {
        Target target = reviewed.target().target();
        Scope scope = reviewed.options().scope();
        try (PlanningSession session = PlanningSession.open(target, scope, new Cancellation())) {
            Plan plan = session.plan(reviewed.source().declarations().apply(session), reviewed.options());
            if (!Review.same(reviewed.plan(), plan)) {
                throw new PistaException(
                        "the database has changed since the plan was made: review the new one, and save again");
            }
            PlanFile.write(file, SavedPlan.of(plan, preSql, reviewed.options(), target, session));
        }
    }

    /** What is no longer as it was when the plan was saved. */
    List<String> drift(Target target) {
        try (PlanningSession session = PlanningSession.open(target, saved.scope(), new Cancellation())) {
            return saved.drift(session.connection(), file);
        }
    }
}

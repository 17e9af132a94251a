package dev.pista.app.ui.savedplan;

import dev.pista.app.ui.apply.PlanSource;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.engine.apply.Review;
import dev.pista.engine.connect.Cancellation;
import dev.pista.engine.connect.Target;
import dev.pista.engine.model.Scope;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.preflight.PreflightReport;
import dev.pista.engine.report.PreSql;
import dev.pista.engine.saved.PlanFile;
import dev.pista.engine.saved.SavedPlan;
import dev.pista.engine.session.PlanningSession;
import dev.pista.engine.text.PistaException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A plan from a file. It cannot be made again, so it runs only if the database is as it was.
 *
 * @param twin the open project, if that gives the same plan. Only declarations have a preflight and a reverse
 */
record SavedPlanSource(
        SavedPlan saved, String file, @Nullable PlanSource twin) implements PlanSource {
    /** With the plan under review as its twin, if it is one. */
    SavedPlanSource beside(@Nullable ReviewedPlan reviewed) {
        return reviewed != null && Review.same(reviewed.plan(), saved.plan())
                ? new SavedPlanSource(saved, file, PlanSource.of(reviewed))
                : this;
    }

    /** Saves the reviewed plan with the state of its database, unless that has changed the plan since. */
    static void save(ReviewedPlan reviewed, PreSql preSql, Path file) {
        Target target = reviewed.target().target();
        Scope scope = reviewed.options().scope();
        try (PlanningSession session = PlanningSession.open(target, scope, new Cancellation())) {
            Plan plan = session.plan(reviewed.desired().declarations(session), reviewed.options());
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

    @Override
    public Fresh plan(Connection connection, Cancellation cancellation) {
        List<String> drift = saved.drift(connection, file);
        if (!drift.isEmpty()) {
            throw new PistaException(
                    "the database has changed since " + file + " was saved: " + String.join(", ", drift));
        }
        Fresh fresh = twin == null ? null : twin.plan(connection, cancellation);
        return fresh != null && Review.same(fresh.plan(), saved.plan())
                ? new Fresh(saved.plan(), fresh.reverse(), fresh.notOwned())
                : new Fresh(saved.plan(), null, List.of());
    }

    @Override
    public Optional<PreflightReport> preflight(Target target, Cancellation cancellation) {
        return twin == null ? Optional.empty() : twin.preflight(target, cancellation);
    }

    @Override
    public Optional<PreSql> preSql() {
        return Optional.of(saved.preSql());
    }
}

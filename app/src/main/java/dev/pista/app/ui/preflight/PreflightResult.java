package dev.pista.app.ui.preflight;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.engine.apply.Backend;
import dev.pista.engine.apply.Backends;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.steps.Blueprint;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.preflight.Preflight;
import dev.pista.engine.workflow.preflight.PreflightReport;
import dev.pista.engine.workflow.session.PlanningSession;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A preflight's report, with what it takes to act on it.
 *
 * @param plan the one that was checked, for the database as it was then
 * @param sessions the blockers that are still there, by pid
 */
record PreflightResult(
        Target target,
        Plan plan,
        PreflightReport report,
        Map<Integer, Backend> sessions,
        boolean rowsChecked,
        LocalTime at) {

    /** Runs the preflight on a connection of its own, since looking at rows can take long. */
    static PreflightResult of(ReviewedPlan reviewed, @Nullable Duration rowTimeout, Cancellation cancellation) {
        Target target = reviewed.target().target();
        try (PlanningSession session =
                PlanningSession.open(target, reviewed.options().scope(), cancellation)) {
            Blueprint blueprint =
                    session.blueprint(reviewed.source().declarations().apply(session), reviewed.options());
            PreflightReport report = Preflight.check(session, blueprint, rowTimeout, cancellation);
            String pids = report.blockers().stream()
                    .map(blocker -> String.valueOf(blocker.pid()))
                    .collect(joining(","));
            Map<Integer, Backend> sessions =
                    Backends.find(session.connection(), "SELECT pg_catalog.unnest('{" + pids + "}'::int[])").stream()
                            .collect(toMap(Backend::pid, backend -> backend));
            return new PreflightResult(
                    target,
                    blueprint.plan(),
                    report,
                    sessions,
                    rowTimeout != null,
                    LocalTime.now(ZoneId.systemDefault()));
        } catch (SQLException failure) {
            throw new PistaException("the preflight failed: " + ServerErrors.describe(failure), failure);
        }
    }
}

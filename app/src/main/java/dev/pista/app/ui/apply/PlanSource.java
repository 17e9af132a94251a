package dev.pista.app.ui.apply;

import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.engine.connect.Cancellation;
import dev.pista.engine.connect.Target;
import dev.pista.engine.model.Declarations;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.preflight.PreflightReport;
import dev.pista.engine.report.PreSql;
import dev.pista.engine.session.PlanningSession;
import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes a reviewed plan again once the apply lock is held. Its methods wait for the database. */
public interface PlanSource {
    /**
     * A plan for the database as it is now.
     *
     * @param reverse null if none can be made
     * @param notOwned what it changes and the role may not
     */
    record Fresh(Plan plan, @Nullable Plan reverse, List<PreflightReport.NotOwned> notOwned) {}

    /** A {@link PistaException} stops the run before its first statement. */
    Fresh plan(Connection connection, Cancellation cancellation);

    /** What stands in the plan's way now, if this source can tell. */
    default Optional<PreflightReport> preflight(Target target, Cancellation cancellation) {
        return Optional.empty();
    }

    /** The pre-SQL that belongs to the plan, in place of the one in the apply options. */
    default Optional<PreSql> preSql() {
        return Optional.empty();
    }

    /** The files and options of the plan under review, as they were then. */
    static PlanSource of(ReviewedPlan reviewed) {
        return of(reviewed.desired()::declarations, reviewed.options());
    }

    /** For declarations that depend on the database, as those of files do. */
    static PlanSource of(Function<PlanningSession, Declarations> declarations, PlanOptions options) {
        return new DeclaredSource(declarations, options);
    }
}

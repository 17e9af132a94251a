package dev.pista.engine.workflow.preflight;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.steps.Blueprint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.session.PlanningSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks a plan against the database as it is at this moment. It only reads. */
public final class Preflight {
    private Preflight() {}

    /**
     * Plans the declarations, and checks that plan.
     *
     * @param rowTimeout how long each search for failing rows may take; null to leave the rows alone
     */
    public static PreflightReport check(
            PlanningSession session,
            Declarations declarations,
            PlanOptions options,
            @Nullable Duration rowTimeout,
            Cancellation cancellation) {
        return check(session, session.blueprint(declarations, options), rowTimeout, cancellation);
    }

    /** Checks a plan that the session has made. */
    public static PreflightReport check(
            PlanningSession session, Blueprint blueprint, @Nullable Duration rowTimeout, Cancellation cancellation) {
        Plan plan = blueprint.plan();
        Connection connection = session.connection();
        Schema database = session.snapshot().schema();
        Renames renames = blueprint.alignment().renames();
        List<NumberedAction> actions = NumberedAction.all(plan);
        Cancellation.Registration stop = cancellation.register(connection);
        try (stop) {
            List<PreflightReport.RowCheck> rows = rowTimeout == null
                    ? List.of()
                    : new RowCounter(connection, rowTimeout, cancellation)
                            .run(new RowQuestions(
                                            database, blueprint.alignment().future())
                                    .of(actions, plan));
            // Sessions come last, since they are the first thing to go out of date.
            List<PreflightReport.NotOwned> notOwned = new Ownership(database, renames).check(connection, actions);
            List<String> notes = Replication.notes(connection, plan, actions, renames);
            return new PreflightReport(Blockers.find(connection, plan, renames), notOwned, rows, notes);
        } catch (SQLException e) {
            cancellation.throwIfRequested();
            throw new PistaException("the preflight failed: " + ServerErrors.describe(e), e);
        }
    }

    /** What the role may certainly not change. A {@code GRANT} is left out, since a grant option allows it too. */
    public static List<PreflightReport.NotOwned> notOwned(PlanningSession session, Blueprint blueprint) {
        List<NumberedAction> actions = NumberedAction.all(blueprint.plan()).stream()
                .filter(numbered -> !(numbered.action() instanceof ObjectAction.Privileges change
                        && change.sql().startsWith("GRANT")))
                .toList();
        try {
            return new Ownership(
                            session.snapshot().schema(), blueprint.alignment().renames())
                    .check(session.connection(), actions);
        } catch (SQLException e) {
            throw new PistaException("failed to check ownership: " + ServerErrors.describe(e), e);
        }
    }
}

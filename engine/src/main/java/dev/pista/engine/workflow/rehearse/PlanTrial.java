package dev.pista.engine.workflow.rehearse;

import static dev.pista.engine.text.Quoting.literal;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Rows;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.workflow.workload.WorkloadTrial;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a plan in a scratch database, each step alone so that its locks can be told from the others'. */
final class PlanTrial {
    private static final String UNCHECKED_BODIES = "SET check_function_bodies = off";

    private final Connection connection;
    private final boolean embedded;
    private final Cancellation cancellation;
    private final LockMeter meter;
    private @Nullable List<String> searchPath;

    PlanTrial(Connection connection, Target database, boolean embedded, Cancellation cancellation) throws SQLException {
        this.connection = connection;
        this.embedded = embedded;
        this.cancellation = cancellation;
        Connections.execute(connection, UNCHECKED_BODIES + ";" + Step.ISOLATION_FOR_GUARDS);
        meter = new LockMeter(connection, database, cancellation);
    }

    /** The steps up to and including the first that fails. The workload, if there is one, is told of each that ran. */
    List<Rehearsal.RehearsedStep> run(Plan plan, @Nullable WorkloadTrial workload, Consumer<String> progress)
            throws SQLException {
        List<Rehearsal.RehearsedStep> done = new ArrayList<>();
        for (Step step : plan.steps()) {
            cancellation.throwIfRequested();
            progress.accept(
                    "Running step " + (done.size() + 1) + " of " + plan.steps().size());
            try {
                use(plan.searchPathOf(step));
                done.add(step.role().isExecute() ? execute(step) : measure(step));
            } catch (SQLException e) {
                cancellation.throwIfRequested();
                done.add(new Rehearsal.RehearsedStep(step, List.of(), describe(step, e), null));
                break;
            }
            if (workload != null) {
                workload.afterStep(done.size() - 1, step);
            }
        }
        return done;
    }

    private static String describe(Step step, SQLException failure) {
        return ServerErrors.raised(failure)
                .filter(message -> !step.guards().isEmpty())
                .orElseGet(() -> ServerErrors.describeFully(failure));
    }

    private Rehearsal.RehearsedStep measure(Step step) throws SQLException {
        // A concurrent detach holds no lock while it waits for the readers of the parent, so only the partition gets
        // one.
        List<Name> tables = step.impact().effects().stream()
                .map(Effect::table)
                .filter(table ->
                        !(step.action() instanceof TableSetting.DetachPartition detach && table.equals(detach.table())))
                .toList();
        // All batches share one transaction here, so that their locks can be read.
        String sql = step.rewrite() != null && step.rewrite().batch() != null
                ? "DO $$ BEGIN WHILE NOT (" + step.rewrite().batch() + ") LOOP END LOOP; END $$"
                : String.join("\n", step.guardedSql());
        List<Measurement> measured =
                step.role() == Step.Role.CONCURRENT_INDEX ? meter.runConcurrently(step.sql(), tables) : meter.run(sql);
        if (step.subject() != null && step.subject().kind() == Kind.SCHEMA) {
            // Renaming a schema renames all that is in it.
            meter.catchUp();
        }
        return new Rehearsal.RehearsedStep(step, Observations.of(step.impact(), measured), null, null);
    }

    private Rehearsal.RehearsedStep execute(Step step) throws SQLException {
        String note = "not measured: nothing is announced for an execute statement";
        if (Confinement.escapes(Tokens.of(step.sql()), embedded)) {
            note = "not run: it would reach beyond the scratch database";
        } else if (Confinement.mayWriteElsewhere(
                step.sql(),
                !Rows.of(connection, "SELECT FROM pg_catalog.pg_user_mappings").isEmpty())) {
            note = "not run: it could write to another server";
        } else if (step.check() != null
                && !Rows.firstColumn(connection, step.check()).equals(List.of("t"))) {
            note = "not run: its check is false on the empty copy";
        } else {
            Connections.execute(connection, step.sql());
            // As in an apply, the statement may have reset the session.
            Connections.execute(connection, UNCHECKED_BODIES);
            searchPath = null;
            meter.catchUp();
        }
        return new Rehearsal.RehearsedStep(step, List.of(), null, note);
    }

    private void use(List<String> path) throws SQLException {
        if (!path.equals(searchPath)) {
            Connections.execute(
                    connection,
                    "SELECT pg_catalog.set_config('search_path', " + literal(Quoting.quoteAll(path)) + ", false)");
            searchPath = path;
        }
    }
}

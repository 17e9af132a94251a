package dev.pista.engine.workflow.rehearse;

import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.dump.SchemaCopy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Builds a target's schema in a scratch database. Managed services keep some extensions, event triggers and the like to
 * their own superuser, so what the role may not create is left out, unless the plan changes it.
 */
final class Copying {
    private static final String INSUFFICIENT_PRIVILEGE = "42501";

    private final Snapshot target;
    private final Plan plan;
    private final Connection scratch;
    private final Cancellation cancellation;
    private final List<String> done = new ArrayList<>();
    private Uncopied leftOut = Uncopied.NOTHING;

    Copying(Snapshot target, Plan plan, Connection scratch, Cancellation cancellation) {
        this.target = target;
        this.plan = plan;
        this.scratch = scratch;
        this.cancellation = cancellation;
    }

    /** Returns the copy that was built. */
    SchemaCopy run(Consumer<String> warnings) {
        SchemaCopy copy = SchemaCopy.of(target);
        while (!finish(copy, warnings)) {
            copy = SchemaCopy.of(leftOut.from(target));
        }
        return copy;
    }

    Uncopied leftOut() {
        return leftOut;
    }

    /** Runs the statements that have not run yet. False if it stopped to leave something out. */
    private boolean finish(SchemaCopy copy, Consumer<String> warnings) {
        Map<String, Integer> earlier = new HashMap<>();
        done.forEach(statement -> earlier.merge(statement, 1, Integer::sum));
        for (String statement : copy.statements()) {
            cancellation.throwIfRequested();
            if (earlier.merge(statement, -1, Integer::sum) >= 0) {
                continue;
            }
            try {
                Connections.execute(scratch, statement);
                done.add(statement);
            } catch (SQLException e) {
                cancellation.throwIfRequested();
                ObjectId refused = copy.creations().get(statement);
                if (refused == null || !ServerErrors.is(e, INSUFFICIENT_PRIVILEGE)) {
                    throw failure(statement, e, "");
                }
                warnings.accept(leaveOut(refused, statement, e));
                return false;
            }
        }
        return true;
    }

    /** Returns the warning for it. */
    private String leaveOut(ObjectId refused, String statement, SQLException refusal) {
        int before = leftOut.ids().size();
        leftOut = leftOut.and(refused, target);
        ObjectId needed = plan.steps().stream()
                .map(Step::subject)
                .filter(Objects::nonNull)
                .filter(leftOut::has)
                .findFirst()
                .orElse(null);
        if (needed != null) {
            throw failure(statement, refusal, "\nThe plan needs it, since it changes " + needed + ".");
        }
        return "not copied: " + refused + (leftOut.ids().size() > before + 1 ? " and what depends on it" : "")
                + ", since the scratch role may not create it; a step that uses it fails here";
    }

    private static PistaException failure(String statement, SQLException cause, String remark) {
        return new PistaException(
                "failed to copy the target's schema: "
                        + statement.lines().findFirst().orElse("") + "\n" + ServerErrors.describeFully(cause) + remark
                        + "\nUse --scratch with a server that is set up like the target.",
                cause);
    }
}

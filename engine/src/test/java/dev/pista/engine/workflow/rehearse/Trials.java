package dev.pista.engine.workflow.rehearse;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.text.SourceFile;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Lends the rehearsal's script runner and lock meter to the tests of other packages. */
public final class Trials {
    private Trials() {}

    /** Runs a script as psql would, and creates the roles that it names. */
    public static void runScript(Connection connection, String name, String script) {
        new ScriptRunner(connection, true, new Cancellation()).run(new SourceFile(name, script), Path.of(""));
    }

    /** Runs each step alone and measures it, up to and including the first that fails. */
    public static List<Rehearsal.RehearsedStep> measure(Connection connection, Target database, Plan plan)
            throws SQLException {
        return new PlanTrial(connection, database, true, new Cancellation()).run(plan, null, progress -> {});
    }
}

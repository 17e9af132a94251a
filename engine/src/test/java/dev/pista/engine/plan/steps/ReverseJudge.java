package dev.pista.engine.plan.steps;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.workflow.session.PlanningSession;
import java.sql.SQLException;
import java.util.Set;

/** After the plan and then its reverse, the schema must be as it was. Rows do not come back, so the tables are emptied first. */
final class ReverseJudge {
    private ReverseJudge() {}

    static void judge(MigrationCase migration) throws SQLException {
        try (CaseDatabase database = CaseDatabase.before(migration);
                PlanningSession session = database.planning()) {
            database.emptyTables();
            Set<String> original = database.listing();
            ParsedFiles files = migration.parse();
            Plan forward = session.plan(files, migration.options());
            Plan reverse = session.reverse(files, migration.options());

            new Findings(migration.name(), forward)
                    .add("the plan does not run", database.apply(forward))
                    .requireNone();
            Findings findings = new Findings(migration.name() + ", the way back", reverse);
            findings.add("the plan does not run", database.apply(reverse)).requireNone();
            findings.add("the schema differs", SchemaListing.difference(original, database.listing()))
                    .requireNone();
        }
    }
}

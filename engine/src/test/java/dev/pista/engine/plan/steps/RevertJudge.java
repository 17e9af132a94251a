package dev.pista.engine.plan.steps;

import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.StepResult;
import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.apply.history.Provenance;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.workflow.ApplyWorkflow;
import dev.pista.engine.workflow.PlanSource;
import dev.pista.engine.workflow.revert.Revert;
import dev.pista.engine.workflow.session.PlanningSession;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * After a recorded run and then its revert, the schema must be as it was, and a second revert must be empty. Rows do not
 * come back, so the tables are emptied first.
 */
final class RevertJudge {
    /** How a run ends. */
    enum Ending {
        FINISHED,
        /** It runs online, and is cancelled halfway. */
        STOPPED,
        /** Its record lacks the definitions that it left, as after a crash. */
        CUT_OFF
    }

    private RevertJudge() {}

    /** Each case gets one ending, by its name, or the one that {@code -Dending} asks for. */
    static void judge(MigrationCase migration) throws SQLException {
        Ending usual = Ending.values()[Math.floorMod(migration.name().hashCode(), Ending.values().length)];
        Ending ending = Ending.valueOf(System.getProperty("ending", usual.name()));
        try {
            Path folder = Files.createTempDirectory("history");
            try {
                judge(ending == Ending.STOPPED ? migration.with(PlanOptions.Switch.ONLINE) : migration, ending, folder);
            } finally {
                for (ApplyRecord record : new History(folder).list().records()) {
                    Files.delete(record.file());
                }
                Files.delete(folder);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void judge(MigrationCase migration, Ending ending, Path folder) throws SQLException, IOException {
        try (CaseDatabase database = CaseDatabase.before(migration)) {
            database.emptyTables();
            Set<String> original = database.listing();
            History history = new History(folder);
            ApplyOutcome outcome = run(migration, database, history, ending);
            String name = migration.name() + ", " + ending + " with " + outcome.summary();
            ApplyRecord record = history.list().records().get(0);
            if (ending == Ending.CUT_OFF) {
                Files.write(
                        record.file(),
                        Files.readAllLines(record.file()).stream()
                                .filter(line -> !line.startsWith("{\"entry\":\"after\""))
                                .toList());
            }
            if (Revert.obstacle(record).isPresent()) {
                new Findings(name, database.plan())
                        .add("no revert is offered", SchemaListing.difference(original, database.listing()))
                        .requireNone();
                return;
            }
            Revert revert = Revert.of(record);
            Plan back = plan(revert, migration, database);
            Findings findings = new Findings(name + ", the revert", back);
            findings.add("the plan does not run", database.apply(back)).requireNone();
            findings.add("the schema differs", SchemaListing.difference(original, database.listing()))
                    .add(
                            "a second revert has steps",
                            plan(revert, migration, database).steps().stream()
                                    .map(step -> step.sql())
                                    .toList())
                    .requireNone();
        }
    }

    private static ApplyOutcome run(MigrationCase migration, CaseDatabase database, History history, Ending ending) {
        Cancellation cancellation = new Cancellation();
        int half = ending == Ending.STOPPED ? (database.plan().steps().size() - 1) / 2 : Integer.MAX_VALUE;
        Consumer<ApplyEvent> stopHalfway = event -> {
            if (event instanceof ApplyEvent.StepSettled settled
                    && settled.index() >= half
                    && settled.result().status() == StepResult.Status.COMMITTED) {
                cancellation.request();
            }
        };
        PlanSource source =
                new PlanSource.Declared(session -> session.declarations(migration.parse()), migration.options());
        ApplyWorkflow.Log log = new ApplyWorkflow.Log(history, "test", Provenance.UNKNOWN);
        return new ApplyWorkflow(database.target(), source, ApplyOptions.DEFAULTS, List.of(), null, log)
                .run(cancellation, stopHalfway);
    }

    private static Plan plan(Revert revert, MigrationCase migration, CaseDatabase database) {
        PlanOptions options = revert.options(migration.options());
        try (PlanningSession session = PlanningSession.on(database.connection(), options.scope())) {
            return revert.plan(session, options);
        }
    }
}

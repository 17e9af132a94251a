package dev.pista.engine.rehearse;

import dev.pista.engine.connect.Cancellation;
import dev.pista.engine.connect.Connections;
import dev.pista.engine.connect.Rows;
import dev.pista.engine.connect.ServerErrors;
import dev.pista.engine.model.Scope;
import dev.pista.engine.parse.ParsedFiles;
import dev.pista.engine.parse.SchemaParser;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.session.PlanningSession;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.SourceFile;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs each file under {@code cases/} against a real server. The plan must run, reach the schema that the file builds
 * when it is run directly, keep the data, and leave nothing for a second plan; and every step must lock, scan and
 * rewrite what it announces. {@code -Dcase=REGEX} picks cases by {@code folder/name}.
 */
class MigrationCasesTest {
    /** Every table in these folders has rows, so each scan must show on the very table that it is announced for. */
    private static final Pattern EXACT_SCANS = Pattern.compile("(locks|labels)/.*");

    @TestFactory
    Stream<DynamicTest> planReachesTheSchemaAsAnnounced() {
        List<MigrationCase> cases = MigrationCase.matching("");

        return cases.stream().map(migration -> DynamicTest.dynamicTest(migration.name(), () -> run(migration)));
    }

    private static void run(MigrationCase migration) throws SQLException {
        Assumptions.assumeTrue(TestPostgres.majorVersion() >= migration.minVersion());
        try (TestDatabase database = TestPostgres.create("");
                Connection connection = load(database, migration, migration.before())) {
            Plan plan = plan(connection, migration);
            if (migration.noChanges()) {
                require(migration, plan, plan.isEmpty() ? List.of() : List.of("the plan is not empty"));
                return;
            }
            require(migration, plan, plan.isEmpty() ? List.of("the plan is empty") : List.of());
            List<Rehearsal.RehearsedStep> steps =
                    new PlanTrial(connection, database.target(), true, new Cancellation()).run(plan, progress -> {});
            List<String> findings = new ArrayList<>(under("a label is false", falseLabels(migration, steps)));
            Rehearsal.RehearsedStep last = steps.get(steps.size() - 1);
            findings.addAll(
                    last.error() != null
                            ? under("the plan does not run", List.of(last.step().sql(), last.error()))
                            : faultsOfEndState(connection, migration));
            require(migration, plan, findings);
            if (plan.steps().stream().anyMatch(step -> step.group() != 0)) {
                runInTransactions(migration, plan);
            }
        }
    }

    private static List<String> faultsOfEndState(Connection connection, MigrationCase migration) throws SQLException {
        List<String> faults = new ArrayList<>();
        Connections.execute(connection, "RESET search_path");
        if (!migration.check().isBlank()
                && !Rows.firstColumn(connection, migration.check()).equals(List.of("t"))) {
            faults.addAll(under("this is not true", List.of(migration.check())));
        }
        faults.addAll(under("a second plan is not empty", statements(plan(connection, migration))));
        faults.addAll(under(
                "the schema differs",
                SchemaListing.difference(expectedSchema(migration), SchemaListing.of(connection))));
        return faults;
    }

    /** Measuring runs each step alone, which cannot show that the steps of a group can share a transaction. */
    private static void runInTransactions(MigrationCase migration, Plan plan) throws SQLException {
        try (TestDatabase database = TestPostgres.create("");
                Connection connection = load(database, migration, migration.before())) {
            Connections.execute(connection, "SET check_function_bodies = off");
            int group = 0;
            for (Step step : plan.steps()) {
                if (step.group() != group) {
                    connection.setAutoCommit(true);
                    connection.setAutoCommit(step.group() == 0);
                    group = step.group();
                }
                List<String> path = step.searchPath().isEmpty() ? plan.searchPath() : step.searchPath();
                Connections.execute(connection, "SET search_path = " + Quoting.quoteAll(path));
                if (step.check() == null
                        || Rows.firstColumn(connection, step.check()).equals(List.of("t"))) {
                    Connections.execute(connection, String.join("\n", step.guardedSql()));
                }
            }
            connection.setAutoCommit(true);
        } catch (SQLException e) {
            require(
                    migration,
                    plan,
                    List.of("a group does not run as one transaction:", ServerErrors.describeFully(e)));
        }
    }

    private static List<String> falseLabels(MigrationCase migration, List<Rehearsal.RehearsedStep> steps) {
        boolean exact = EXACT_SCANS.matcher(migration.name()).matches();
        boolean mayBeUnsure = steps.stream().anyMatch(step -> step.step().sql().startsWith("CREATE EXTENSION"));
        List<String> wrong = new ArrayList<>();
        for (Rehearsal.RehearsedStep step : steps) {
            for (Rehearsal.Observation table : step.tables()) {
                boolean workIsWrong = table.announcedWork() == Work.MAY_REWRITE
                        ? !mayBeUnsure
                        : exact && table.announcedWork() != table.measuredWork();
                if (workIsWrong || !table.agrees()) {
                    wrong.add(step.step().sql() + "\n    " + table.table() + ": announced "
                            + RehearsalText.label(table.announcedLock(), table.announcedWork()) + "; measured "
                            + RehearsalText.label(table.measuredLock(), table.measuredWork()));
                }
            }
        }
        return wrong;
    }

    private static Plan plan(Connection connection, MigrationCase migration) {
        Scope scope = migration.options().scope();
        ParsedFiles files = new SchemaParser()
                .parse(List.of(new SourceFile(migration.name(), migration.after())), scope.searchPath());
        try (PlanningSession session = PlanningSession.on(connection, scope)) {
            return session.plan(files, migration.options());
        }
    }

    private static Set<String> expectedSchema(MigrationCase migration) throws SQLException {
        try (TestDatabase reference = TestPostgres.create("");
                Connection connection = load(reference, migration, migration.reference())) {
            return SchemaListing.of(connection);
        }
    }

    /** The setup has a session of its own, since it may change the database's settings. */
    private static Connection load(TestDatabase database, MigrationCase migration, String script) {
        if (!migration.setup().isBlank()) {
            try (Connection setup = database.connect()) {
                runScript(setup, migration.name() + " (setup)", migration.setup());
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }
        Connection connection = database.connect();
        runScript(connection, migration.name(), script);
        return connection;
    }

    private static void runScript(Connection connection, String name, String script) {
        new ScriptRunner(connection, true, new Cancellation()).run(new SourceFile(name, script), Path.of(""));
    }

    private static List<String> statements(Plan plan) {
        return plan.steps().stream().map(Step::sql).toList();
    }

    private static List<String> under(String heading, List<String> findings) {
        return findings.isEmpty()
                ? findings
                : Stream.concat(Stream.of("-- " + heading + ":"), findings.stream())
                        .toList();
    }

    /** Fails with the findings, if there are any, and the plan that led to them. */
    private static void require(MigrationCase migration, Plan plan, List<String> findings) {
        if (!findings.isEmpty()) {
            throw new AssertionError(migration.name() + "\n" + String.join("\n", findings) + "\n-- the plan:\n"
                    + String.join("\n", statements(plan)));
        }
    }
}

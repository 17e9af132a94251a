package dev.pista.engine.rehearse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.compare.Aspect;
import dev.pista.engine.compare.ComparisonSession;
import dev.pista.engine.compare.Delta;
import dev.pista.engine.compare.Hiding;
import dev.pista.engine.compare.Listing;
import dev.pista.engine.compare.Side;
import dev.pista.engine.compare.Sides;
import dev.pista.engine.compare.Status;
import dev.pista.engine.compare.Sync;
import dev.pista.engine.connect.Cancellation;
import dev.pista.engine.connect.Connections;
import dev.pista.engine.connect.ServerErrors;
import dev.pista.engine.mapping.SchemaMap;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.SourceFile;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Compares the end state of a migration case with its start, as two databases. Each difference alone must sync, and
 * together they must reach the source. {@code -Dcase=REGEX} picks other cases than the usual ones.
 */
class ComparisonCasesTest {
    private static final String USUAL =
            "chain-of-mixed|function-gains|index-names|/child-leaves|exclusion-con|logged|partition-(bounds|leaves)"
                    + "|partitioned-parent|primary-key-rep|serial-becomes|table-becomes|composite-attr|typed-table|default-privileges|grants-and-comments";

    /** Only a directive can convert their rows, or a rename keep them, and a database has no directives. */
    private static final Pattern NEEDS_FILES =
            Pattern.compile("pista:(retype-using|backfill|renamed-from|execute|ignore)");

    @TestFactory
    Stream<DynamicTest> everyDifferenceSyncsAloneAndAllReachTheSource() {
        List<MigrationCase> cases = MigrationCase.matching(USUAL).stream()
                .filter(migration -> migration.minVersion() <= TestPostgres.majorVersion() && !migration.noChanges())
                .filter(migration -> !NEEDS_FILES.matcher(migration.after()).find())
                .toList();
        assertThat(cases).as("matching cases").isNotEmpty();
        return cases.stream().map(migration -> DynamicTest.dynamicTest(migration.name(), () -> run(migration)));
    }

    private static void run(MigrationCase migration) throws SQLException {
        try (TestDatabase source = load(migration, migration.reference());
                TestDatabase target = load(migration, migration.before());
                Connection writing = target.connect()) {
            Sides sides = Sides.of(
                    new Side.Database("source", source.target()),
                    new Side.Database("target", target.target()),
                    SchemaMap.NONE);
            try (ComparisonSession session = open(sides)) {
                Listing listing = list(session);
                assertThat(listing.deltas()).as(migration.name()).isNotEmpty();
                for (Delta delta : listing.deltas()) {
                    assertThat(listing.definitions(delta.holder()).rows())
                            .as(migration.name() + ": the DDL of " + delta)
                            .anyMatch(row -> row.status() != Status.IDENTICAL);
                    Plan plan = plan(session, listing.sync(List.of(delta.id())), migration.name() + ": " + delta);
                    if (plan.obstacles().isEmpty()) {
                        execute(writing, "BEGIN;", plan, "ROLLBACK;", migration.name() + ": " + delta);
                    }
                }
                Plan all = plan(
                        session,
                        listing.sync(listing.deltas().stream().map(Delta::id).toList()),
                        migration.name());
                execute(writing, "", all, "", migration.name());
            }
            try (ComparisonSession session = open(sides);
                    Connection reading = source.connect()) {
                assertThat(SchemaListing.difference(SchemaListing.of(reading), SchemaListing.of(writing)))
                        .as(migration.name())
                        .isEmpty();
                assertThat(list(session).deltas())
                        .as(migration.name() + ", afterwards")
                        .isEmpty();
                assertThat(session.plan(migration.options()).steps())
                        .as(migration.name() + ", the whole plan afterwards")
                        .isEmpty();
            }
        }
    }

    private static ComparisonSession open(Sides sides) {
        return ComparisonSession.open(sides, new Cancellation(), (isSource, words) -> {});
    }

    private static Listing list(ComparisonSession session) {
        return session.compare().list(new Hiding(Set.of(Aspect.COLUMN_ORDER), List.of()));
    }

    private static Plan plan(ComparisonSession session, Sync sync, String what) {
        try {
            Plan plan = session.plan(sync.allowingRounding(), Set.of());
            assertThat(plan.steps()).as(what).isNotEmpty();
            return plan;
        } catch (PistaException failure) {
            throw new AssertionError(what + ": " + failure.getMessage(), failure);
        }
    }

    private static void execute(Connection connection, String first, Plan plan, String last, String what) {
        List<String> statements = plan.steps().stream().map(Step::sql).toList();
        try {
            Connections.execute(
                    connection,
                    first + "SET check_function_bodies = off; SET search_path TO "
                            + Quoting.quoteAll(plan.searchPath()));
            for (String statement : statements) {
                Connections.execute(connection, statement);
            }
            Connections.execute(connection, last);
        } catch (SQLException failure) {
            throw new AssertionError(
                    what + ": " + ServerErrors.describeFully(failure) + "\n" + String.join("\n", statements));
        }
    }

    private static TestDatabase load(MigrationCase migration, String script) throws SQLException {
        TestDatabase database = TestPostgres.create("");
        for (String part : List.of(migration.setup(), script)) {
            try (Connection connection = database.connect()) {
                new ScriptRunner(connection, true, new Cancellation())
                        .run(new SourceFile(migration.name(), part), Path.of(""));
            }
        }
        return database;
    }
}

package dev.pista.engine.rehearse;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.apply.Applier;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.connect.Cancellation;
import dev.pista.engine.connect.Connections;
import dev.pista.engine.model.Scope;
import dev.pista.engine.parse.ParsedFiles;
import dev.pista.engine.parse.SchemaParser;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.session.PlanningSession;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.SourceFile;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** After the plan of a migration case and then its reverse, the schema is as it was. The tables are emptied first. */
class ReversePlanTest {
    /** But for these: a name that is given away again has no way back in one plan, and a child's own column stays its own. */
    private static final String CHANGING_CASES = "^(dependencies|renames|routines|security|tables|types)/"
            + "(?!old-name-goes-to|new-table-takes-names|table-becomes-partition-of|child-keeps-a-column|inheritance-rewired)";

    private static final String EMPTY_ALL_TABLES = """
            DO $$ BEGIN EXECUTE coalesce((SELECT 'TRUNCATE ' || string_agg(oid::regclass::text, ', ') FROM pg_class
                WHERE relkind IN ('r', 'p') AND relnamespace::regnamespace::text !~ '^(pg_|information_schema)'), ''); END $$""";

    @TestFactory
    Stream<DynamicTest> theReversePlanRestoresTheSchema() {
        return MigrationCase.matching(CHANGING_CASES).stream()
                .filter(migration -> !migration.noChanges() && TestPostgres.majorVersion() >= migration.minVersion())
                .map(migration -> DynamicTest.dynamicTest(migration.name(), () -> goThereAndBack(migration)));
    }

    private static void goThereAndBack(MigrationCase migration) throws SQLException {
        try (TestDatabase database = TestPostgres.create(migration.setup());
                Connection connection = database.connect()) {
            new ScriptRunner(connection, true, new Cancellation())
                    .run(new SourceFile(migration.name(), migration.before()), Path.of(""));
            Connections.execute(connection, "RESET ALL; " + EMPTY_ALL_TABLES);
            Set<String> original = SchemaListing.of(connection);
            Scope scope = migration.options().scope();
            ParsedFiles files = new SchemaParser()
                    .parse(List.of(new SourceFile(migration.name(), migration.after())), scope.searchPath());
            try (PlanningSession session = PlanningSession.on(connection, scope)) {
                Plan forward = session.plan(files, migration.options());
                Plan reverse = session.reverse(files, migration.options());
                String script = reverse.steps().stream().map(Step::sql).collect(joining("\n"));

                for (Plan plan : List.of(forward, reverse)) {
                    ApplyOutcome outcome = new Applier(database.target(), ApplyOptions.DEFAULTS)
                            .apply(working -> plan, new Cancellation(), event -> {});
                    assertThat(outcome.error()).as(script).isNull();
                }
                assertThat(SchemaListing.difference(original, SchemaListing.of(connection)))
                        .as(script)
                        .isEmpty();
            }
        }
    }
}

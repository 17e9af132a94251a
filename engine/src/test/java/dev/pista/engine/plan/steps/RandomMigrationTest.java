package dev.pista.engine.plan.steps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.apply.Applier;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.source.Scripts;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.workflow.dump.DumpOptions;
import dev.pista.engine.workflow.dump.Dumper;
import dev.pista.engine.workflow.session.PlanningSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Migrates between generated schemas, with PostgreSQL as the judge. {@code -Dseeds=1-500} gives a longer run, and
 * {@code -Dseeds=7-7} repeats one. Each seed leaves its two schemas and its plan in {@code target/seeds}.
 */
class RandomMigrationTest {
    private static final Scope SCOPE = Scope.of(List.of("public"), EnumSet.allOf(Scope.Managed.class));
    private static final PlanOptions PLAIN = new PlanOptions(SCOPE, DropKind.all(), Set.of(), Set.of());
    private static final List<Set<PlanOptions.Switch>> SWITCHES =
            List.of(Set.of(), Set.of(PlanOptions.Switch.ONLINE), Set.of(), Set.of(PlanOptions.Switch.BULK_ALTER));

    static IntStream seeds() {
        String[] range = System.getProperty("seeds", "1-12").split("-", 2);
        return IntStream.rangeClosed(Integer.parseInt(range[0]), Integer.parseInt(range[1]));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void applyReachesTheSecondSchemaAndItsDumpPlansAsNoChange(int seed) throws SQLException, IOException {
        RandomSchema first = new RandomSchema(new Random(new SplittableRandom(seed).nextLong()));
        RandomSchema second = first.changed(seed % 3 == 0 ? 0.6 : 0.2);
        PlanOptions options = new PlanOptions(SCOPE, DropKind.all(), Set.of(), SWITCHES.get(seed % SWITCHES.size()));
        Path folder = Files.createDirectories(Path.of("target", "seeds", String.valueOf(seed)));
        Files.writeString(folder.resolve("before.sql"), first.sql() + first.rows());
        Files.writeString(folder.resolve("after.sql"), second.sql());
        try (TestDatabase database = TestPostgres.create(first.sql() + first.rows());
                TestDatabase reference = TestPostgres.create(second.sql());
                Connection connection = database.connect()) {
            assertThat(statements(plan(connection, first.sql(), PLAIN)))
                    .as("the plan of the first schema")
                    .isEmpty();

            Plan plan = plan(connection, second.sql(), options);
            Files.write(folder.resolve("plan.sql"), statements(plan));
            ApplyOutcome outcome = new Applier(database.target(), ApplyOptions.DEFAULTS)
                    .apply(working -> plan, new Cancellation(), event -> {});

            assertThat(outcome.error()).isNull();
            assertThat(SchemaListing.difference(SchemaListing.of(reference.connect()), SchemaListing.of(connection)))
                    .isEmpty();
            assertThat(second.keptColumns())
                    .allSatisfy((table, columns) ->
                            columns.forEach(column -> assertThat(database.query("SELECT " + column + " FROM " + table))
                                    .as(table + "." + column)
                                    .containsExactly("1")));
            assertThat(statements(plan(connection, second.sql(), options)))
                    .as("the second plan")
                    .isEmpty();
            String dump = Dumper.dump(connection, DumpOptions.of(SCOPE)).text();
            assertThat(statements(plan(connection, dump, PLAIN)))
                    .as("the plan of the dump")
                    .isEmpty();
        }
    }

    private static Plan plan(Connection connection, String sql, PlanOptions options) {
        try (PlanningSession session = PlanningSession.on(connection, SCOPE)) {
            return session.planForApply(Scripts.parse(sql), options);
        }
    }

    private static List<String> statements(Plan plan) {
        return plan.steps().stream().map(Step::sql).toList();
    }
}

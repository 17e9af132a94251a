package dev.pista.engine.plan.steps;

import static dev.pista.engine.plan.PlanOptions.Switch.DISABLE_INDEX_CONCURRENTLY;
import static dev.pista.engine.plan.PlanOptions.Switch.ONLINE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --disable-index-concurrently} overrules every way of asking for {@code CONCURRENTLY}. */
class DisableIndexConcurrentlyTest {
    private static final String TABLES = """
            CREATE TABLE items (id integer NOT NULL, code text);
            CREATE TABLE events (day integer NOT NULL, code text) PARTITION BY RANGE (day);
            CREATE TABLE events_early PARTITION OF events FOR VALUES FROM (0) TO (10);
            """;
    private static final String BEFORE = TABLES + """
            CREATE UNIQUE INDEX changed ON items (code);
            CREATE INDEX dropped ON items (id, code);
            INSERT INTO items VALUES (1, 'a');
            INSERT INTO events VALUES (1, 'a');
            """;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE INDEX CONCURRENTLY added ON items (id);",
                "-- pista:concurrently\nCREATE INDEX added ON items (id);",
                "-- pista:concurrently\nCREATE UNIQUE INDEX changed ON items (code, id);",
                "-- pista:concurrently\nCREATE INDEX spread ON events (code);",
                "-- pista:online\nCREATE INDEX added ON items (id);",
                "-- pista:online\nALTER TABLE items ADD CONSTRAINT items_pkey PRIMARY KEY (id);"
            })
    void itOverrulesTheFiles(String declaration) {
        String after = TABLES + declaration;
        try (TestDatabase database = TestPostgres.create(BEFORE)) {
            assertThat(concurrent(Plans.of(database, after))).isNotEmpty();
            assertThat(concurrent(Plans.of(database, after, DISABLE_INDEX_CONCURRENTLY)))
                    .isEmpty();
        }
        Mode.FORWARD.judge(MigrationCase.of(declaration, BEFORE, after, "", Plans.options(DISABLE_INDEX_CONCURRENTLY)));
    }

    @Test
    void anOnlinePlanKeepsItsOtherForms() {
        String after = TABLES + """
                CREATE UNIQUE INDEX changed ON items (code, id);
                CREATE INDEX spread ON events (code);
                ALTER TABLE items ADD PRIMARY KEY (id), ADD CHECK (id > 0);
                ALTER TABLE events ADD UNIQUE (day);
                """;
        try (TestDatabase database = TestPostgres.create(BEFORE)) {
            Plan plan = Plans.of(database, after, ONLINE, DISABLE_INDEX_CONCURRENTLY);

            assertThat(concurrent(Plans.of(database, after, ONLINE)))
                    .contains("DROP INDEX CONCURRENTLY public.dropped;");
            assertThat(concurrent(plan)).isEmpty();
            assertThat(Findings.statements(plan)).anyMatch(sql -> sql.contains("VALIDATE CONSTRAINT"));
        }
        Mode.ONLINE.judge(MigrationCase.of("online", BEFORE, after, "", Plans.options(DISABLE_INDEX_CONCURRENTLY)));
    }

    @Test
    void anInvalidIndexIsBuiltAgainPlainly() {
        String schema = TABLES + "-- pista:concurrently\nCREATE INDEX broken ON items (id);";
        try (TestDatabase database = TestPostgres.create(
                schema + "UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'broken'::regclass")) {
            Plan plan = Plans.of(database, schema, DISABLE_INDEX_CONCURRENTLY);

            assertThat(concurrent(Plans.of(database, schema))).isNotEmpty();
            assertThat(concurrent(plan)).isEmpty();
            Findings.statements(plan).forEach(database::execute);
            assertThat(database.holds("SELECT indisvalid FROM pg_index WHERE indexrelid = 'broken'::regclass"))
                    .isTrue();
        }
    }

    private static List<String> concurrent(Plan plan) {
        return plan.steps().stream()
                .filter(step ->
                        step.role() == Step.Role.CONCURRENT_INDEX || step.sql().contains("CONCURRENTLY"))
                .map(Step::sql)
                .toList();
    }
}

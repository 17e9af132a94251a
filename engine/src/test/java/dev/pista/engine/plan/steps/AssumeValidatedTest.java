package dev.pista.engine.plan.steps;

import static dev.pista.engine.plan.PlanOptions.Switch.ASSUME_VALIDATED;
import static dev.pista.engine.plan.PlanOptions.Switch.ONLINE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Under {@code --assume-validated}, {@code NOT VALID} means nothing, in the database and in the files. */
class AssumeValidatedTest {
    private static final String TABLES = """
            CREATE DOMAIN amount AS integer;
            CREATE TABLE owners (id integer PRIMARY KEY);
            CREATE TABLE items (owner integer, price amount);
            CREATE TABLE events (day integer) PARTITION BY RANGE (day);
            CREATE TABLE events_early PARTITION OF events FOR VALUES FROM (0) TO (10);
            """;
    private static final String NOT_VALID = """
            ALTER DOMAIN amount ADD CONSTRAINT positive CHECK (VALUE > 0) NOT VALID;
            ALTER TABLE items ADD CONSTRAINT known FOREIGN KEY (owner) REFERENCES owners NOT VALID;
            ALTER TABLE items ADD CONSTRAINT small CHECK (owner < 100) NOT VALID;
            ALTER TABLE events ADD CONSTRAINT late CHECK (day > 1) NOT VALID;
            """;
    private static final String VALID = NOT_VALID.replace(" NOT VALID", "");

    @Test
    void whatTheDatabaseHasNotValidatedIsLeftSo() {
        try (TestDatabase database = TestPostgres.create(TABLES + NOT_VALID)) {
            assertThat(statements(database, TABLES + VALID))
                    .hasSize(4)
                    .allMatch(sql -> sql.contains("VALIDATE CONSTRAINT"));
            assertThat(statements(database, TABLES + VALID, ASSUME_VALIDATED)).isEmpty();
            assertThat(statements(database, TABLES + VALID, ASSUME_VALIDATED, ONLINE))
                    .isEmpty();
        }
    }

    @Test
    void aValidConstraintStaysWhenTheFilesSayNotValid() {
        try (TestDatabase database = TestPostgres.create(TABLES + VALID)) {
            assertThat(statements(database, TABLES + NOT_VALID, ASSUME_VALIDATED))
                    .isEmpty();
        }
    }

    @Test
    void aNewConstraintIsAddedAsValid() {
        for (String before : List.of("", TABLES)) {
            try (TestDatabase database = TestPostgres.create(before)) {
                assertThat(statements(database, TABLES + NOT_VALID))
                        .filteredOn(sql -> sql.contains("NOT VALID"))
                        .hasSize(4);

                List<String> statements = statements(database, TABLES + NOT_VALID, ASSUME_VALIDATED);
                statements.forEach(database::execute);

                assertThat(statements).noneMatch(sql -> sql.contains("VALID"));
                assertThat(statements(database, TABLES + VALID)).isEmpty();
            }
        }
    }

    @Test
    void aChangedDefinitionIsStillAChange() {
        try (TestDatabase database = TestPostgres.create(TABLES + NOT_VALID)) {
            assertThat(statements(database, TABLES + NOT_VALID.replace("100", "200"), ASSUME_VALIDATED))
                    .containsExactly(
                            "ALTER TABLE public.items DROP CONSTRAINT small;",
                            "ALTER TABLE public.items ADD CONSTRAINT small CHECK (owner < 200);");
        }
    }

    private static List<String> statements(TestDatabase database, String schema, PlanOptions.Switch... switches) {
        return Findings.statements(Plans.of(database, schema, switches));
    }
}

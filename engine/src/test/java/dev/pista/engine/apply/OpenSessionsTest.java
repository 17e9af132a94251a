package dev.pista.engine.apply;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.plan.Step;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A session that ran a PL/pgSQL routine before a type change can still run it afterwards. */
class OpenSessionsTest {
    private static final String SCHEMA = """
            CREATE TYPE mood AS ENUM (%s);
            CREATE TABLE prices (amount %s, mood mood);
            CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS $$
                BEGIN NEW.amount := NEW.amount + 1; IF NEW.mood IS NULL THEN NEW.mood := 'calm'; END IF; RETURN NEW; END$$;
            CREATE TRIGGER stamp BEFORE INSERT ON prices FOR EACH ROW EXECUTE FUNCTION stamp();
            """;
    private static final String PROCEDURE = """
            CREATE PROCEDURE walk() LANGUAGE plpgsql AS $$
                DECLARE r record; BEGIN FOR r IN SELECT * FROM prices LOOP PERFORM r.amount + 1; END LOOP; END$$;
            """;
    private static final String BEFORE = SCHEMA.formatted("'calm', 'wild'", "integer");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'calm', 'wild' | bigint
            'wild', 'calm' | integer
            """)
    void afterARetypeOrAnEnumsReplacement(String labels, String type) {
        try (TestDatabase database = TestPostgres.create(BEFORE + PROCEDURE)) {
            Connection client = database.session("INSERT INTO prices VALUES (1); CALL walk()");

            run(database, SCHEMA.formatted(labels, type) + PROCEDURE);

            TestDatabase.execute(client, "INSERT INTO prices VALUES (2); CALL walk()");
            assertThat(database.query("SELECT amount FROM prices ORDER BY 1")).containsExactly("2", "3");
        }
    }

    @Test
    void whenTheFunctionBelongsToAnotherRole() {
        try (TestDatabase database =
                TestPostgres.create(BEFORE + "CREATE ROLE prices_owner; ALTER TABLE prices OWNER TO prices_owner")) {
            Connection client = database.session("INSERT INTO prices VALUES (1)");

            run(new TestDatabase(database.targetAs("prices_owner")), SCHEMA.formatted("'calm', 'wild'", "bigint"));

            TestDatabase.execute(client, "INSERT INTO prices VALUES (2)");
            assertThat(database.query("SELECT amount FROM prices ORDER BY 1")).containsExactly("2", "3");
        }
    }

    private static void run(TestDatabase database, String schema) {
        List<Step> steps = Plans.of(database, schema).steps();
        assertThat(steps.stream().map(Step::group).distinct())
                .as("one transaction")
                .hasSize(1)
                .doesNotContain(0);
        database.execute(steps.stream().map(Step::sql).collect(joining("\n")));
    }
}

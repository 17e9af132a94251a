package dev.pista.engine.workflow.session;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.Step;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.PistaException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** A statement that cannot run is refused at its line, and one that can is never refused. */
class PlanCheckTest {
    private record Entry(String title, String before, String after) {}

    @TestFactory
    Stream<DynamicTest> refusesAtTheLine() throws IOException {
        return entries("refused.sql")
                .map(entry -> DynamicTest.dynamicTest(entry.title(), () -> {
                    int line = entry.after()
                            .substring(0, entry.after().indexOf("-- here"))
                            .split("\n", -1)
                            .length;
                    try (TestDatabase database = TestPostgres.create(entry.before())) {
                        assertThatExceptionOfType(PistaException.class)
                                .isThrownBy(() -> Plans.of(database, entry.after()))
                                .satisfies(refusal -> assertThat(refusal.diagnostics())
                                        .singleElement()
                                        .satisfies(error -> {
                                            assertThat(error.message())
                                                    .contains(entry.title().split(": ", 2)[1]);
                                            assertThat(requireNonNull(error.position())
                                                            .line())
                                                    .as(error.message())
                                                    .isEqualTo(line);
                                        }));
                    }
                }));
    }

    @TestFactory
    Stream<DynamicTest> acceptsWhatRuns() throws IOException {
        return entries("accepted.sql")
                .map(entry -> DynamicTest.dynamicTest(entry.title(), () -> {
                    try (TestDatabase database = TestPostgres.create(entry.before())) {
                        List<Step> steps = Plans.of(database, entry.after()).steps();
                        assertThat(steps).isNotEmpty();
                        steps.forEach(step -> database.execute("SET check_function_bodies = off; " + step.sql()));
                    }
                }));
    }

    @Test
    void needsNoPrivilegeAndWaitsForNoLock() throws SQLException {
        try (TestDatabase database = TestPostgres.create("""
                CREATE ROLE plan_check_reader;
                CREATE SCHEMA closed; CREATE TABLE closed.t (id int);
                CREATE SCHEMA busy; CREATE TABLE busy.t (id int); GRANT USAGE ON SCHEMA busy TO PUBLIC;
                CREATE TABLE fees (amount int)""");
                Connection holder = database.session("BEGIN; LOCK busy.t");
                PlanningSession session = PlanningSession.open(
                        database.targetAs("plan_check_reader"), Plans.PUBLIC, new Cancellation())) {
            String sound =
                    "CREATE TABLE fees (amount int); CREATE VIEW a AS SELECT id FROM closed.t; CREATE VIEW b AS SELECT id FROM busy.t;";
            assertThat(session.plan(Plans.parse(sound), Plans.options()).steps())
                    .hasSize(2);
            assertThatThrownBy(() -> session.plan(
                            Plans.parse(sound + "CREATE VIEW c AS SELECT amont FROM fees"), Plans.options()))
                    .hasMessageContainingAll("view public.c", "amont", "fees.amount");
            assertThat(holder.isClosed()).isFalse();
        }
    }

    @Test
    void whatADoBlockNamesIsNoError() {
        try (TestDatabase database = TestPostgres.create("")) {
            String schema = "DO $$ BEGIN CREATE TYPE made AS ENUM ('a'); END $$; CREATE TABLE t (a made";
            assertThat(Plans.of(database, schema + ")").steps()).hasSize(1);
            assertThatThrownBy(() -> Plans.of(database, schema + ", b maed)")).hasMessageContaining("maed");
        }
    }

    @Test
    void whatPreSqlCreatesIsNoError() {
        try (TestDatabase database = TestPostgres.create("");
                PlanningSession session = PlanningSession.open(database.target(), Plans.PUBLIC, new Cancellation())) {
            ParsedFiles files = Plans.parse("CREATE TABLE t (a text DEFAULT code())");
            assertThat(session.plan(
                                    files.after(List.of("CREATE FUNCTION code() RETURNS text RETURN 'x'")),
                                    Plans.options())
                            .steps())
                    .hasSize(1);
            assertThatThrownBy(() -> session.plan(files.after(List.of("SET work_mem = '1GB'")), Plans.options()))
                    .hasMessageContaining("code()");
        }
    }

    private static Stream<Entry> entries(String file) throws IOException {
        try (InputStream in = requireNonNull(PlanCheckTest.class.getResourceAsStream("/statements/" + file))) {
            return Stream.of(new String(in.readAllBytes(), StandardCharsets.UTF_8).split("\n\n--- ", -1))
                    .skip(1)
                    .map(entry -> {
                        String[] lines = entry.split("\n", 2);
                        String[] parts = lines[1].split("--- after\n", -1);
                        return new Entry(lines[0], parts.length > 1 ? parts[0] : "", parts[parts.length - 1]);
                    });
        }
    }
}

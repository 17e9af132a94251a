package dev.pista.engine.plan.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.Scope;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A function changes under what rests on its results. */
class StoredResultsTest {
    private static final PlanOptions OPTIONS = PlanOptions.of(Scope.of(List.of("public"), Set.of()));
    private static final String TABLES = """
            CREATE TABLE guest (name text CONSTRAINT is_named CHECK (fold(name) <> ''));
            CREATE UNIQUE INDEX guest_folded ON guest (fold(name));
            CREATE TABLE visit (day integer, name text) PARTITION BY LIST (day);
            CREATE TABLE visit_1 PARTITION OF visit FOR VALUES IN (1);
            CREATE INDEX visit_folded ON visit (fold(name));
            """;
    private static final String ROWS = "INSERT INTO guest VALUES (' Elm '); INSERT INTO visit VALUES (1, ' Elm ');";
    private static final String FINDS_THE_ROWS = "SET enable_seqscan = off; SELECT count(*) = 1 FROM guest, visit"
            + " WHERE fold(guest.name) = 'elm' AND fold(visit.name) = 'elm'";
    private static final String OLD = schema("lower(t)");
    private static final String NEW = schema("lower(btrim(t))");

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRunThatStopsAfterAnyTransactionIsFinishedByTheNext(boolean online) throws SQLException {
        MigrationCase migration = online ? change(OLD, NEW).with(PlanOptions.Switch.ONLINE) : change(OLD, NEW);
        Plan whole = plan(migration);
        assertThat(sql(whole).stream().filter(sql -> sql.matches("CREATE.* CONCURRENTLY.*")))
                .hasSize(online ? 2 : 0);
        List<List<Step>> transactions = whole.transactions();
        for (int done = 1; done <= transactions.size(); done++) {
            try (CaseDatabase database = CaseDatabase.before(migration);
                    CaseDatabase reference = CaseDatabase.reference(migration)) {
                List<Step> first =
                        transactions.stream().limit(done).flatMap(List::stream).toList();
                assertThat(database.apply(whole.withSteps(first))).isEmpty();
                assertThat(database.apply(database.plan())).isEmpty();

                assertThat(database.listing())
                        .as("after %s", first.get(first.size() - 1).sql())
                        .isEqualTo(reference.listing());
                assertThat(database.falseCheck()).isEmpty();
            }
        }
    }

    @Test
    void rowsThatBreakTheCheckKeepTheOldFunction() throws SQLException {
        try (CaseDatabase database = CaseDatabase.before(change(OLD, NEW))) {
            Connections.execute(database.connection(), "INSERT INTO guest VALUES (' ')");
            Set<String> before = database.listing();

            assertThat(database.apply(database.plan()))
                    .singleElement()
                    .asString()
                    .contains("is_named");
            assertThat(database.listing()).isEqualTo(before);
        }
    }

    @Test
    void theDirectiveHoldsForOneChangeOnly() throws SQLException {
        String advice = plan(change(OLD, NEW)).steps().stream()
                .flatMap(step -> step.cautions().stream())
                .map(Caution::message)
                .reduce("", String::concat);
        String line = Pattern.compile("-- pista:results-unchanged \\w+")
                        .matcher(advice)
                        .results()
                        .findFirst()
                        .orElseThrow()
                        .group()
                + "\n";
        String third = schema("upper(t)");

        assertThat(sql(plan(change(OLD, line + NEW))))
                .singleElement()
                .asString()
                .startsWith("CREATE OR REPLACE");
        assertThat(sql(plan(change(NEW, line + third)))).contains("DROP INDEX public.guest_folded;");
        assertThat(sql(plan(change(OLD, line + third)))).contains("DROP INDEX public.guest_folded;");
        assertThatThrownBy(() -> plan(change(OLD, "-- pista:results-unchanged\n" + NEW)))
                .hasMessageContaining(line.strip());
    }

    @Test
    void layoutCommentsAndCostChangeNoResult() throws SQLException {
        String tidied = schema("/* for lookups */ LOWER( t )").replace("IMMUTABLE", "IMMUTABLE COST 5");

        assertThat(plan(change(OLD, tidied)).steps()).hasSize(1);
    }

    @Test
    void aCheckOnAFunctionThatIsNotImmutableIsLeftAlone() throws SQLException {
        String before = "CREATE FUNCTION due(d date) RETURNS boolean STABLE RETURN d > current_date;"
                + "CREATE TABLE t (d date CHECK (due(d)));";

        assertThat(plan(MigrationCase.of("stable", before, before.replace(">", ">="), "", OPTIONS))
                        .steps())
                .hasSize(1);
    }

    private static String schema(String result) {
        return "CREATE FUNCTION fold(t text) RETURNS text LANGUAGE sql IMMUTABLE AS $$SELECT " + result + "$$;\n"
                + TABLES;
    }

    private static MigrationCase change(String before, String after) {
        return MigrationCase.of("fold", before + ROWS, after, FINDS_THE_ROWS, OPTIONS);
    }

    private static Plan plan(MigrationCase migration) throws SQLException {
        try (CaseDatabase database = CaseDatabase.before(migration)) {
            return database.plan();
        }
    }

    private static List<String> sql(Plan plan) {
        return plan.steps().stream().map(Step::sql).toList();
    }
}

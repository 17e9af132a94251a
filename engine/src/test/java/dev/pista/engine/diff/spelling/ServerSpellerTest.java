package dev.pista.engine.diff.spelling;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.database.catalog.CatalogReader;
import dev.pista.engine.database.catalog.ServerFacts;
import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.steps.Planner;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.session.PlanningSession;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the speller must get right about a plan's own changes, and about the server that it asks. */
class ServerSpellerTest {
    private static final Scope SCOPE = Scope.of(List.of("public"), Set.of(Scope.Managed.ROUTINES));
    private static final PlanOptions OPTIONS = new PlanOptions(SCOPE, DropKind.all(), Set.of(), Set.of());

    private static final String SHOP = """
            CREATE TYPE state AS ENUM ('new', 'paid');
            CREATE FUNCTION taxed(amount numeric) RETURNS numeric LANGUAGE sql IMMUTABLE AS 'SELECT amount * 2';
            CREATE TABLE orders (
                id integer CONSTRAINT pk PRIMARY KEY,
                total numeric CONSTRAINT small CHECK (taxed(total) BETWEEN 1 AND 99),
                code varchar(8),
                status state DEFAULT 'new');
            CREATE INDEX open_orders ON orders (id) WHERE status IN ('new', 'paid') AND code SIMILAR TO 'a%';
            CREATE VIEW recent AS SELECT id, total AS amount, code FROM orders WHERE status = 'new' ORDER BY 1 LIMIT 5;
            CREATE VIEW everything AS SELECT * FROM recent;
            CREATE POLICY own ON orders USING (id IN (SELECT id FROM recent WHERE amount > 0));
            CREATE FUNCTION pay(wanted integer) RETURNS void BEGIN ATOMIC UPDATE orders SET status = 'paid' WHERE id = wanted; END;
            """;

    @Test
    void aRenamedTableColumnTypeAndValueChangeNothingElse() {
        String renamed = SHOP.replace("orders ", "sales ")
                .replace("open_sales", "open_orders")
                .replace("total", "price")
                .replace("state ", "phase ")
                .replace("'new'", "'fresh'")
                .replace("CREATE TABLE", "-- pista:renamed-from orders\nCREATE TABLE")
                .replace("    price numeric", "    -- pista:renamed-from total\n    price numeric")
                .replace("CREATE TYPE", "-- pista:renamed-from state\nCREATE TYPE")
                .replace("ENUM (", "ENUM (\n-- pista:renamed-from 'new'\n");
        assertThat(steps(SHOP, renamed)).hasSize(4).allMatch(sql -> sql.contains(" RENAME "));
    }

    @Test
    void aTextThatOnlyLooksLikeARenamedValueIsAChange() {
        String before = """
                CREATE TYPE state AS ENUM (
                'new');
                CREATE TABLE t (s state, note text, CONSTRAINT c CHECK (s = 'new' AND note = 'new'));
                """;
        String after = before.replace("'new'", "'fresh'").replace("ENUM (", "ENUM (\n-- pista:renamed-from 'new'");
        assertThat(steps(before, after)).anyMatch(sql -> sql.contains("note = 'fresh'"));
    }

    @Test
    void aCheckMustFollowItsRenamedColumn() {
        String before = "CREATE TABLE t (a integer, CONSTRAINT c CHECK (a > 0));";
        String after = "CREATE TABLE t (\n-- pista:renamed-from a\nb integer, z integer, CONSTRAINT c CHECK (z > 0));";
        assertThat(steps(before, after)).anyMatch(sql -> sql.contains("CHECK (z > 0)"));
        assertThat(steps(before, after.replace("z > 0", "b > 0"))).noneMatch(sql -> sql.contains("CHECK"));
    }

    @Test
    void aListOfStringsIsUnchangedOnlyIfAllOfItIs() {
        String table = "CREATE TABLE t (\"user\" %s, other text, CONSTRAINT c CHECK (%s));";
        String check = "\"user\" IN ('a', 'it''s')";
        for (String type : List.of("text", "varchar(8)")) {
            String before = table.formatted(type, check);
            assertThat(steps(before, before)).isEmpty();
            for (String other : List.of(
                    "user IN ('a', 'it''s')",
                    "other IN ('a', 'it''s')",
                    "\"user\" IN ('A', 'it''s')",
                    "\"user\" IN ('a' || 'it''s')",
                    "\"user\" NOT IN ('a', 'it''s')",
                    check + " OR other IN ('b', 'c')")) {
                assertThat(steps(before, table.formatted(type, other)))
                        .as(other)
                        .anyMatch(sql -> sql.contains(other));
            }
        }
    }

    @Test
    void aStarFollowsTheViewThatItReads() {
        assertThat(steps(SHOP, SHOP.replace("amount, code FROM", "amount, code, status FROM")))
                .hasSize(2)
                .allMatch(sql -> sql.startsWith("CREATE OR REPLACE VIEW"));
    }

    @Test
    void aViewThatUsesWhatThePlanCreatesIsStillReplacedInPlace() {
        String after = SHOP.replace("'paid');", "'paid', 'lost');")
                        .replace("status = 'new' ORDER", "status <> 'lost' AND grade(total) = 'a' ORDER")
                + """
                CREATE TYPE mark AS ENUM ('a');
                CREATE FUNCTION grade(n numeric) RETURNS mark LANGUAGE sql AS $$SELECT 'a'::mark$$;
                """;
        assertThat(steps(SHOP, after))
                .anyMatch(sql -> sql.startsWith("CREATE OR REPLACE VIEW public.recent"))
                .noneMatch(sql -> sql.startsWith("DROP"));
    }

    @Test
    void aColumnOfANewTypeReshapesAView() {
        String before = "CREATE TABLE t (a text); CREATE VIEW v AS SELECT a FROM t;";
        String after =
                "CREATE TYPE e AS ENUM ('x'); CREATE TABLE t (a text); CREATE VIEW v AS SELECT a::e AS a FROM t;";
        assertThat(steps(before, after)).anyMatch(sql -> sql.startsWith("DROP VIEW"));
    }

    @Test
    void needsNoPrivilegeAndNoPlpgsql() {
        try (TestDatabase database = TestPostgres.create(SHOP)) {
            String role = database.target().database() + "_nobody";
            database.execute(
                    "CREATE ROLE " + quote(role) + "; REVOKE ALL ON ALL FUNCTIONS IN SCHEMA public FROM PUBLIC");
            for (String more : List.of("SELECT", "REVOKE USAGE ON LANGUAGE plpgsql FROM PUBLIC")) {
                database.execute(more);
                try (PlanningSession session =
                        PlanningSession.open(database.targetAs(role), SCOPE, new Cancellation())) {
                    assertThat(steps(session, SHOP)).isEmpty();
                    assertThat(steps(session, SHOP.replace("'a%'", "lower('B%')")))
                            .hasSize(2);
                    assertThatThrownBy(() -> steps(session, SHOP.replace("'a%'", "nonsense()")))
                            .hasMessageContaining("function nonsense() does not exist");
                }
            }
        }
    }

    @Test
    void takesNoLockOnATable() throws SQLException {
        try (TestDatabase database = TestPostgres.create(SHOP);
                PlanningSession session = PlanningSession.open(database.target(), SCOPE, new Cancellation())) {
            session.snapshot();
            try (Connection blocker = database.session("BEGIN; LOCK orders, recent, everything")) {
                assertThat(steps(session, SHOP)).isEmpty();
                assertThat(blocker.isClosed()).isFalse();
            }
        }
    }

    @Test
    void keptAnswersFollowTheFiles() {
        try (TestDatabase database =
                        TestPostgres.create("CREATE TABLE t (a integer); CREATE VIEW v AS SELECT * FROM t;");
                PlanningSession session = PlanningSession.open(database.target(), SCOPE, new Cancellation())) {
            String view = "CREATE VIEW v AS SELECT * FROM t;";
            assertThat(steps(session, "CREATE TABLE t (a integer);" + view)).isEmpty();
            assertThat(steps(session, "CREATE TABLE t (a integer, b text);" + view))
                    .hasSize(2);
            assertThat(steps(session, "CREATE TABLE t (a integer);" + view)).isEmpty();
        }
    }

    @Test
    void asksOnceForAnyNumberOfTextsAndNotAgain() throws SQLException {
        String tables = IntStream.range(0, 30)
                .mapToObj(
                        "CREATE TABLE t%1$d (s text CHECK (s SIMILAR TO 'a%1$d'), d date DEFAULT '2020-1-1');"
                                ::formatted)
                .collect(joining());
        try (TestDatabase database = TestPostgres.create(SHOP + tables);
                Connection connection = database.connect()) {
            AtomicInteger statements = new AtomicInteger();
            Connection counted = (Connection) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                        statements.addAndGet(method.getName().endsWith("Statement") ? 1 : 0);
                        return method.invoke(connection, arguments);
                    });
            Planner planner = new Planner(new ServerSpeller(counted), ServerFacts.NONE);
            Snapshot snapshot = CatalogReader.read(connection, SCOPE.schemas());
            for (int run = 0; run < 2; run++) {
                assertThat(planner.plan(snapshot, parse(SHOP + tables).declarations(), OPTIONS)
                                .plan()
                                .steps())
                        .isEmpty();
                assertThat(statements).hasValue(1);
            }
            assertThat(connection.getAutoCommit()).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1); SELECT nextval('witness'); SELECT (1",
                "1; SELECT nextval('witness')",
                "nextval('witness')",
                "1 /*",
                "'",
                "E'\\0'",
                "1 --"
            })
    void aMalformedTextRunsNothingAndSpoilsNoOtherAnswer(String text) throws SQLException {
        try (TestDatabase database = TestPostgres.create("CREATE SEQUENCE witness");
                Connection connection = database.connect()) {
            Schema schema = StoredForms.read(database);
            Question odd = value("2", text, "integer");
            Question plain = value("'2020-01-01'::date", "'2020-1-1'", "date");
            Map<Question, Answer> answers = new ServerSpeller(connection)
                    .answer(List.of(odd, plain), new Speller.Context(schema, schema, Renames.NONE));
            assertThat(answers.get(odd)).isNotEqualTo(Answer.SAME);
            assertThat(answers.get(plain)).isEqualTo(Answer.SAME);
            assertThat(database.holds("SELECT NOT is_called FROM witness")).isTrue();
        }
    }

    @Test
    void aDefaultThatTheServerFreezesOrDropsSettles() {
        String table = "CREATE TABLE t (a timestamp DEFAULT 'now', b text DEFAULT NULL, c varchar(3) DEFAULT NULL);";
        assertThat(steps(table, table)).isEmpty();
        assertThat(steps(table.replace(" DEFAULT NULL", ""), table))
                .singleElement()
                .asString()
                .contains("c SET DEFAULT NULL");
    }

    @Test
    void aRuleMayUseTheColumnsOfItsOnlyRowBare() {
        String rule =
                "CREATE TABLE t (a bigint); CREATE RULE r AS ON INSERT TO t WHERE a IN (1, 2) DO INSTEAD NOTHING;";
        assertThat(steps(rule, rule)).isEmpty();
    }

    private static Question value(String current, String declared, String type) {
        return new Question.Value(
                new Expression(current), new Expression(declared), TypeRef.builtIn(type), SCOPE.searchPath());
    }

    private static List<String> steps(String before, String after) {
        try (TestDatabase database = TestPostgres.create(before);
                PlanningSession session = PlanningSession.open(database.target(), SCOPE, new Cancellation())) {
            return steps(session, after);
        }
    }

    private static List<String> steps(PlanningSession session, String declared) {
        return session.plan(parse(declared), OPTIONS).steps().stream()
                .map(Step::sql)
                .toList();
    }

    static ParsedFiles parse(String sql) {
        return new SchemaParser().parse(List.of(new SourceFile("schema.sql", sql)), SCOPE.searchPath());
    }
}

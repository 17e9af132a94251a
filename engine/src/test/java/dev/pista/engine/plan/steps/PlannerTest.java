package dev.pista.engine.plan.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.PlanOptions.Switch;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.TransactionObstacle;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.session.PlanningSession;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a plan leaves out, groups, warns of and refuses. That plans reach their schema is for the migration cases. */
class PlannerTest {
    private static final Scope SCOPE = Scope.of(List.of("public"), Set.of(Scope.Managed.ROUTINES));
    private static final String UNDER_A_VIEW =
            "CREATE TABLE t (a integer); CREATE VIEW v AS SELECT a FROM t; CREATE POLICY p ON t USING (a > 0);";

    @Test
    void aGroupWithoutConsentIsSkippedWholeAndNamed() {
        Plan plan =
                plan(UNDER_A_VIEW, UNDER_A_VIEW.replace("(a integer)", "(a bigint, b text)"), PlanOptions.of(SCOPE));

        assertThat(sql(plan)).containsExactly("ALTER TABLE public.t ADD COLUMN b text;");
        assertThat(plan.skipped())
                .extracting(SkippedDrop::sql, SkippedDrop::kind)
                .containsExactly(tuple("DROP VIEW public.v;", DropKind.VIEW));
        assertThat(plan.warnings())
                .singleElement()
                .extracting(Diagnostic::message)
                .asString()
                .contains("public.t.a", "--allow-drop=view");
    }

    @Test
    void allowingTheOneDropRunsTheGroupAsOneTransaction() {
        PlanOptions options = new PlanOptions(
                SCOPE,
                Set.of(),
                Set.of(new PlanOptions.Allowed(DropKind.VIEW, ObjectId.of(Kind.VIEW, new Name("public", "v")))),
                Set.of());
        Plan plan = plan(UNDER_A_VIEW, UNDER_A_VIEW.replace("integer", "bigint"), options);

        assertThat(plan.steps()).hasSize(5).extracting(Step::group).containsOnly(1);
        assertThat(plan.skipped()).isEmpty();
    }

    @Test
    void anIndexDoesNotPartAKeyFromItsBulkAlter() {
        Plan plan = plan(
                "CREATE TABLE t (a integer);",
                "-- pista:bulk-alter\nCREATE TABLE t (a integer, b text UNIQUE); CREATE INDEX i ON t (a);",
                PlanOptions.of(SCOPE));

        assertThat(sql(plan))
                .containsExactly(
                        "ALTER TABLE public.t\n  ADD COLUMN b text,\n  ADD CONSTRAINT t_b_key UNIQUE (b);",
                        "CREATE INDEX i ON public.t USING btree (a);");
    }

    @Test
    void theConcurrentIndexOfAChangedViewFollowsItsTransaction() {
        String view = "CREATE MATERIALIZED VIEW m AS SELECT 1 AS a; CREATE VIEW v AS SELECT a FROM m;"
                + "CREATE INDEX CONCURRENTLY i ON m (a);";
        Plan plan = plan(view.replace(" CONCURRENTLY", ""), view.replace("1", "2"), allowing(DropKind.VIEW));

        assertThat(plan.steps()).extracting(Step::group).containsExactly(1, 1, 1, 1, 0);
        assertThat(sql(plan)).endsWith("CREATE INDEX CONCURRENTLY i ON public.m USING btree (a);");
    }

    @Test
    void whatAFilterHidesIsNotListedAsIgnored() {
        Scope scope = new Scope(List.of("public"), Set.of(), List.of(), List.of("a"), List.of(), List.of(), false);
        String files = "-- pista:ignore\nCREATE TABLE a ();\n-- pista:ignore\nCREATE TABLE b ();";

        assertThat(plan("", files, PlanOptions.of(scope)).ignored()).containsExactly("public.b");
    }

    @Test
    void aSkippedDropHoldsBackTheDropOfWhatItUses() {
        Plan plan = plan(
                "CREATE TYPE e AS ENUM ('a'); CREATE TABLE t (id integer, c e);",
                "CREATE TABLE t (id integer);",
                allowing(DropKind.ENUM));

        assertThat(plan.steps()).isEmpty();
        assertThat(plan.skipped()).hasSize(2).extracting(SkippedDrop::kind).containsOnly(DropKind.COLUMN);
    }

    @Test
    void aRemovedEnumValueAndASerialsSequenceNeedConsent() {
        Plan plan = plan(
                "CREATE TYPE e AS ENUM ('a', 'b'); CREATE TABLE t (id serial, c e);",
                "CREATE TYPE e AS ENUM ('a'); CREATE TABLE t (id integer GENERATED ALWAYS AS IDENTITY, c e);",
                PlanOptions.of(SCOPE));

        assertThat(plan.steps()).isEmpty();
        assertThat(plan.skipped())
                .extracting(SkippedDrop::kind)
                .containsExactlyInAnyOrder(DropKind.ENUM, DropKind.SEQUENCE);
    }

    @Test
    void aConcurrentIndexInTheWayStaysOutsideTheGroup() {
        String schema = """
                CREATE FUNCTION f(integer) RETURNS integer LANGUAGE sql IMMUTABLE AS 'SELECT $1';
                CREATE TABLE t (a integer);
                -- pista:concurrently
                CREATE INDEX i ON t (f(a));
                CREATE VIEW v AS SELECT f(a) FROM t;
                """;
        Plan plan = plan(
                schema, schema.replace("RETURNS integer", "RETURNS bigint"), allowing(DropKind.VIEW, DropKind.ROUTINE));

        assertThat(plan.steps()).extracting(Step::group).containsExactly(0, 1, 1, 1, 1, 0);
        assertThat(plan.obstacles()).containsExactly(TransactionObstacle.CONCURRENT_INDEX);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            numeric(9,4) | numeric(9,2) | true
            numeric(9,2) | numeric(12,4) | false
            real | bigint | true
            bigint | integer | false
            timestamptz | date | true
            timestamp(3) | timestamp | false
            timestamp | timestamp(0) | true
            """)
    void aChangeThatCanRoundChecksTheRows(String from, String to, boolean loses) {
        Step step = plan("CREATE TABLE t (a " + from + ");", "CREATE TABLE t (a " + to + ");", PlanOptions.of(SCOPE))
                .steps()
                .get(0);

        assertThat(step.cautions().stream().anyMatch(caution -> caution.type() == Caution.Type.CHECKS_VALUES))
                .isEqualTo(loses);
    }

    @Test
    void aCastNeverCutsAString() {
        Plan plan = plan(
                "CREATE TABLE t (a text, b text, c uuid);",
                "CREATE TABLE t (a char(3), b bit(3), c integer);",
                PlanOptions.of(SCOPE));

        assertThat(sql(plan))
                .containsExactly(
                        "ALTER TABLE public.t ALTER COLUMN a SET DATA TYPE character(3);",
                        "ALTER TABLE public.t ALTER COLUMN b SET DATA TYPE bit(3) USING b::\"bit\";",
                        "ALTER TABLE public.t ALTER COLUMN c SET DATA TYPE integer USING c::text::integer;");
    }

    @Test
    void aBlockingStepOffersItsOnlineFormOrSaysThatItHasNone() {
        Plan plan = plan(
                "CREATE TABLE t (a integer, b integer);",
                "CREATE TABLE t (a bigint, b integer NOT NULL CHECK (b > 0), c integer NOT NULL); CREATE INDEX ON t (b);",
                PlanOptions.of(SCOPE));

        assertThat(plan.steps())
                .extracting(step -> step.onlineEdit() == null
                        ? step.cautions().get(0).type().name()
                        : step.onlineEdit().directive())
                .containsExactly("NO_ONLINE_FORM", "online", "not-null-via-check", "online", "concurrently");
    }

    @Test
    void onlineAChangedIndexIsBuiltBeforeTheOldOneGoes() {
        Plan plan = plan(
                "CREATE TABLE t (a integer); CREATE INDEX i ON t (a);",
                "CREATE TABLE t (a integer); CREATE INDEX i ON t (a DESC);",
                new PlanOptions(SCOPE, Set.of(), Set.of(), Set.of(Switch.ONLINE)));

        assertThat(sql(plan))
                .containsExactly(
                        "CREATE INDEX CONCURRENTLY i_pista_new ON public.t USING btree (a DESC);",
                        "DROP INDEX CONCURRENTLY public.i;",
                        "ALTER INDEX public.i_pista_new RENAME TO i;");
    }

    @Test
    void anEnumValueThatIsAddedAndUsedRulesOutOneTransaction() {
        String before = "CREATE TYPE e AS ENUM ('a'); CREATE TABLE t (c e);";
        String added = before.replace("'a'", "'a', 'b'");

        assertThat(plan(before, added, PlanOptions.of(SCOPE)).obstacles()).isEmpty();
        assertThat(plan(before, added.replace("c e", "c e DEFAULT 'b'"), PlanOptions.of(SCOPE))
                        .obstacles())
                .containsExactly(TransactionObstacle.NEW_ENUM_VALUE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            CREATE TABLE t (a serial) | CREATE TABLE t (a int GENERATED ALWAYS AS IDENTITY) PARTITION BY LIST (a) | its column a also gets another sequence
            CREATE TABLE t (a int); CREATE TABLE u (r t) | CREATE TABLE t (a int) PARTITION BY LIST (a); CREATE TABLE u (r t) | column public.u.r depends on it
            CREATE TABLE t (a int); CREATE VIEW v AS SELECT a FROM t | CREATE VIEW v AS SELECT a FROM t | cannot drop table public.t: view public.v depends on it
            CREATE TABLE t (a int); CREATE VIEW v AS SELECT a FROM t | CREATE VIEW v AS SELECT a FROM t WHERE a > 0 | cannot drop table public.t: view public.v depends on it
            CREATE TABLE t (a int) | CREATE FOREIGN DATA WRAPPER w; CREATE SERVER s FOREIGN DATA WRAPPER w; CREATE FOREIGN TABLE t (a int) SERVER s | cannot change whether table public.t is foreign
            CREATE SEQUENCE s; SELECT setval('s', 50) | CREATE SEQUENCE s MAXVALUE 10 | it stands at 50
            CREATE TYPE r AS RANGE (subtype = int); CREATE TABLE t (a r) | CREATE TYPE r AS RANGE (subtype = int8); CREATE TABLE t (a r) | cannot change range type public.r
            CREATE TABLE a (n int); CREATE TABLE b (n int); CREATE TABLE c () INHERITS (a, b) | CREATE TABLE a (n int8); CREATE TABLE b (n int8); CREATE TABLE c () INHERITS (a, b) | public.c also inherits that column from public.b
            CREATE TABLE t (a int); CREATE TABLE h (r t) | CREATE TABLE t (a int, b int DEFAULT 1); CREATE TABLE h (r t) | cannot add and fill column public.t.b while public.h.r stores rows of public.t
            CREATE TABLE t (a int); CREATE TYPE p AS (r t); CREATE TABLE h (r p[]) | CREATE UNLOGGED TABLE t (a int); CREATE TYPE p AS (r t); CREATE TABLE h (r p[]) | cannot rewrite table public.t while public.h.r stores
            CREATE TABLE t (a int); CREATE TABLE c () INHERITS (t); CREATE TABLE h (r c) | CREATE TABLE t (a int8); CREATE TABLE c () INHERITS (t); CREATE TABLE h (r c) | while public.h.r stores rows of public.c
            CREATE FUNCTION soundex(text) RETURNS text RETURN $1 | CREATE EXTENSION fuzzystrmatch | it has a member with the name of function public.soundex(text)
            CREATE DOMAIN citext AS text | CREATE EXTENSION citext | it has a member with the name of domain public.citext
            CREATE TABLE t (a int) PARTITION BY LIST (a); CREATE TABLE d PARTITION OF t DEFAULT; INSERT INTO t VALUES (1) | CREATE TABLE t (a int) PARTITION BY LIST (a); CREATE TABLE d PARTITION OF t DEFAULT; CREATE TABLE p PARTITION OF t FOR VALUES IN (1) | the default partition public.d holds rows that belong in public.p
            CREATE FUNCTION f(int) RETURNS int IMMUTABLE RETURN $1 + 1; CREATE TABLE t (a int) PARTITION BY LIST (f(a)); CREATE TABLE p PARTITION OF t DEFAULT; INSERT INTO t VALUES (1) | CREATE FUNCTION f(int) RETURNS int IMMUTABLE RETURN $1 + 2; CREATE TABLE t (a int) PARTITION BY LIST (f(a)); CREATE TABLE p PARTITION OF t DEFAULT | the partition key of public.t uses it
            """)
    void anImpossibleChangeIsRefusedByName(String before, String after, String message) {
        assertThatThrownBy(() -> plan(before, after, allowing(DropKind.values())))
                .isInstanceOf(PistaException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aColumnFromTwoParentsIsNotRenamed() {
        String others = "CREATE TABLE b (n int); CREATE TABLE c () INHERITS (a, b);";

        assertThatThrownBy(() -> plan(
                        "CREATE TABLE a (n int);" + others,
                        "CREATE TABLE a (\n-- pista:renamed-from n\nm int);" + others,
                        allowing()))
                .hasMessageContaining("cannot rename public.a.n: public.c also inherits");
    }

    @Test
    void aTypeChangeThatPostgres18FailsAtIsRefusedThere() {
        String schema = "CREATE TABLE a (n %1$s NOT NULL); CREATE TABLE c (n %1$s NOT NULL) INHERITS (a)";
        Assumptions.assumeTrue(TestPostgres.majorVersion() >= 18);

        assertThatThrownBy(() -> plan(schema.formatted("int"), schema.formatted("int8"), allowing()))
                .hasMessageContaining("public.c repeats its NOT NULL");
    }

    @Test
    void aFormerlyGeneratedColumnIsNotLostWithItsFunctionOnPostgres14() {
        Assumptions.assumeTrue(TestPostgres.majorVersion() == 14);
        String schema =
                "CREATE FUNCTION rate() RETURNS %s IMMUTABLE RETURN 2; CREATE TABLE log (id int, cost bigint %s)";

        assertThatThrownBy(() -> plan(
                        schema.formatted("int", "GENERATED ALWAYS AS (id * rate()) STORED"),
                        schema.formatted("bigint", ""),
                        allowing(DropKind.values())))
                .hasMessageContaining("PostgreSQL 14 would drop column public.log.cost");
    }

    @Test
    void aFunctionDoesNotTakeThePlaceOfAMemberThatGoes() {
        PlanOptions options = new PlanOptions(
                Scope.of(List.of("public"), Set.of(Scope.Managed.values())),
                Set.of(DropKind.EXTENSION),
                Set.of(),
                Set.of());
        String before = "CREATE EXTENSION fuzzystrmatch";

        assertThatThrownBy(() -> plan(before, "CREATE FUNCTION soundex(text) RETURNS text RETURN $1", options))
                .hasMessageContaining("while extension fuzzystrmatch has a member of that name");
        assertThat(plan(before, "CREATE FUNCTION soundex(int) RETURNS int RETURN $1", options)
                        .steps())
                .hasSize(2);
    }

    private static PlanOptions allowing(DropKind... kinds) {
        return new PlanOptions(SCOPE, Set.of(kinds), Set.of(), Set.of());
    }

    private static Plan plan(String before, String after, PlanOptions options) {
        try (TestDatabase database = TestPostgres.create(before);
                PlanningSession session = PlanningSession.open(database.target(), SCOPE, new Cancellation())) {
            return session.plan(
                    new SchemaParser().parse(List.of(new SourceFile("schema.sql", after)), SCOPE.searchPath()),
                    options);
        }
    }

    private static List<String> sql(Plan plan) {
        return plan.steps().stream().map(Step::sql).toList();
    }
}

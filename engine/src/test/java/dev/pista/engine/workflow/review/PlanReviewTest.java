package dev.pista.engine.workflow.review;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.locks.LockAnalyzer;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.workflow.preflight.Preflight;
import dev.pista.engine.workflow.preflight.StepFinding;
import dev.pista.engine.workflow.session.PlanningSession;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class PlanReviewTest {
    static PlanReview review(TestDatabase database, String schema, PlanOptions options, Change... leftOut) {
        try (PlanningSession session = PlanningSession.open(database.target(), options.scope(), new Cancellation())) {
            return PlanReview.of(session, session.declarations(Plans.parse(schema)), options, Set.of(leftOut));
        }
    }

    private static PlanReview review(String before, String after, PlanOptions.Switch... switches) {
        try (TestDatabase database = TestPostgres.create(before)) {
            return review(database, after, Plans.options(switches));
        }
    }

    @Test
    void ordersTablesByLockWorkAndSize() {
        PlanReview review = review("""
                CREATE TABLE big (id int); INSERT INTO big SELECT generate_series(1, 60000);
                CREATE TABLE small (id int); INSERT INTO small VALUES (1);
                CREATE TABLE empty (id int);
                CREATE TABLE brief (id int);
                CREATE TABLE indexed AS TABLE big;
                CREATE TABLE losing (id int, note text); INSERT INTO losing VALUES (1, 'a');
                CREATE TABLE parted (k int, id int) PARTITION BY LIST (k);
                CREATE TABLE part_1 PARTITION OF parted FOR VALUES IN (1);
                ANALYZE;
                CREATE TABLE part_2 PARTITION OF parted FOR VALUES IN (2);
                CREATE TABLE never (id int);
                """, """
                CREATE TABLE big (id bigint, a int, b int); CREATE INDEX ON big (a);
                CREATE TABLE small (id bigint);
                CREATE TABLE empty (id bigint);
                CREATE TABLE brief (id int, a int);
                CREATE TABLE indexed (id int); CREATE INDEX CONCURRENTLY ON indexed (id);
                CREATE TABLE losing (id int);
                CREATE TABLE parted (k int, id bigint) PARTITION BY LIST (k);
                CREATE TABLE part_1 PARTITION OF parted FOR VALUES IN (1);
                CREATE TABLE part_2 PARTITION OF parted FOR VALUES IN (2);
                CREATE TABLE never (id bigint);
                CREATE TABLE fresh (id int);
                """);
        assertThat(review.tables())
                .extracting(table -> table.id().name() + ": " + table.risk().level() + ", "
                        + table.risk().label().replaceAll("\\d+", "N"))
                .containsExactly(
                        "big: HIGH, rewrite, N kB",
                        "losing: BRIEF, brief lock",
                        "never: UNKNOWN, rewrite, size unknown",
                        "parted: UNKNOWN, rewrite, size unknown",
                        "small: LOW, rewrite, small",
                        "empty: LOW, rewrite, empty",
                        "brief: BRIEF, brief lock",
                        "indexed: ONLINE, online scan, N kB",
                        "fresh: NONE, blocks nothing");
        assertThat(review.tables().get(0).changes()).isEqualTo("changes column id; adds 2 columns, 1 index");
        assertThat(review.tables().get(1).losses()).singleElement().asString().contains("losing.note");
        assertThat(review.tables().get(8).changes()).isEqualTo("new table");
    }

    @Test
    void aTableThatWasFilledSinceItWasAnalyzedIsNotCalledEmpty() {
        try (TestDatabase database = TestPostgres.create("CREATE TABLE t (id int); ANALYZE t;")) {
            database.execute("INSERT INTO t SELECT generate_series(1, 100)");
            database.await("SELECT pg_stat_get_live_tuples('t'::regclass) > 0");
            assertThat(review(database, "CREATE TABLE t (id bigint);", Plans.options())
                            .risk(0)
                            .label())
                    .isEqualTo("rewrite, size unknown");
        }
    }

    @Test
    void aBriefLockLastsAsLongAsItsTransaction() {
        PlanReview review = review(
                """
                CREATE TABLE a (id int); CREATE TABLE z (id int);
                CREATE TABLE big (id int); INSERT INTO big SELECT generate_series(1, 60000); ANALYZE;
                """, "CREATE TABLE a (id int, x int); CREATE TABLE big (id bigint); CREATE TABLE z (id int, x int);");
        Function<PlanReview, List<String>> high = some -> some.tables().stream()
                .filter(table -> table.risk().level() == Risk.Level.HIGH)
                .map(table -> table.id().name())
                .toList();
        assertThat(high.apply(review)).containsExactly("big");
        assertThat(high.apply(review.showing(LockAnalyzer.asOneTransaction(review.plan()))))
                .containsExactly("big", "a");
    }

    @Test
    void aRebuildIsOneItemWithItsReason() {
        String rest = "CREATE VIEW v AS SELECT id FROM t; COMMENT ON VIEW v IS 'kept';";
        PlanReview review = review("CREATE TABLE t (id int);" + rest, "CREATE TABLE t (id bigint);" + rest);
        assertThat(review.items()).hasSize(2);
        Item rebuild = review.items().get(0);
        assertThat(rebuild.title()).isEqualTo("Rebuild view public.v, because it depends on column public.t.id");
        assertThat(rebuild.numbers()).isEqualTo("1, 3–4");
        assertThat(rebuild.changes()).isEqualTo(review.items().get(1).changes());
    }

    @Test
    void theHelpersOfAnOnlineFormServeTheirObject() {
        PlanReview review = review(
                "CREATE TABLE t (a int, b int); CREATE INDEX i ON t (a);",
                "CREATE TABLE t (a int NOT NULL, b int); CREATE INDEX i ON t (a, b);",
                PlanOptions.Switch.ONLINE);
        assertThat(review.items())
                .extracting(item -> String.valueOf(item.object()))
                .containsOnly("column public.t.a", "index public.i");
        assertThat(review.items())
                .filteredOn(item -> item.form() == Item.Form.REBUILD)
                .singleElement()
                .satisfies(item -> assertThat(item.steps()).hasSizeGreaterThan(2));
    }

    @Test
    void anOnlineRewriteIsOneItemThatCanBeLeftOut() {
        String schema = """
                CREATE TABLE a (id %1$s PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY, a %1$s REFERENCES a);
                CREATE VIEW v AS SELECT id FROM a;
                """;
        PlanOptions online = Plans.options(PlanOptions.Switch.ONLINE);
        try (TestDatabase database = TestPostgres.create(
                schema.formatted("int") + "INSERT INTO a VALUES (1); INSERT INTO b VALUES (1, 1); ANALYZE;")) {
            String after = schema.formatted("bigint") + "CREATE TABLE c (id int);";
            PlanReview review = review(database, after, online);
            Item rewrite = review.items().stream()
                    .filter(item -> item.form() == Item.Form.ONLINE_REWRITE)
                    .findFirst()
                    .orElseThrow();
            assertThat(review.items())
                    .extracting(Item::title)
                    .containsExactlyInAnyOrder(rewrite.title(), "Create table public.c");
            assertThat(rewrite.risk().level()).isEqualTo(Risk.Level.BRIEF);
            assertThat(review.tables())
                    .extracting(table -> table.id().name() + ": " + table.changes())
                    .contains("a: rewrites the table", "b: rewrites the table");
            assertThat(review(database, after, online, rewrite.changes().toArray(Change[]::new))
                            .items())
                    .extracting(Item::title)
                    .containsExactly("Create table public.c");
        }
    }

    @Test
    void showsTheBodyThatAReplacementLosesAndNoDropThatIsSkipped() {
        String function = "CREATE FUNCTION f() RETURNS int LANGUAGE sql AS $$ SELECT %s $$;";
        try (TestDatabase database =
                TestPostgres.create("CREATE TABLE t (a int, gone int);" + function.formatted("2 /* hotfix */"))) {
            PlanReview review = review(
                    database, "CREATE TABLE t (a int, b int);" + function.formatted("1"), PlanOptions.of(Plans.PUBLIC));
            PlanReview.BeforeAndAfter routine =
                    review.definitions(ObjectId.routine(new Name("public", "f"), List.of()));
            assertThat(routine.before()).contains("hotfix");
            assertThat(routine.after()).contains("SELECT 1").doesNotContain("hotfix");
            PlanReview.BeforeAndAfter table =
                    review.definitions(review.tables().get(0).id());
            assertThat(table.after()).contains("b integer");
            assertThat(table.before()).doesNotContain("b integer");
            assertThat(table.before().contains("gone")).isEqualTo(table.after().contains("gone"));
        }
    }

    @Test
    void findingsSitOnTheirStepsWithAFix() {
        try (TestDatabase database = TestPostgres.create("CREATE TABLE t (a int); INSERT INTO t VALUES (NULL);");
                PlanningSession session = PlanningSession.open(database.target(), Plans.PUBLIC, new Cancellation())) {
            Declarations declared =
                    session.declarations(Plans.parse("CREATE TABLE t (a int NOT NULL DEFAULT 7, b int NOT NULL);"));
            PlanReview review = PlanReview.of(session, declared, Plans.options(), Set.of());
            Findings findings = Findings.of(
                    review, Preflight.check(session, review.blueprint(), Duration.ofSeconds(30), new Cancellation()));
            assertThat(findings.on(review.tables().get(0)))
                    .allMatch(StepFinding::fails)
                    .extracting(finding -> Findings.fix(review, finding).orElseThrow())
                    .extracting(fix ->
                            fix instanceof Findings.Fix.Line line ? line.text() : ((Findings.Fix.Statement) fix).sql())
                    .containsExactlyInAnyOrder("UPDATE public.t SET a = 7 WHERE a IS NULL;", "-- pista:backfill ");
        }
    }
}

package dev.pista.engine.workflow.review;

import static dev.pista.engine.workflow.review.PlanReviewTest.review;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.util.List;
import org.junit.jupiter.api.Test;

class PartialPlanTest {
    private static Change column(String table, String name) {
        return new Change.OfObject(ObjectId.member(Kind.COLUMN, new Name("public", table), name));
    }

    private static List<String> sql(PlanReview review) {
        return review.plan().steps().stream().map(Step::sql).toList();
    }

    @Test
    void namesAndLeavesOutWhatDependsOnAChange() {
        String after = """
                CREATE TABLE t (id int, a int, b int);
                CREATE INDEX on_a ON t (a);
                CREATE VIEW v AS SELECT a FROM t;
                -- pista:execute
                UPDATE t SET a = 1;
                -- pista:execute
                UPDATE t SET b = 1;
                """;
        try (TestDatabase database = TestPostgres.create("CREATE TABLE t (id int);")) {
            PlanReview review = review(database, after, Plans.options(), column("t", "a"));
            assertThat(sql(review))
                    .containsExactly("ALTER TABLE public.t ADD COLUMN b integer;", "UPDATE t SET b = 1;");
            assertThat(review.leftOut())
                    .extracting(LeftOut::label, LeftOut::needs)
                    .containsExactly(
                            tuple("the new column public.t.a", null),
                            tuple("the new index public.on_a", "the new column public.t.a"),
                            tuple("the new view public.v", "the new column public.t.a"),
                            tuple("the statement UPDATE t SET a = 1;", "the new column public.t.a"));

            Change index = new Change.OfObject(ObjectId.of(Kind.INDEX, new Name("public", "on_a")));
            Change[] others = review.changes().allBut(List.of(index)).toArray(Change[]::new);
            assertThat(sql(review(database, after, Plans.options(), others)))
                    .hasSize(2)
                    .noneMatch(sql -> sql.contains(" b "));
        }
    }

    @Test
    void plansAgainSoThatRebuildsAndLabelsFollow() {
        String view = "CREATE VIEW v AS SELECT id FROM t;";
        try (TestDatabase database = TestPostgres.create("CREATE TABLE t (id int);" + view)) {
            PlanReview review =
                    review(database, "CREATE TABLE t (id bigint, a int);" + view, Plans.options(), column("t", "id"));
            assertThat(sql(review)).containsExactly("ALTER TABLE public.t ADD COLUMN a integer;");
            assertThat(review.risk(0).level()).isEqualTo(Risk.Level.BRIEF);
        }
    }

    @Test
    void keepsWhatIsIgnoredAndNeedsConsentAsBefore() {
        String before = "CREATE TABLE t (id int); CREATE TABLE ignored (id int); CREATE TABLE gone (id int);";
        String after = "CREATE TABLE t (id int, a int, b int);\n-- pista:ignore\nCREATE TABLE ignored (id text);";
        try (TestDatabase database = TestPostgres.create(before)) {
            PlanReview review = review(database, after, PlanOptions.of(Plans.PUBLIC), column("t", "a"));
            assertThat(sql(review)).containsExactly("ALTER TABLE public.t ADD COLUMN b integer;");
            assertThat(review.plan().skipped()).extracting(SkippedDrop::sql).containsExactly("DROP TABLE public.gone;");
            assertThat(review.plan().ignored()).containsExactly("public.ignored");
        }
    }

    @Test
    void anOldBodyThatStaysKeepsWhatItReads() {
        String function =
                "CREATE FUNCTION f() RETURNS int LANGUAGE plpgsql AS $$ BEGIN RETURN (SELECT %s FROM t); END $$;";
        try (TestDatabase database =
                TestPostgres.create("CREATE TABLE t (id int, old int, unused int);" + function.formatted("old"))) {
            Change replace = new Change.OfObject(ObjectId.routine(new Name("public", "f"), List.of()));
            assertThat(sql(review(
                            database, "CREATE TABLE t (id int);" + function.formatted("id"), Plans.options(), replace)))
                    .containsExactly("ALTER TABLE public.t DROP COLUMN unused;");
        }
    }

    @Test
    void aNewExtensionTakesAlongWhatMayUseIt() {
        String after = """
                CREATE EXTENSION pg_trgm; CREATE EXTENSION citext;
                CREATE TABLE t (name text, id int, plain int, mail citext);
                CREATE INDEX by_plain ON t (plain);
                CREATE INDEX by_name ON t USING gin (name gin_trgm_ops);
                """;
        try (TestDatabase database = TestPostgres.create("CREATE TABLE t (name text, id int);")) {
            assertThat(sql(review(
                            database,
                            after,
                            Plans.options(),
                            new Change.OfObject(ObjectId.global(Kind.EXTENSION, "citext")))))
                    .noneMatch(sql -> sql.contains("citext"))
                    .anyMatch(sql -> sql.contains("by_plain"));
        }
    }

    @Test
    void aRenameTakesAlongWhatUsesTheNewName() {
        String before = """
                CREATE TABLE t (old int); CREATE VIEW v AS SELECT old AS x FROM t;
                CREATE FUNCTION f() RETURNS int LANGUAGE plpgsql AS $$ BEGIN RETURN (SELECT old FROM t); END $$;
                """;
        String after = """
                CREATE TABLE t (
                    -- pista:renamed-from old
                    fresh int,
                    other int);
                CREATE VIEW v AS SELECT fresh AS x FROM t;
                CREATE FUNCTION f() RETURNS int LANGUAGE plpgsql AS $$ BEGIN RETURN (SELECT fresh FROM t); END $$;
                """;
        try (TestDatabase database = TestPostgres.create(before)) {
            assertThat(sql(review(database, after, Plans.options(), column("t", "fresh"))))
                    .containsExactly("ALTER TABLE public.t ADD COLUMN other integer;");
        }
    }
}

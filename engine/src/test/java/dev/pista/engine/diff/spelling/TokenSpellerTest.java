package dev.pista.engine.diff.spelling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.workflow.session.OfflinePlanner;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenSpellerTest {
    private static final String TABLES = """
            CREATE TABLE t (id integer, n numeric, v varchar(9), s text);
            CREATE TABLE o (t_id integer, x bigint);
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            id > 0 AND NOT s IS NULL            | (((ID > 0)) and (not ("s" is null)))
            v IN ('a', 'b')                     | (v)::text = ANY ((ARRAY['a'::character varying, 'b'::character varying])::text[])
            v NOT IN ('a', 'b')                 | v::text <> ALL (ARRAY['a'::varchar::text, 'b'::varchar::text])
            id BETWEEN -1 AND 5                 | (id >= '-1'::integer) AND (id <= 5)
            n != 0                              | t.n <> (0)::numeric
            lower(v) LIKE 'a%'                  | lower((v)::text) ~~ 'a%'::text
            CAST(id AS int8) > 0                | id::bigint > 0
            """)
    void seesThroughTheUsualRewrites(String first, String second) {
        String check = "ALTER TABLE t ADD CONSTRAINT c CHECK (%s);";
        assertThat(steps(TABLES + check.formatted(first), TABLES + check.formatted(second)))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT id, x FROM t JOIN o ON t_id = id    | SELECT t.id AS id, o.x FROM (public.t INNER JOIN public.o ON ((o.t_id = t.id))) | none
            SELECT id FROM t                           | SELECT id FROM t WHERE s <> ''        | replaced
            SELECT id, count(*) FROM t GROUP BY id     | SELECT id, count(*), max(n) FROM t GROUP BY id | replaced
            SELECT * FROM o                            | SELECT t_id, x, 1 AS one FROM o       | replaced
            SELECT id AS k FROM t                      | SELECT t_id k FROM o                  | replaced
            SELECT id AS k FROM t                      | SELECT x AS k FROM o                  | rebuilt
            SELECT id, s FROM t                        | SELECT s, id FROM t                   | rebuilt
            SELECT id + 1 AS k FROM t                  | SELECT id + 1.5 AS k FROM t           | rebuilt
            SELECT id FROM t                           | SELECT id FROM t UNION SELECT x FROM o | rebuilt
            """)
    void tellsWhetherAViewKeepsItsColumns(String before, String after, String outcome) {
        List<String> steps = steps(TABLES + "CREATE VIEW w AS " + before, TABLES + "CREATE VIEW w AS " + after);
        assertThat(List.of("none", "replaced", "rebuilt").get(steps.size())).isEqualTo(outcome);
    }

    @Test
    void aStarFollowsItsTable() {
        String views = "CREATE VIEW w AS SELECT * FROM o;";
        assertThat(steps(TABLES + views, TABLES.replace("x bigint", "x bigint, y text") + views))
                .hasSize(2)
                .noneMatch(sql -> sql.startsWith("DROP"));
    }

    @Test
    void aRenamedColumnChangesNoText() {
        String before =
                "CREATE TABLE t (\na integer CONSTRAINT c CHECK (a > 0)); CREATE VIEW w AS SELECT a AS k FROM t;";
        String after = before.replaceAll("\\ba\\b", "b").replace("(\n", "(\n-- pista:renamed-from a\n");
        assertThat(steps(before, after)).singleElement().asString().contains("RENAME COLUMN");
    }

    @Test
    void deepNestingIsComparedAsTokens() {
        String deep = "(".repeat(20_000) + "1" + ")".repeat(20_000);
        Question same = new Question.Value(new Expression(deep), new Expression(" " + deep), TypeRef.TEXT, List.of());
        Question other = new Question.Value(new Expression(deep), new Expression("2"), TypeRef.TEXT, List.of());
        assertThat(new TokenSpeller()
                        .answer(List.of(same, other), new Speller.Context(Schema.EMPTY, Schema.EMPTY, Renames.NONE))
                        .values())
                .containsExactlyInAnyOrder(Answer.SAME, Answer.UNVERIFIED);
    }

    private static List<String> steps(String before, String after) {
        PlanOptions options =
                new PlanOptions(Scope.of(List.of("public"), Set.of()), DropKind.all(), Set.of(), Set.of());
        return OfflinePlanner.plan(
                        ServerSpellerTest.parse(before).declarations(),
                        ServerSpellerTest.parse(after).declarations(),
                        options)
                .steps()
                .stream()
                .map(Step::sql)
                .toList();
    }
}

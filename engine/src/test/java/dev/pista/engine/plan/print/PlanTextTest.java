package dev.pista.engine.plan.print;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pista.engine.plan.Census;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.RelationLock;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.TableSize;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.SourceFile;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PlanTextTest {
    private static final Name ORDERS = new Name("public", "orders");
    private static final Name USERS = new Name("public", "position");
    private static final Effect REWRITE = new Effect(
            ORDERS,
            LockMode.ACCESS_EXCLUSIVE,
            Work.REWRITE,
            new TableSize(2_000_000, 210L << 20, "2026-09-09"),
            3,
            1,
            0);
    private static final Effect LOCK = new Effect(USERS, LockMode.SHARE_ROW_EXCLUSIVE, Work.NONE, null, 0, 0, 0);

    private static Step step(String sql, int group, Effect... effects) {
        Impact impact = new Impact(List.of(effects), List.of(), List.of());
        return new Step(
                null,
                sql,
                "why",
                null,
                null,
                Step.Role.DDL,
                group,
                List.of(),
                null,
                List.of(),
                impact,
                List.of(),
                null,
                null);
    }

    private static Plan plan(List<SkippedDrop> skipped, Step... steps) {
        List<String> path = List.of("public");
        Census census = new Census(1, 0, 0, 0, 0, 0, null);
        return new Plan(path, path, census, List.of(steps), skipped, List.of(), List.of(), List.of(), List.of());
    }

    @Test
    void explainsWorkAndTheLocksBesideIt() {
        Plan plan = plan(List.of(), step("A;", 0, LOCK, REWRITE), step("B;", 0, LOCK), step("C;", 0));
        assertThat(PlanText.of(plan, PlanText.Detail.LOCKS_AND_SIZES).body())
                .containsExactly(
                        "-- rewrite, blocks reads and writes: public.orders (~2,000,000 rows, 210 MB, as of 2026-09-09,"
                                + " 3 indexes rebuilt, 1 partition)",
                        "-- also locks, blocks writes: public.position",
                        "A;",
                        "-- brief, blocks writes: public.position",
                        "B;",
                        "C;");
    }

    @Test
    void aHeldLockIsMentionedOnlyIfTheStepWouldNotTakeItAnyway() {
        List<RelationLock> held = List.of(
                new RelationLock(ORDERS, LockMode.ACCESS_EXCLUSIVE),
                new RelationLock(USERS, LockMode.ACCESS_EXCLUSIVE));
        assertThat(ImpactText.lines(new Impact(List.of(REWRITE, LOCK), List.of(), held), false))
                .endsWith("still holds, blocks reads and writes: public.position");
    }

    @Test
    void aRefusalKeepsCountsButNotSizes() {
        Step step = step("A;", 0, REWRITE);
        assertThat(new PlanText(plan(List.of(), step), PlanText.Detail.PLAIN, PreSql.NONE, Set.of(step)).body())
                .containsExactly(
                        "-- refused: rewrite, blocks reads and writes: public.orders (3 indexes rebuilt, 1 partition)",
                        "A;");
    }

    @Test
    void anEmptyPlanHasNoPreSqlAndItsSkippedDropsStayComments() {
        SkippedDrop drop = new SkippedDrop(
                "DROP TABLE \"a\nb\";", "why", ObjectId.of(Kind.TABLE, ORDERS), DropKind.TABLE, true, false, null);
        PreSql preSql = new PreSql("SET x = 1;", "SET y = 1;");
        assertThat(new PlanText(plan(List.of(drop)), PlanText.Detail.PLAIN, preSql, Set.of()).body())
                .containsExactly("-- skipped: DROP TABLE \"a\\nb\";", "-- No changes");
    }

    @Test
    void groupsAreCommentsInTheTextAndTransactionsInTheScript() {
        PlanText text = PlanText.of(
                plan(List.of(), step("A;", 1), step("B;", 1), step("C;", 2), step("D;", 0)), PlanText.Detail.PLAIN);
        assertThat(text.body()).containsExactly(PlanText.GROUP_START, "A;", "B;", PlanText.GROUP_END, "C;", "D;");
        assertThat(PlanScript.lines(text, Timeouts.NONE))
                .endsWith(
                        "BEGIN;",
                        "SET search_path TO public;",
                        "-- Step 1: why",
                        "A;",
                        "-- Step 2: why",
                        "B;",
                        "COMMIT;",
                        "-- Step 3: why",
                        "C;",
                        "-- Step 4: why",
                        "D;");
    }

    @Test
    void jsonQuotesTablesAsTheServerDoes() throws IOException {
        JsonNode effect = new ObjectMapper()
                .readTree(
                        PlanJson.of(PlanText.of(plan(List.of(), step("A;", 0, LOCK)), PlanText.Detail.LOCKS_AND_SIZES)))
                .at("/statements/0/effects/0");
        assertThat(effect.get("table").asText()).isEqualTo("public.\"position\"");
        assertThat(effect.get("lock").asText()).isEqualTo("SHARE ROW EXCLUSIVE");
        assertThat(effect.get("work").asText()).isEqualTo("none");
    }

    @Test
    void aDiagnosticShowsItsLine() {
        DiagnosticText text = new DiagnosticText(List.of(new SourceFile("a.sql", "one\r\n\tid intt,\r\nthree")));
        assertThat(text.withExcerpt(Diagnostic.error("no such type", new Position("a.sql", 2, 5, 9, 4))))
                .isEqualTo("no such type\n --> a.sql:2:5\n  |\n2 | \tid intt,\n  | \t   ^");
    }
}

package dev.pista.engine.workflow.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.steps.Blueprint;
import dev.pista.engine.plan.steps.Planner;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.workflow.preflight.CheckResults;
import dev.pista.engine.workflow.review.PlanReview;
import dev.pista.engine.workflow.session.OfflinePlanner;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Reports of plans between two texts. The command line's test has the sizes and the preflight. */
class PlanReportTest {
    private static PlanReport report(String before, String after) {
        Declarations current = Plans.parse(before).declarations();
        Blueprint blueprint =
                OfflinePlanner.blueprint(current, Plans.parse(after).declarations(), Plans.options());
        PlanReview review = PlanReview.of(Planner.snapshotOf(current, Plans.PUBLIC), blueprint, Plans.options());
        PreSql preSql = new PreSql("ALTER ROLE app PASSWORD 'hunter2'", "");
        return new PlanReport(
                "",
                "<db>",
                Instant.parse("2026-03-04T05:06:07Z"),
                "commit 3f2a9c1e07",
                review,
                preSql,
                CheckResults.NONE,
                List.of());
    }

    @Test
    void namesAndBodiesStayTextAndPasswordsAreHidden() {
        String function = "CREATE FUNCTION f() RETURNS text LANGUAGE sql AS $$ SELECT '%s' $$;";
        PlanReport report = report(
                function.formatted("host=a password=hunter2"),
                function.formatted("\n```\n</details><script>") + "CREATE TABLE \"<img src=x>|[a](b) @team #1 *\" ();");
        assertThat(report.html())
                .contains(
                        "&lt;img src=x&gt;",
                        "&lt;db&gt;",
                        "2026-03-04 05:06 UTC",
                        "commit 3f2a9c1e07",
                        "<th colspan=\"2\">Before",
                        "Preflight was not run.")
                .doesNotContain("<img", "<script", "hunter2");
        String markdown = report.markdown();
        assertThat(markdown)
                .contains("````sql\n", "````diff\n", "\n- ", "\n+ ")
                .doesNotContain("hunter2", "Cut to fit");
        String prose = markdown.replaceAll("(?ms)^(`{3,})\\w+$.*?^\\1$", "");
        assertThat(prose)
                .contains("&#60;img src=x&#62;&#124;&#91;a&#93;(b)")
                .doesNotContain("<img", "<script", "@team", " #1");
    }

    @Test
    void aLargePlanFitsACommentKeepsWhatLosesDataAndSaysWhatItCut() {
        String tables = IntStream.range(0, 1500)
                .mapToObj(n -> "CREATE TABLE t" + n + " (größe int);")
                .collect(joining());
        PlanReport report = report("CREATE TABLE precious (id int);", tables);
        assertThat(report.markdown())
                .containsPattern("Cut to fit a comment:\\*\\* the last [\\d,]+ tables; \\d+ steps \\(\\d+, ")
                .contains("**1,501 steps**", "DROP TABLE public.precious;");
        assertThat(report.markdown().getBytes(UTF_8).length).isBetween(50_000, 62_000);
        assertThat(report.html()).contains("id=\"s1501\"");
    }
}

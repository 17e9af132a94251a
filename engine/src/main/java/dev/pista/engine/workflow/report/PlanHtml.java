package dev.pista.engine.workflow.report;

import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Secrets;
import dev.pista.engine.workflow.compare.SideBySide;
import dev.pista.engine.workflow.review.Findings;
import dev.pista.engine.workflow.review.Item;
import dev.pista.engine.workflow.review.PlanReview;
import dev.pista.engine.workflow.review.Risk;
import dev.pista.engine.workflow.review.TableSummary;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a {@link PlanReport} as HTML: the summary first, and then every step. */
final class PlanHtml {
    /** The summary shows this many tables at first. */
    private static final int FIRST_TABLES = 15;

    private final PlanReport report;
    private final PlanReview review;
    private final Findings findings;
    private final HtmlPage page;

    PlanHtml(PlanReport report) {
        this.report = report;
        review = report.review();
        findings = report.findings();
        page = new HtmlPage("Plan for " + report.target());
    }

    String page() {
        page.markup("<h1>Schema change plan</h1>\n<dl>");
        report.facts().forEach(fact -> page.element("dt", "", fact.name()).element("dd", "", fact.value()));
        page.markup("</dl>\n<p>").element("b", "", report.headline());
        report.levels().forEach((level, count) -> page.badge(style(level), Words.number(count) + " " + level.label()));
        report.alarms(findings).forEach(alarm -> page.badge("removed", alarm));
        page.markup("</p>\n");
        report.remarks().forEach(remark -> page.element("p", "warning", remark));
        tables();
        for (PlanReport.Section section : report.sections(findings)) {
            page.element("h2", "", section.title()).markup("\n<ul class=\"lines\">");
            section.lines().forEach(line -> page.element("li", "", line));
            page.markup("</ul>\n");
        }
        if (!report.sqlBefore().isEmpty()) {
            page.markup("<h2>SQL that runs first</h2>\n").sql(report.sqlBefore());
        }
        if (!report.plan().isEmpty()) {
            page.markup("<h2>Steps</h2>\n");
            Map<Item, SideBySide> definitions = report.definitions();
            for (int step = 0; step < report.plan().steps().size(); step++) {
                Item item = review.itemOf(step);
                step(step, item, item.firstStep() == step ? definitions.get(item) : null);
            }
        }
        return page.end();
    }

    private void tables() {
        List<TableSummary> tables = review.tables();
        if (!tables.isEmpty()) {
            page.markup("<h2>Tables and views, riskiest first</h2>\n");
            table(tables.subList(0, Math.min(FIRST_TABLES, tables.size())));
        }
        if (tables.size() > FIRST_TABLES) {
            page.markup("<details>").element("summary", "", Words.number(tables.size() - FIRST_TABLES) + " more");
            table(tables.subList(FIRST_TABLES, tables.size()));
            page.markup("</details>\n");
        }
    }

    private void table(List<TableSummary> tables) {
        page.markup(
                "<table class=\"summary\">\n<tr><th>Table</th><th>Changes</th><th>Risk</th><th>Strongest lock</th><th>Size</th><th>Steps</th></tr>\n");
        for (TableSummary table : tables) {
            page.markup("<tr>")
                    .element("td", "name", table.name().sql())
                    .markup("<td>")
                    .text(table.changes());
            PlanReport.alerts(table, findings).forEach(alert -> page.badge("removed", alert));
            page.markup("</td><td>")
                    .badge(style(table.risk().level()), table.riskLabel())
                    .markup("</td>");
            page.element("td", "note", table.lock() == null ? "" : table.lock().label())
                    .element("td", "", table.sizeLabel())
                    .markup("<td>");
            table.steps().forEach(this::link);
            page.markup("</td></tr>\n");
        }
        page.markup("</table>\n");
    }

    private void step(int index, Item item, @Nullable SideBySide definitions) {
        Step step = report.plan().steps().get(index);
        Risk risk = review.risk(index);
        page.markup("<section class=\"step\" id=\"s" + (index + 1) + "\"><h3>")
                .element("span", "number", String.valueOf(index + 1))
                .text(" " + step.reason())
                .badge(style(risk.level()), risk.label())
                .markup("</h3>\n");
        if (item.steps().size() > 1) {
            page.element("p", "note", "Steps " + item.numbers() + ": " + item.title());
        }
        findings.on(List.of(index))
                .forEach(finding -> page.element(
                        "p", finding.fails() ? "failure" : "warning", Secrets.hideInMessage(finding.message())));
        page.sql(report.sql(index));
        report.notes(index).forEach(note -> page.element("p", item.losses().contains(note) ? "failure" : "note", note));
        if (definitions != null) {
            page.sideBySide(definitions, false, "Before", "After");
        }
        page.markup("</section>\n");
    }

    private void link(int step) {
        page.markup("<a href=\"#s" + (step + 1) + "\">" + (step + 1) + "</a> ");
    }

    private static String style(Risk.Level level) {
        return "risk-" + level.name().toLowerCase(Locale.ROOT);
    }
}

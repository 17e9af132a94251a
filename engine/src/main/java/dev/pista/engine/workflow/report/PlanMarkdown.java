package dev.pista.engine.workflow.report;

import static dev.pista.engine.text.Markup.markdown;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.Markup;
import dev.pista.engine.workflow.compare.SideBySide;
import dev.pista.engine.workflow.preflight.StepFinding;
import dev.pista.engine.workflow.review.Findings;
import dev.pista.engine.workflow.review.Item;
import dev.pista.engine.workflow.review.PlanReview;
import dev.pista.engine.workflow.review.Risk;
import dev.pista.engine.workflow.review.TableSummary;
import dev.pista.engine.workflow.sync.Status;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes a {@link PlanReport} for a comment on a pull request. Where not all of it fits, the riskiest tables and steps
 * keep their place, and a note at the top says what is missing.
 */
final class PlanMarkdown {
    /** GitHub takes 65,536 characters. The rest is for the note, and for what a job adds around the report. */
    static final int MOST_BYTES = 60_000;

    private static final int FIRST_TABLES = 10;
    private static final int MOST_LINE_CHARS = 400;
    private static final int MOST_BLOCK_CHARS = 6_000;
    private static final int CONTEXT = 3;
    private static final String TABLE_HEAD =
            "| Table | Changes | Risk | Strongest lock | Size | Steps |\n|---|---|---|---|---|---|\n";

    private final PlanReport report;
    private final PlanReview review;
    private final Findings findings;
    private final List<String> cuts = new ArrayList<>();
    private final Set<Integer> shortened = new TreeSet<>();
    private int room = MOST_BYTES;

    PlanMarkdown(PlanReport report) {
        this.report = report;
        review = report.review();
        findings = report.findings();
    }

    String text() {
        String heading = spend(heading());
        String tables = spend(tables());
        String sections =
                spend(report.sections(findings).stream().map(this::section).collect(joining()));
        String before = spend(
                report.sqlBefore().isEmpty() ? "" : "\n### SQL that runs first\n\n" + block("sql", report.sqlBefore()));
        String steps = steps();
        String note = cuts.isEmpty()
                ? ""
                : "\n> **Cut to fit a comment:** " + String.join("; ", cuts)
                        + ". `pista plan --format=html` has all of it.\n";
        return heading + note + tables + sections + before + steps;
    }

    private String heading() {
        List<String> counts = new ArrayList<>();
        report.levels()
                .forEach((level, count) ->
                        counts.add(strongIf(level == Risk.Level.HIGH, Words.number(count) + " " + level.label())));
        return "## Schema change plan\n\n"
                + report.facts().stream()
                        .map(fact -> "- " + fact.name() + ": " + line(fact.value()) + "\n")
                        .collect(joining())
                + "\n**" + report.headline() + "**" + (counts.isEmpty() ? "." : ": " + String.join(", ", counts) + ".")
                + report.alarms(findings).stream()
                        .map(alarm -> " **" + alarm + ".**")
                        .collect(joining()) + "\n"
                + fitting(
                                report.remarks().stream()
                                        .map(remark -> "\n> " + line(remark) + "\n")
                                        .toList(),
                                MOST_BYTES / 20,
                                "remark")
                        .stream()
                        .collect(joining());
    }

    private String tables() {
        List<String> rows = fitting(review.tables().stream().map(this::row).toList(), MOST_BYTES / 5, "table");
        if (rows.isEmpty()) {
            return "";
        }
        int first = Math.min(FIRST_TABLES, rows.size());
        return "\n### Tables and views, riskiest first\n\n" + TABLE_HEAD + String.join("", rows.subList(0, first))
                + (first == rows.size()
                        ? ""
                        : "\n"
                                + folded(
                                        Words.number(rows.size() - first) + " more",
                                        TABLE_HEAD + String.join("", rows.subList(first, rows.size()))));
    }

    private String row(TableSummary table) {
        String alerts = PlanReport.alerts(table, findings).stream()
                .map(alert -> "; **" + alert + "**")
                .collect(joining());
        return Stream.of(
                        line(table.name().sql()),
                        line(table.changes()) + alerts,
                        strongIf(table.risk().level() == Risk.Level.HIGH, table.riskLabel()),
                        table.lock() == null ? "" : table.lock().label(),
                        line(table.sizeLabel()),
                        PlanReport.numbers(table.steps()))
                .collect(joining(" | ", "| ", " |\n"));
    }

    private String section(PlanReport.Section section) {
        List<String> lines =
                section.lines().stream().map(text -> "- " + line(text) + "\n").toList();
        return "\n### " + section.title() + "\n\n"
                + String.join("", fitting(lines, MOST_BYTES / 15, "line", " under " + section.title()));
    }

    /** The steps that matter get their details first. Then every other step gets a line, and then its details too. */
    private String steps() {
        Map<Item, SideBySide> definitions = report.definitions();
        List<Integer> byWeight = IntStream.range(0, report.plan().steps().size())
                .boxed()
                .sorted(Comparator.comparing((Integer step) ->
                                findings.on(List.of(step)).stream().anyMatch(StepFinding::fails))
                        .thenComparing(step -> review.risk(step).level() == Risk.Level.HIGH)
                        .thenComparing(this::matters)
                        .thenComparing(step -> replacesCode(review.itemOf(step), definitions))
                        .thenComparing(review::risk)
                        .reversed())
                .toList();
        Map<Integer, String> shown = new TreeMap<>();
        Set<Integer> detailed = new HashSet<>();
        for (int step : byWeight) {
            if (matters(step) && place(shown, step, details(step, definitions), MOST_BYTES / 10)) {
                detailed.add(step);
            }
        }
        byWeight.stream()
                .filter(step -> !shown.containsKey(step))
                .forEach(step -> place(shown, step, title(step) + "<br>\n", 0));
        for (int step : byWeight) {
            if (shown.containsKey(step)
                    && !detailed.contains(step)
                    && place(shown, step, details(step, definitions), 0)) {
                detailed.add(step);
            }
        }
        shortened.retainAll(detailed);
        cutSteps(
                "",
                byWeight.stream()
                        .filter(step -> !shown.containsKey(step))
                        .sorted()
                        .toList());
        cutSteps(
                "the SQL, locks and definitions of ",
                shown.keySet().stream().filter(step -> !detailed.contains(step)).toList());
        cutSteps("the end of long texts in ", List.copyOf(shortened));
        // The tag makes one block of HTML of the lines that follow it, in which nothing is read as Markdown.
        return shown.isEmpty() ? "" : "\n### Steps\n\n<div>\n" + String.join("", shown.values()) + "</div>\n";
    }

    private boolean matters(int step) {
        return review.risk(step).level().compareTo(Risk.Level.UNKNOWN) >= 0
                || !review.itemOf(step).losses().isEmpty()
                || findings.on(List.of(step)).stream().anyMatch(StepFinding::fails);
    }

    /** Its title cannot say what a new body loses. */
    private static boolean replacesCode(Item item, Map<Item, SideBySide> definitions) {
        ObjectId object = item.object();
        return object != null
                && definitions.containsKey(item)
                && EnumSet.of(Kind.ROUTINE, Kind.VIEW, Kind.TRIGGER, Kind.POLICY)
                        .contains(object.kind());
    }

    /** Puts the text in the step's place, if that leaves so much room. */
    private boolean place(Map<Integer, String> shown, int step, String text, int reserve) {
        int growth = size(text) - size(shown.getOrDefault(step, ""));
        if (growth > room - reserve) {
            return false;
        }
        room -= growth;
        shown.put(step, text);
        return true;
    }

    private String title(int step) {
        Risk risk = review.risk(step);
        String label = risk.level() == Risk.Level.HIGH ? "<b>" + risk.label() + "</b>" : risk.label();
        return "<b>" + (step + 1) + ".</b> "
                + line(report.plan().steps().get(step).reason()) + " (" + label + ")";
    }

    private String details(int step, Map<Item, SideBySide> definitions) {
        Item item = review.itemOf(step);
        SideBySide texts = item.firstStep() == step ? definitions.get(item) : null;
        String sql = report.sql(step);
        String diff = texts == null ? "" : diff(texts);
        if (Math.max(sql.length(), diff.length()) > MOST_BLOCK_CHARS) {
            shortened.add(step);
        }
        String notes = report.notes(step).stream()
                .map(note -> "- " + line(note) + "\n")
                .collect(joining());
        return folded(
                title(step),
                block("sql", sql)
                        + (notes.isEmpty() ? "" : "\n" + notes)
                        + (diff.isEmpty() ? "" : "\n" + block("diff", diff)));
    }

    private static String diff(SideBySide texts) {
        List<String> lines = new ArrayList<>();
        List<SideBySide.Row> rows = texts.rows();
        for (int i = 0; i < rows.size(); i++) {
            SideBySide.Row row = rows.get(i);
            if (!HtmlPage.isNearChange(rows, i, CONTEXT)) {
                if (HtmlPage.isNearChange(rows, i - 1, CONTEXT)) {
                    lines.add("@@ identical lines @@");
                }
            } else if (row.status() == Status.IDENTICAL) {
                lines.add("  " + requireNonNull(row.source()).text());
            } else {
                Optional.ofNullable(row.target()).ifPresent(line -> lines.add("- " + line.text()));
                Optional.ofNullable(row.source()).ifPresent(line -> lines.add("+ " + line.text()));
            }
        }
        return String.join("\n", lines);
    }

    private void cutSteps(String what, List<Integer> steps) {
        if (!steps.isEmpty()) {
            cuts.add(what + Words.count(steps.size(), "step") + " (" + PlanReport.numbers(steps) + ")");
        }
    }

    private List<String> fitting(List<String> lines, int bytes, String noun) {
        return fitting(lines, bytes, noun, "");
    }

    /** The first lines that fit into so many bytes. */
    private List<String> fitting(List<String> lines, int bytes, String noun, String where) {
        int count = 0;
        for (int left = bytes; count < lines.size() && size(lines.get(count)) <= left; count++) {
            left -= size(lines.get(count));
        }
        if (count < lines.size()) {
            cuts.add("the last " + Words.count(lines.size() - count, noun) + where);
        }
        return lines.subList(0, count);
    }

    private String spend(String text) {
        room -= size(text);
        return text;
    }

    private static String folded(String summary, String content) {
        return "<details><summary>" + summary + "</summary>\n\n" + content + "\n</details>\n";
    }

    private static String block(String language, String code) {
        return Markup.fenced(language, cut(code, MOST_BLOCK_CHARS));
    }

    private static String line(String text) {
        return markdown(cut(text, MOST_LINE_CHARS));
    }

    private static String cut(String text, int chars) {
        if (text.length() <= chars) {
            return text;
        }
        int end = Character.isLowSurrogate(text.charAt(chars)) ? chars - 1 : chars;
        return text.substring(0, end) + "… (" + Words.count(text.length() - end, "more character") + " cut)";
    }

    private static String strongIf(boolean strong, String words) {
        return strong ? "**" + words + "**" : words;
    }

    private static int size(String text) {
        return text.getBytes(UTF_8).length;
    }
}

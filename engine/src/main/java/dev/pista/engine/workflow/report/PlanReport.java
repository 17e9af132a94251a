package dev.pista.engine.workflow.report;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.print.DiagnosticText;
import dev.pista.engine.plan.print.ImpactText;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.Secrets;
import dev.pista.engine.workflow.compare.SideBySide;
import dev.pista.engine.workflow.preflight.CheckResults;
import dev.pista.engine.workflow.preflight.StepFinding;
import dev.pista.engine.workflow.review.Findings;
import dev.pista.engine.workflow.review.Item;
import dev.pista.engine.workflow.review.PlanReview;
import dev.pista.engine.workflow.review.Risk;
import dev.pista.engine.workflow.review.TableSummary;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A plan with all that a report says about it. It holds no password, and no row of the database.
 *
 * @param source where the plan comes from, such as a project's name; may be empty
 * @param target the database, in words that hold no secret
 * @param date when its catalog was read
 * @param commit such as {@code commit 3f2a9c1e07, with 2 uncommitted files}; empty if it is not known
 * @param checks what preflights and rehearsals have shown
 * @param remarks whatever else a reader must know, such as that a hazard forbids the plan
 */
public record PlanReport(
        String source,
        String target,
        Instant date,
        String commit,
        PlanReview review,
        PreSql preSql,
        CheckResults checks,
        List<String> remarks) {
    private static final int MOST_NUMBERS = 12;

    /** A title and its lines, which are plain text. */
    record Section(String title, List<String> lines) {}

    record Fact(String name, String value) {}

    /** A page that needs nothing else and runs no script. */
    public String html() {
        return new PlanHtml(this).page();
    }

    /** Short enough for a comment on a pull request. It says what it leaves out for that. */
    public String markdown() {
        return new PlanMarkdown(this).text();
    }

    Plan plan() {
        return review.plan();
    }

    Findings findings() {
        return Findings.of(review, checks);
    }

    List<Fact> facts() {
        return Stream.of(
                        new Fact("Target", target),
                        new Fact(
                                plan().schemas().size() == 1 ? "Schema" : "Schemas",
                                String.join(", ", plan().schemas())),
                        new Fact(
                                "Source",
                                source.isEmpty() || commit.isEmpty() ? source + commit : source + ", " + commit),
                        new Fact("Date", HtmlPage.date(date)))
                .filter(fact -> !fact.value.isEmpty())
                .toList();
    }

    String headline() {
        return plan().isEmpty() ? "No changes" : Words.count(plan().steps().size(), "step");
    }

    /** How many steps have each level of risk, highest first. */
    Map<Risk.Level, Long> levels() {
        return IntStream.range(0, plan().steps().size())
                .mapToObj(step -> review.risk(step).level())
                .collect(groupingBy(
                        level -> level, () -> new TreeMap<Risk.Level, Long>(Comparator.reverseOrder()), counting()));
    }

    /** Such as {@code 1 step would fail} and {@code 2 steps lose data}. */
    List<String> alarms(Findings findings) {
        long failing = findings.all().stream()
                .filter(StepFinding::fails)
                .map(StepFinding::step)
                .distinct()
                .count();
        long losing =
                review.items().stream().filter(item -> !item.losses().isEmpty()).count();
        return Stream.of(
                        failing == 0 ? "" : Words.count(failing, "step") + " would fail",
                        losing == 0 ? "" : Words.count(losing, "step") + (losing == 1 ? " loses data" : " lose data"))
                .filter(alarm -> !alarm.isEmpty())
                .toList();
    }

    /** The checks' verdict and findings, and then all that the plan leaves out or warns of. */
    List<Section> sections(Findings findings) {
        return Stream.of(
                        new Section("Preflight", plan().isEmpty() ? List.of() : preflight(findings)),
                        new Section(
                                "Left out of this plan",
                                review.leftOut().stream()
                                        .map(change -> change.label()
                                                + (change.needs() == null ? "" : ", which needs " + change.needs()))
                                        .toList()),
                        new Section(
                                "Skipped drops",
                                plan().skipped().stream().map(SkippedDrop::sql).toList()),
                        new Section(
                                "Warnings",
                                Stream.of(
                                                plan().warnings().stream().map(DiagnosticText::oneLine),
                                                plan().invalidIndexes().stream()
                                                        .map(index -> "Index " + index + " is invalid."),
                                                plan().ignored().stream().map(name -> name + " is ignored."))
                                        .flatMap(lines -> lines)
                                        .toList()))
                .filter(section -> !section.lines.isEmpty())
                .map(section -> new Section(
                        section.title,
                        section.lines.stream().map(Secrets::hideInMessage).toList()))
                .toList();
    }

    private List<String> preflight(Findings findings) {
        if (checks.equals(CheckResults.NONE)) {
            return List.of("Preflight was not run.");
        }
        // One session can hold up hundreds of steps.
        Map<String, List<Integer>> steps = new LinkedHashMap<>();
        findings.all().stream()
                .sorted(Comparator.comparing(finding -> !finding.fails()))
                .forEach(finding -> steps.computeIfAbsent(
                                (finding.fails() ? " would fail. " : ": ") + finding.message(),
                                text -> new ArrayList<>())
                        .add(finding.step()));
        List<String> lines = new ArrayList<>();
        steps.forEach(
                (text, numbers) -> lines.add((numbers.size() == 1 ? "Step " : "Steps ") + numbers(numbers) + text));
        if (lines.isEmpty()) {
            lines.add("No check has found anything in the way.");
        }
        CheckResults.RowCoverage rows =
                checks.rowCoverage(plan(), review.blueprint().alignment().declared());
        if (!rows.unchecked().isEmpty()) {
            lines.add("No search has looked for rows that would fail "
                    + (rows.unchecked().size() == 1 ? "step " : "steps ") + numbers(rows.unchecked()) + ".");
        }
        return lines;
    }

    /** Steps as people count them. */
    static String numbers(List<Integer> steps) {
        return Words.list(steps.stream().map(step -> String.valueOf(step + 1)).toList(), MOST_NUMBERS);
    }

    /** What the summary says of a table besides its locks. */
    static List<String> alerts(TableSummary table, Findings findings) {
        List<StepFinding> found = findings.on(table);
        List<String> alerts = new ArrayList<>();
        if (found.stream().anyMatch(StepFinding::fails)) {
            alerts.add("would fail");
        } else if (!found.isEmpty()) {
            alerts.add(Words.count(found.size(), "finding"));
        }
        if (!table.losses().isEmpty()) {
            alerts.add("loses data");
        }
        return alerts;
    }

    /** A step's locks, sizes and cautions. */
    List<String> notes(int index) {
        Step step = plan().steps().get(index);
        List<String> notes = new ArrayList<>();
        step.impact().strongestLock().ifPresent(lock -> notes.add("Strongest lock: " + lock.label()));
        notes.addAll(ImpactText.lines(step.impact(), true));
        step.cautions().forEach(caution -> notes.add(caution.message()));
        if (step.group() != 0) {
            int first = index;
            int last = index;
            while (first > 0 && plan().steps().get(first - 1).group() == step.group()) {
                first--;
            }
            while (last + 1 < plan().steps().size()
                    && plan().steps().get(last + 1).group() == step.group()) {
                last++;
            }
            notes.add("Steps " + (first + 1) + " to " + (last + 1) + " run as one transaction.");
        }
        if (step.check() != null) {
            notes.add("Runs only if this is true at its turn: " + step.check());
        }
        return notes.stream().map(Secrets::hideInSql).toList();
    }

    String sql(int step) {
        return Secrets.hideInSql(plan().steps().get(step).sql());
    }

    /** What runs ahead of the plan; empty if nothing does. */
    String sqlBefore() {
        return Secrets.hideInSql(String.join("\n", preSql.before(plan())));
    }

    /** For each object that exists and changes, the first item that is about it. A new object's statement is its definition. */
    Map<Item, SideBySide> definitions() {
        Map<Item, SideBySide> definitions = new HashMap<>();
        Set<ObjectId> seen = new HashSet<>();
        for (Item item : review.items()) {
            if (item.object() != null && seen.add(item.object())) {
                PlanReview.BeforeAndAfter texts = review.definitions(item.object());
                if (!texts.before().isEmpty() && !texts.before().equals(texts.after())) {
                    definitions.put(item, SideBySide.of(texts.after(), texts.before()));
                }
            }
        }
        return definitions;
    }
}

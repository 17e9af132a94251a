package dev.pista.app.ui.apply;

import dev.pista.app.ui.jobs.PlanChecks;
import dev.pista.engine.plan.BlockedRelations;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Estimate;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Name;
import dev.pista.engine.workflow.estimate.Estimates;
import dev.pista.engine.workflow.preflight.CheckResults;
import dev.pista.engine.workflow.preflight.KnownFailure;
import dev.pista.engine.workflow.preflight.PreflightReport;
import dev.pista.engine.workflow.preflight.StepFinding;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * What the user should know before a plan runs, in words.
 *
 * @param shown the request's plan, with the locks that its steps would hold
 */
public record Briefing(ApplyRequest request, Plan shown, PlanChecks checks) {
    private static final int MOST_NAMES = 12;
    private static final int MOST_QUERIES = 3;
    private static final int QUERY_CHARS = 160;

    /** From the gravest down. */
    public enum Topic {
        FAILURE,
        DATA_LOSS,
        LONG_LOCK,
        WRITE_LOCK,
        BRIEF_LOCK,
        DURATION,
        LOOSE_END,
        UNCHECKED,
        CLEAR
    }

    public record Line(Topic topic, String text) {}

    List<KnownFailure> failures() {
        return results().failures(request.reviewed(), request.origin().declarations());
    }

    /** Takes in a preflight that was run for the occasion. */
    void learn(PreflightReport report) {
        checks.update(
                request.connection().target(),
                known -> known.after(
                        report, false, request.reviewed(), request.origin().declarations()));
    }

    /** The gravest first. */
    List<Line> lines() {
        List<Line> lines = new ArrayList<>();
        failures().forEach(failure -> lines.add(new Line(Topic.FAILURE, failure.message())));
        addAffectedQueries(lines);
        lines.addAll(linesOf(shown));
        addLooseEnds(lines);
        lines.add(rows());
        lines.add(queries());
        return lines;
    }

    /** What the plan alone says: what it loses, blocks and leaves out, and how long it may take. */
    public static List<Line> linesOf(Plan shown) {
        List<Line> lines = new ArrayList<>();
        add(
                lines,
                Topic.DATA_LOSS,
                "This discards the data of %s. No reverse plan brings it back.",
                subjects(shown, Caution.Type.DISCARDS_DATA));
        add(
                lines,
                Topic.DATA_LOSS,
                "This may change stored values of %s.",
                subjects(shown, Caution.Type.LOSES_PRECISION));
        addLocks(lines, shown);
        Estimates.total(shown.steps())
                .ifPresent(total -> add(
                        lines,
                        Topic.DURATION,
                        "Scans, rewrites and index builds may take " + total + ", going by %s.",
                        shown.steps().stream()
                                .map(step -> step.impact().estimate())
                                .filter(Objects::nonNull)
                                .map(Estimate::origin)
                                .distinct()
                                .toList()));
        add(
                lines,
                Topic.LOOSE_END,
                "The plan skips the drop of %s, which you have not allowed.",
                shown.skipped().stream()
                        .map(drop -> drop.subject().toString())
                        .distinct()
                        .toList());
        return lines;
    }

    static List<Line> lines(PreflightReport report) {
        List<Line> lines = new ArrayList<>();
        lines.add(
                report.blockers().isEmpty()
                        ? new Line(Topic.CLEAR, "No session is in the way right now.")
                        : new Line(
                                Topic.LOOSE_END,
                                "The plan would have to wait for "
                                        + Words.count(report.blockers().size(), "session") + " right now."));
        report.notes().forEach(note -> lines.add(new Line(Topic.LOOSE_END, note)));
        return lines;
    }

    private static void addLocks(List<Line> lines, Plan shown) {
        BlockedRelations blocked = BlockedRelations.of(shown);
        add(
                lines,
                Topic.LONG_LOCK,
                "Reads and writes of %s are blocked until a scan or rewrite ends.",
                names(blocked.reads()));
        add(lines, Topic.WRITE_LOCK, "Writes to %s are blocked until a scan or rewrite ends.", names(blocked.writes()));
        add(lines, Topic.BRIEF_LOCK, "Reads and writes of %s are blocked for a moment.", names(blocked.readsBriefly()));
        add(lines, Topic.BRIEF_LOCK, "Writes to %s are blocked for a moment.", names(blocked.writesBriefly()));
        add(
                lines,
                Topic.UNCHECKED,
                "What your own SQL locks is not known (%s).",
                steps(IntStream.range(0, shown.steps().size())
                        .filter(step -> shown.steps().get(step).role().isExecute())
                        .boxed()
                        .toList()));
    }

    private void addLooseEnds(List<Line> lines) {
        add(
                lines,
                Topic.LOOSE_END,
                "You have not said whether you renamed %s. Unless you declare a rename, the new object starts empty.",
                request.origin().renames().stream()
                        .map(rename -> rename.from() + " to " + rename.to().name())
                        .toList());
        add(
                lines,
                Topic.LOOSE_END,
                "The plan includes unsaved text in %s.",
                request.origin().unsavedFiles());
    }

    private Line rows() {
        CheckResults.RowCoverage rows =
                results().rowCoverage(request.reviewed(), request.origin().declarations());
        if (rows.needed() == 0) {
            return new Line(Topic.CLEAR, "No step scans or rewrites a table, so no rows need checking.");
        }
        return rows.unchecked().isEmpty()
                ? new Line(Topic.CLEAR, "Preflight has checked the rows for every step that reads them.")
                : new Line(
                        Topic.UNCHECKED,
                        "Rows were not checked for " + Words.list(steps(rows.unchecked()), MOST_NAMES) + ".");
    }

    /** The first few. The line of {@link #queries} has the count. */
    private void addAffectedQueries(List<Line> lines) {
        results().findings(request.reviewed(), request.origin().declarations()).stream()
                .filter(finding ->
                        finding.check().isOfQuery() && !finding.sample().isEmpty())
                .sorted(Comparator.comparing(StepFinding::check))
                .limit(MOST_QUERIES)
                .forEach(finding -> {
                    String sql = finding.sample().get(0);
                    lines.add(new Line(
                            finding.check() == KnownFailure.Check.BROKEN_QUERY ? Topic.FAILURE : Topic.LOOSE_END,
                            "Step " + (finding.step() + 1) + ": " + finding.message() + "\n"
                                    + (sql.length() > QUERY_CHARS ? sql.substring(0, QUERY_CHARS) + "…" : sql)));
                });
    }

    private Line queries() {
        return results()
                .workload(request.reviewed())
                .map(report -> new Line(
                        report.isClear()
                                ? Topic.CLEAR
                                : report.affected().isEmpty() ? Topic.UNCHECKED : Topic.LOOSE_END,
                        report.verdict()))
                .orElse(new Line(
                        Topic.UNCHECKED, "The recorded queries were not checked for this plan. Rehearse checks them."));
    }

    private CheckResults results() {
        return checks.of(request.connection().target());
    }

    private static List<String> subjects(Plan shown, Caution.Type type) {
        Predicate<Step> cautioned = step -> step.cautions().stream().anyMatch(caution -> caution.type() == type);
        return shown.steps().stream()
                .filter(cautioned)
                .map(step -> Objects.toString(step.subject(), step.reason()))
                .distinct()
                .toList();
    }

    private static List<String> steps(List<Integer> indexes) {
        return indexes.stream().map(index -> "step " + (index + 1)).toList();
    }

    private static List<String> names(List<Name> relations) {
        return relations.stream().map(Name::sql).toList();
    }

    private static void add(List<Line> lines, Topic topic, String sentence, List<String> names) {
        if (!names.isEmpty()) {
            lines.add(new Line(topic, sentence.replace("%s", Words.list(names, MOST_NAMES))));
        }
    }
}

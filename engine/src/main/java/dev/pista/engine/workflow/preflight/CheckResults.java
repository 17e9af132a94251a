package dev.pista.engine.workflow.preflight;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.workflow.preflight.KnownFailure.Check;
import dev.pista.engine.workflow.rehearse.Rehearsal;
import dev.pista.engine.workflow.rehearse.RehearsalText;
import dev.pista.engine.workflow.workload.WorkloadReport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What preflights and rehearsals have shown about one database. A finding belongs to a step and not to a plan: it
 * outlasts edits that leave that step in the plan, and ends when the same check passes it.
 */
public final class CheckResults {
    public static final CheckResults NONE = new CheckResults(List.of(), List.of(), null);

    /** For one step. */
    private static final int MOST_QUERIES = 5;

    private final List<Finding> findings;
    private final List<CheckedStep> rowsSearched;
    private final @Nullable Queries queries;

    /** What the last check of the recorded queries found, and the statements of its plan. */
    private record Queries(WorkloadReport report, List<String> statements) {}

    private record Finding(CheckedStep step, Check check, boolean fails, String cause, List<String> sample) {
        Finding(CheckedStep step, Check check, boolean fails, String cause) {
            this(step, check, fails, cause, List.of());
        }
    }

    /**
     * How far the rows have been checked for a plan.
     *
     * @param needed how many of its steps read rows
     * @param unchecked the indexes of those for which no search has finished
     */
    public record RowCoverage(int needed, List<Integer> unchecked) {}

    private CheckResults(List<Finding> findings, List<CheckedStep> rowsSearched, @Nullable Queries queries) {
        this.queries = queries;
        this.findings = List.copyOf(findings);
        this.rowsSearched = List.copyOf(rowsSearched);
    }

    /** After a preflight of the plan. One that leaves the rows alone, or runs out of time, clears no failing rows. */
    public CheckResults after(PreflightReport report, boolean withRows, Plan plan, Declarations declarations) {
        Set<Integer> unfinished = new HashSet<>();
        report.rows().stream().filter(rows -> rows.unchecked() != null).forEach(rows -> unfinished.add(rows.step()));
        IntPredicate searched = step -> withRows && !unfinished.contains(step);
        CheckedStep.Lookup lookup = new CheckedStep.Lookup(plan, declarations);
        List<Finding> all = without(Check.OWNERSHIP, lookup, step -> true);
        all.removeIf(old -> old.check() == Check.SESSIONS);
        all.removeIf(old -> old.check() == Check.ROWS && isAt(old, lookup, old.fails() ? searched : step -> withRows));
        for (PreflightReport.Blocker blocker : report.blockers()) {
            String cause =
                    "It would wait for " + (blocker.pid() == 0 ? "a prepared transaction" : "session " + blocker.pid())
                            + ", which " + blocker.reason() + ".";
            blocker.steps().stream()
                    .filter(step -> step < plan.steps().size())
                    .forEach(step -> all.add(
                            new Finding(new CheckedStep(plan, step, declarations), Check.SESSIONS, false, cause)));
        }
        report.rows().stream()
                .filter(rows -> rows.unchecked() != null)
                .forEach(rows -> all.add(new Finding(
                        new CheckedStep(plan, rows.step(), declarations),
                        Check.ROWS,
                        false,
                        "Preflight could not search " + rows.table() + " for " + rows.problem() + ": "
                                + rows.unchecked())));
        for (PreflightReport.NotOwned object : report.notOwned()) {
            String cause =
                    "The role does not own " + object.object() + ", which belongs to " + quote(object.owner()) + ".";
            object.steps().stream()
                    .filter(step -> step < plan.steps().size())
                    .forEach(step -> all.add(
                            new Finding(new CheckedStep(plan, step, declarations), Check.OWNERSHIP, true, cause)));
        }
        report.rows().stream()
                .filter(PreflightReport.RowCheck::fails)
                .forEach(rows -> all.add(new Finding(
                        new CheckedStep(plan, rows.step(), declarations),
                        Check.ROWS,
                        true,
                        "Preflight searched " + rows.table() + " for " + rows.problem() + ", and found "
                                + Words.count(rows.count(), "row") + ".",
                        rows.sample())));
        return new CheckResults(
                all,
                withRows
                        ? IntStream.range(0, plan.steps().size())
                                .filter(searched)
                                .mapToObj(step -> new CheckedStep(plan, step, declarations))
                                .toList()
                        : rowsSearched,
                queries);
    }

    /** After a rehearsal, which says nothing about the steps that follow a failed one. */
    public CheckResults after(Rehearsal rehearsal, Declarations declarations) {
        int tried = rehearsal.steps().size();
        List<Finding> all =
                without(Check.REHEARSAL, new CheckedStep.Lookup(rehearsal.plan(), declarations), step -> step < tried);
        rehearsal
                .failure()
                .ifPresent(error -> all.add(new Finding(
                        new CheckedStep(rehearsal.plan(), tried - 1, declarations),
                        Check.REHEARSAL,
                        true,
                        "It failed in the rehearsal: "
                                + error.lines().findFirst().orElse(""))));
        for (int step = 0; step < tried; step++) {
            for (Rehearsal.Observation table : rehearsal.steps().get(step).tables()) {
                if (!table.agrees()) {
                    all.add(new Finding(
                            new CheckedStep(rehearsal.plan(), step, declarations),
                            Check.REHEARSAL,
                            false,
                            "The rehearsal measured " + RehearsalText.label(table.measuredLock(), table.measuredWork())
                                    + " on " + table.table() + ", where the plan says "
                                    + RehearsalText.label(table.announcedLock(), table.announcedWork()) + "."));
                }
            }
        }
        WorkloadReport workload = rehearsal.workload();
        if (workload == null || tried == 0) {
            return new CheckResults(all, rowsSearched, queries);
        }
        all.removeIf(old -> old.check().isOfQuery());
        Map<Integer, Integer> counts = new HashMap<>();
        for (WorkloadReport.Affected query : workload.affected()) {
            int index = requireNonNullElse(query.step(), tried - 1);
            int number = counts.merge(index, 1, Integer::sum);
            if (number <= MOST_QUERIES + 1) {
                boolean shown = number <= MOST_QUERIES;
                all.add(new Finding(
                        new CheckedStep(rehearsal.plan(), index, declarations),
                        query.fails() ? Check.BROKEN_QUERY : Check.RESHAPED_QUERY,
                        false,
                        shown ? query.sentence() : "It affects more recorded queries, which the rehearsal lists.",
                        shown ? List.of(query.sql()) : List.of()));
            }
        }
        return new CheckResults(all, rowsSearched, new Queries(workload, statements(rehearsal.plan())));
    }

    /** What became of the recorded queries, if just this plan was rehearsed. */
    public Optional<WorkloadReport> workload(Plan plan) {
        return Optional.ofNullable(queries)
                .filter(last -> last.statements().equals(statements(plan)))
                .map(Queries::report);
    }

    private static List<String> statements(Plan plan) {
        return plan.steps().stream().map(Step::sql).toList();
    }

    /**
     * All that was found and holds for a plan, in the order of its steps.
     *
     * @param declarations what the plan leads to; without them, a step is known only by its statement
     */
    public List<StepFinding> findings(Plan plan, Declarations declarations) {
        if (findings.isEmpty()) {
            return List.of();
        }
        CheckedStep.Lookup lookup = new CheckedStep.Lookup(plan, declarations);
        List<StepFinding> holding = new ArrayList<>();
        for (Finding finding : findings) {
            OptionalInt index = finding.step().in(lookup);
            // Rows and owners stay as they are whatever the files say, but a rehearsal depends on the earlier steps.
            if (index.isPresent()
                    && !(finding.check() == Check.REHEARSAL
                            && finding.step().isPreparedDifferently(plan, index.getAsInt()))) {
                holding.add(new StepFinding(
                        index.getAsInt(), finding.check(), finding.fails(), finding.cause(), finding.sample()));
            }
        }
        holding.sort(Comparator.comparingInt(StepFinding::step));
        return List.copyOf(holding);
    }

    /** The {@link #findings} that would stop the plan, and each cause once. */
    public List<KnownFailure> failures(Plan plan, Declarations declarations) {
        Set<String> causes = new HashSet<>();
        return findings(plan, declarations).stream()
                .filter(finding -> finding.fails() && causes.add(finding.message()))
                .map(finding -> new KnownFailure(finding.step(), finding.check(), finding.message()))
                .toList();
    }

    public RowCoverage rowCoverage(Plan plan, Declarations declarations) {
        CheckedStep.Lookup lookup = new CheckedStep.Lookup(plan, declarations);
        Set<Integer> covered = new HashSet<>();
        rowsSearched.forEach(step -> step.in(lookup).ifPresent(covered::add));
        List<Step> steps = plan.steps();
        List<Integer> needed = IntStream.range(0, steps.size())
                .filter(step -> CheckedStep.readsRows(steps.get(step)))
                .boxed()
                .toList();
        return new RowCoverage(
                needed.size(),
                needed.stream().filter(step -> !covered.contains(step)).toList());
    }

    private List<Finding> without(Check check, CheckedStep.Lookup plan, IntPredicate checkedAgain) {
        List<Finding> kept = new ArrayList<>(findings);
        kept.removeIf(old -> old.check() == check && isAt(old, plan, checkedAgain));
        return kept;
    }

    private static boolean isAt(Finding finding, CheckedStep.Lookup plan, IntPredicate steps) {
        return finding.step().in(plan).stream().anyMatch(steps);
    }
}

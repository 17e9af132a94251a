package dev.pista.engine.workflow.rehearse;

import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.print.PlanText;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Secrets;
import dev.pista.engine.workflow.workload.WorkloadReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A rehearsal as SQL with comments. Each element is one comment or one statement. */
public final class RehearsalText {
    private RehearsalText() {}

    public static List<String> lines(Rehearsal rehearsal) {
        List<String> lines = new ArrayList<>();
        rehearsal.plan().skipped().forEach(drop -> lines.add(Quoting.comment("skipped: " + drop.sql())));
        if (rehearsal.plan().isEmpty()) {
            lines.add(PlanText.NO_CHANGES);
            return lines;
        }
        for (Rehearsal.RehearsedStep step : rehearsal.steps()) {
            lines.add(Secrets.hideInSql(step.step().sql()));
            remarks(step).forEach(remark -> lines.add(Quoting.comment("  " + remark)));
        }
        lines.add(Quoting.comment(summary(rehearsal)));
        Plan again = rehearsal.secondPlan();
        if (again != null) {
            lines.add(again.isEmpty() ? "-- A second plan is empty" : "-- A second plan is not empty:");
            again.steps().stream()
                    .flatMap(step -> Secrets.hideInSql(step.sql()).lines())
                    .forEach(line -> lines.add(Quoting.comment("  " + line)));
        }
        WorkloadReport workload = rehearsal.workload();
        if (workload != null && (workload.obstacle() == null || workload.hidden() > 0)) {
            lines.addAll(workload.lines());
        }
        return lines;
    }

    /** {@code ACCESS EXCLUSIVE, rewrite}, or {@code nothing} where there is no lock. */
    public static String label(@Nullable LockMode lock, Work work) {
        if (lock == null) {
            return "nothing";
        }
        return work == Work.NONE ? lock.label() : lock.label() + ", " + work.label();
    }

    private static List<String> remarks(Rehearsal.RehearsedStep step) {
        if (step.error() != null) {
            return ("failed: " + Secrets.hideInMessage(step.error())).lines().toList();
        }
        if (step.tables().isEmpty()) {
            return List.of(
                    Objects.requireNonNullElse(step.note(), "gets in the way of no existing table, as announced"));
        }
        return step.tables().stream()
                .map(table -> table.table() + ": announced " + label(table.announcedLock(), table.announcedWork())
                        + "; measured " + label(table.measuredLock(), table.measuredWork())
                        + verdict(table))
                .toList();
    }

    private static String verdict(Rehearsal.Observation table) {
        if (!table.agrees()) {
            return " (differs)";
        }
        boolean spared = table.announcedWork() == Work.SCAN && table.measuredWork() == Work.NONE;
        return spared ? " (the copy has no rows to look up)" : "";
    }

    private static String summary(Rehearsal rehearsal) {
        int planned = rehearsal.plan().steps().size();
        if (rehearsal.failure().isPresent()) {
            return "Failed at statement " + rehearsal.steps().size() + " of " + planned;
        }
        long differing =
                rehearsal.steps().stream().filter(step -> !step.asAnnounced()).count();
        return "Rehearsed " + Words.count(planned, "statement") + ": "
                + (differing == 0 ? "all as announced" : differing + " not as announced");
    }
}

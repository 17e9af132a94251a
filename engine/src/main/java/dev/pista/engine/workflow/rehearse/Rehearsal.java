package dev.pista.engine.workflow.rehearse;

import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.schema.Name;
import dev.pista.engine.workflow.workload.WorkloadReport;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a plan ran on an empty copy of the target's schema.
 *
 * @param steps those that were tried, in order; only the last can have failed
 * @param secondPlan what was left to do afterwards; null after a failure
 * @param warnings such as a scratch server of another major version
 * @param workload null unless it was asked for and every step ran
 */
public record Rehearsal(
        Plan plan,
        List<RehearsedStep> steps,
        @Nullable Plan secondPlan,
        List<String> warnings,
        @Nullable WorkloadReport workload) {
    public Rehearsal {
        steps = List.copyOf(steps);
        warnings = List.copyOf(warnings);
    }

    /**
     * One step as it ran.
     *
     * @param error the server's error, if it failed
     * @param note why it was not run or not measured, if so
     */
    public record RehearsedStep(
            Step step,
            List<Observation> tables,
            @Nullable String error,
            @Nullable String note) {
        public boolean asAnnounced() {
            return tables.stream().allMatch(Observation::agrees);
        }
    }

    /** What was announced for one table beside what the server did. A lock is null where there is none. */
    public record Observation(
            Name table,
            @Nullable LockMode announcedLock,
            Work announcedWork,
            @Nullable LockMode measuredLock,
            Work measuredWork,
            boolean agrees) {}

    /** The server's error, if a step failed. */
    public Optional<String> failure() {
        return steps.stream().map(RehearsedStep::error).filter(Objects::nonNull).findFirst();
    }

    /** Why the recorded queries speak against the plan, or could not all be read. */
    public Optional<String> workloadFailure() {
        if (workload == null) {
            return Optional.empty();
        }
        return workload.failing().isEmpty()
                ? Optional.ofNullable(workload.obstacle())
                : Optional.of(WorkloadReport.queries(workload.failing().size()) + " would fail after the plan");
    }

    /** Whether every step ran and nothing was left to do. */
    public boolean succeeded() {
        return secondPlan != null && secondPlan.isEmpty();
    }
}

package dev.pista.engine.workflow.fleet;

import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.apply.history.RolloutRecording;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.ApplyWorkflow;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rollout's record in History. As with one apply, a record that cannot be written is only a warning. */
final class RolloutLog implements AutoCloseable {
    private final ApplyWorkflow.@Nullable Log log;
    private final List<String> warnings = new ArrayList<>();
    private @Nullable RolloutRecording recording;

    RolloutLog(ApplyWorkflow.@Nullable Log log, String environment, FleetPlan plan) {
        this.log = log;
        if (log == null) {
            return;
        }
        try {
            recording = log.history()
                    .startRollout(
                            log.label(),
                            environment,
                            plan.targets().stream()
                                    .map(each -> each.target().label())
                                    .toList(),
                            log.provenance());
        } catch (PistaException failure) {
            warnings.add("This rollout is not in History: " + failure.getMessage());
        }
        plan.targets().stream()
                .filter(each -> !each.hasSteps())
                .forEach(each -> settle(each.target(), ApplyRecord.Status.NO_CHANGES, ""));
    }

    /** Where the apply to one target is recorded. */
    ApplyWorkflow.@Nullable Log of(FleetTarget target) {
        return log == null || recording == null
                ? null
                : new ApplyWorkflow.Log(
                        log.history(),
                        target.label() + " in " + target.environment(),
                        log.provenance(),
                        recording.part(target.label()));
    }

    /** For a target that gets no apply. */
    void settle(FleetTarget target, ApplyRecord.Status status, String error) {
        if (recording != null) {
            recording.settle(target.label(), status, error);
        }
    }

    /** The outcome, with what went wrong in recording it. */
    RolloutOutcome finish(RolloutOutcome outcome) {
        if (recording != null) {
            ApplyRecord.Status status = outcome.succeeded()
                    ? ApplyRecord.Status.APPLIED
                    : outcome.cancelled() ? ApplyRecord.Status.CANCELLED : ApplyRecord.Status.FAILED;
            recording.finish(status, outcome.succeeded() ? "" : outcome.summary());
            recording
                    .problem()
                    .ifPresent(
                            problem -> warnings.add("History has only part of this rollout: " + problem.getMessage()));
        }
        return new RolloutOutcome(
                outcome.ended(),
                outcome.notStarted(),
                outcome.needingNothing(),
                outcome.cancelled(),
                outcome.took(),
                warnings);
    }

    @Override
    public void close() {
        if (recording != null) {
            recording.close();
        }
    }
}

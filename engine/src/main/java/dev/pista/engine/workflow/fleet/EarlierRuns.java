package dev.pista.engine.workflow.fleet;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.apply.StepResult;
import dev.pista.engine.apply.history.ApplyRecord.RecordedStep;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.workflow.estimate.StepKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The steps that ran on the environment before, to hold those of a promotion against. Schema names are set aside. */
public final class EarlierRuns {
    private static final int MOST_RECORDS = 500;

    private final Map<StepKey, RecordedStep> steps = new HashMap<>();
    private final List<RecordedStep> lastRun;

    private EarlierRuns(List<List<RecordedStep>> runs) {
        lastRun = runs.isEmpty() ? List.of() : runs.get(0);
        runs.forEach(run -> run.forEach(step -> steps.putIfAbsent(StepKey.of(step.sql()), step)));
    }

    static EarlierRuns on(List<FleetTarget> targets, History history) {
        // An apply outside a rollout has no name for its target, and counts for a whole database only.
        Set<List<String>> wanted = new HashSet<>();
        for (FleetTarget target : targets) {
            if (target.connection() != null) {
                wanted.add(List.of(place(target.connection().describe()), target.label()));
                wanted.add(
                        List.of(place(target.connection().describe()), target.schema() == null ? "" : target.label()));
            }
        }
        return new EarlierRuns(
                wanted.isEmpty()
                        ? List.of()
                        : history.recent(MOST_RECORDS).stream()
                                .filter(run -> wanted.contains(List.of(
                                        place(run.target()),
                                        run.part() == null ? "" : run.part().target())))
                                .map(run -> run.steps().stream()
                                        .filter(step -> step.result().status() == StepResult.Status.COMMITTED)
                                        .toList())
                                .filter(committed -> !committed.isEmpty())
                                .toList());
    }

    /** The server and database of a target's description, without its role. */
    private static String place(String description) {
        return description.replaceFirst("^postgres://[^@]*@| user=.*$", "");
    }

    /** Whether this computer's History has no such run, so that nothing can be said of any step. */
    public boolean isEmpty() {
        return steps.isEmpty();
    }

    /** The latest run of the same statement. */
    public Optional<RecordedStep> of(Step step) {
        return Optional.ofNullable(steps.get(StepKey.of(step.sql())));
    }

    /** The steps of the last run there that the plan does not have. */
    public List<RecordedStep> missingFrom(Plan plan) {
        Set<StepKey> planned =
                plan.steps().stream().map(step -> StepKey.of(step.sql())).collect(toSet());
        return lastRun.stream()
                .filter(step -> !planned.contains(StepKey.of(step.sql())))
                .toList();
    }
}

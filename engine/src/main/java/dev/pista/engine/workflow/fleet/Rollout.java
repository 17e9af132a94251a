package dev.pista.engine.workflow.fleet;

import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.ApplyWorkflow;
import dev.pista.engine.workflow.estimate.Estimates;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the files to all targets of an environment, each through an {@link ApplyWorkflow} of its own. It keeps no state
 * of its own in a database or on disk: what is left to do is what the next plan shows.
 */
public final class Rollout {
    /** Long enough for the server to notice that the rollout before this one was killed. */
    private static final Duration LOCK_PATIENCE = Duration.ofSeconds(10);

    private final Fleet fleet;
    private final ApplyOptions options;
    private final Estimates estimates;
    private @Nullable Fleet unchecked;
    private List<FleetTarget> targetsBefore = List.of();

    /**
     * It always takes the exclusive lock.
     *
     * @param after the environment that must be current; null if there is none, or the user skips it
     * @param defaults the front end's, for what the environment's options leave open
     */
    public Rollout(Fleet fleet, @Nullable Fleet after, ApplyOptions defaults, Estimates estimates) {
        this.fleet = fleet;
        this.estimates = estimates;
        unchecked = after;
        ApplyOptions asked = fleet.config().applyOptions(defaults).with(fleet.preSql());
        options = asked.exclusion().wanted() ? asked : asked.with(ApplyOptions.Exclusion.waiting(LOCK_PATIENCE));
    }

    public ApplyOptions options() {
        return options;
    }

    /** Fails unless every target of the environment before is current. {@link #run} asks too, unless this has passed. */
    public void requireAfter(Cancellation cancellation) {
        if (unchecked == null) {
            return;
        }
        FleetStatus status =
                new StatusCheck(false).run(List.of(unchecked), TargetFilter.ALL, cancellation, partial -> {});
        targetsBefore = status.targets().stream().map(TargetStatus::target).toList();
        List<String> reasons = new ArrayList<>(status.errors());
        for (List<TargetStatus> group : FleetStatus.groups(status.targets())) {
            TargetStatus first = group.get(0);
            if (first.state() != TargetStatus.State.CURRENT) {
                reasons.add(Words.list(
                                group.stream()
                                        .map(each -> each.target().label())
                                        .toList(),
                                3) + ": "
                        + (first.reason().isEmpty()
                                ? Words.list(
                                        first.differences().stream()
                                                .map(Drift::text)
                                                .toList(),
                                        3)
                                : first.reason()));
            }
        }
        if (!reasons.isEmpty()) {
            throw new AfterException(fleet.name(), unchecked.name(), reasons);
        }
        unchecked = null;
    }

    /** What History knows of the targets that {@link #requireAfter} has looked at. */
    public EarlierRuns earlierRuns(History history) {
        return EarlierRuns.on(targetsBefore, history);
    }

    /** Only reads. */
    public FleetPlan plan(TargetFilter filter, Cancellation cancellation) {
        return new FleetPlanner(fleet, options, estimates, cancellation).plan(filter);
    }

    /**
     * Blocks until no target is running. It throws, with nothing changed, if the environment before is not current or
     * the plan has an obstacle; what goes wrong later is in the outcome.
     *
     * @param log null to keep no record
     */
    public RolloutOutcome run(
            FleetPlan reviewed,
            ApplyWorkflow.@Nullable Log log,
            Cancellation cancellation,
            Consumer<RolloutEvent> events) {
        requireAfter(cancellation);
        reviewed.obstacle().ifPresent(obstacle -> {
            throw obstacle;
        });
        try (RolloutLog record =
                new RolloutLog(reviewed.targetsWithSteps() == 0 ? null : log, fleet.name(), reviewed)) {
            return record.finish(new RolloutRun(fleet, options, estimates, record, cancellation, events).run(reviewed));
        }
    }
}

package dev.pista.engine.workflow.fleet;

import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.plan.Plan;

/** What happens during a rollout. Events come one at a time, though not all on one thread. */
public sealed interface RolloutEvent {
    FleetTarget target();

    /** The plan is the reviewed one, with estimates that know of the targets before it. */
    record Started(@Override FleetTarget target, Plan plan) implements RolloutEvent {}

    record Progress(@Override FleetTarget target, ApplyEvent event) implements RolloutEvent {}

    record Ended(@Override FleetTarget target, ApplyOutcome outcome) implements RolloutEvent {}
}

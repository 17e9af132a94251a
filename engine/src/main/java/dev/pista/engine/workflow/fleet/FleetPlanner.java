package dev.pista.engine.workflow.fleet;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.locks.BlockingSteps;
import dev.pista.engine.plan.locks.Hazards;
import dev.pista.engine.plan.steps.Blueprint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.ApplyWorkflow;
import dev.pista.engine.workflow.estimate.Estimates;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.session.PlanningSession;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans every target of an environment.
 *
 * @param applying if the plans are to run, how; what would stop a target before its first step is then a failure already
 */
record FleetPlanner(Fleet fleet, @Nullable ApplyOptions applying, Estimates estimates, Cancellation cancellation)
        implements Tour.Visitor<TargetPlan> {
    FleetPlan plan(TargetFilter filter) {
        Tour.Findings<TargetPlan> findings =
                new Tour<>(List.of(fleet), filter, this).run(cancellation, () -> fleet.version(null), partial -> {});
        return new FleetPlan(findings.results(), PlanGroup.of(findings.results()), findings.errors(), findings.notes());
    }

    @Override
    public @Nullable TargetPlan pending(FleetTarget target) {
        return null;
    }

    @Override
    public TargetPlan failed(FleetTarget target, PistaException failure) {
        return new TargetPlan(target, null, null, failure);
    }

    /** Steps depend on sizes and rows, so only the lack of any is taken over from a tenant that is alike. */
    @Override
    public List<TargetPlan> visit(OpenDatabase site) {
        FleetFiles.Version version = fleet.version(null);
        Function<FleetTarget, Object> likeness = site.likeness(version);
        boolean executes = !version.parsed().declarations().executes().isEmpty();
        Map<Object, Plan> empty = new HashMap<>();
        List<TargetPlan> plans = new ArrayList<>();
        for (FleetTarget target : site.targets()) {
            cancellation.throwIfRequested();
            try {
                Object key = likeness.apply(target);
                TargetPlan made = empty.containsKey(key)
                        ? new TargetPlan(target, empty.get(key), null, null)
                        : plan(site.session(target), version, target);
                if (!executes
                        && made.plan() != null
                        && made.plan().isEmpty()
                        && made.plan().skipped().isEmpty()) {
                    empty.put(key, made.plan());
                }
                plans.add(made);
            } catch (PistaException failure) {
                plans.add(failed(target, failure));
            }
        }
        return plans;
    }

    private TargetPlan plan(PlanningSession session, FleetFiles.Version version, FleetTarget target) {
        Declarations declared = fleet.declarations(version, target, session);
        Blueprint blueprint = session.blueprint(declared, fleet.planOptions(target));
        Target connection = requireNonNull(target.connection());
        Plan plan = estimates.addTo(blueprint.plan(), connection);
        if (applying == null
                && fleet.config().isOn(ConfigKey.ONLINE)
                && !fleet.config().isOn(ConfigKey.ALLOW_BLOCKING)) {
            plan = plan.withWarnings(
                    Stream.concat(plan.warnings().stream(), BlockingSteps.warnings(plan, session.facts()).stream())
                            .toList());
        }
        Hazards.Refusal refusal = Hazards.refused(
                        plan,
                        fleet.config().refusedHazards(),
                        declared,
                        session.snapshot().schema())
                .orElse(null);
        try {
            if (applying != null && !plan.isEmpty() && refusal == null) {
                ApplyWorkflow.requireRunnable(connection, applying, session, fleet.planOptions(target), blueprint);
            }
            return new TargetPlan(target, plan, refusal, null);
        } catch (PistaException failure) {
            return new TargetPlan(target, plan, refusal, failure);
        }
    }
}

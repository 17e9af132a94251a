package dev.pista.app.cli;

import dev.pista.engine.plan.print.PlanText;
import dev.pista.engine.workflow.estimate.Estimates;
import dev.pista.engine.workflow.fleet.Fleet;
import dev.pista.engine.workflow.fleet.FleetPlan;
import dev.pista.engine.workflow.fleet.FleetReport;
import dev.pista.engine.workflow.fleet.PlanGroup;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import java.util.List;
import java.util.function.UnaryOperator;

/** {@code pista plan --env} */
final class FleetPlanPrinter {
    private final Invocation invocation;
    private final Config config;

    FleetPlanPrinter(Invocation invocation) {
        this.invocation = invocation;
        config = invocation.config();
    }

    Exit plan() {
        for (ConfigKey key : List.of(
                ConfigKey.OUT,
                ConfigKey.REVERSE,
                ConfigKey.PREFLIGHT,
                ConfigKey.PREFLIGHT_ROWS,
                ConfigKey.NO_READ_ONLY)) {
            if (config.isOn(key)) {
                throw new UsageException(key.flag() + " is for one database, and cannot be used with --env");
            }
        }
        String format = config.text(ConfigKey.FORMAT).orElse("text");
        if (!format.equals("text") && !format.equals("json")) {
            throw new UsageException("--format=" + format + " is for one database, and cannot be used with --env");
        }
        Fleets fleets = new Fleets(invocation);
        Fleet fleet = fleets.chosen().get(0);
        Estimates estimates = config.isOn(ConfigKey.EXPLAIN) ? Estimates.from(invocation.history()) : Estimates.none();
        FleetPlan plan = FleetPlan.of(fleet, fleets.filter(), estimates, invocation.cancellation());
        if (format.equals("json")) {
            invocation.output().warnings(plan.warnings());
            invocation.output().line(FleetReport.json(plan, group -> text(fleet, group)));
        } else {
            print(fleet, plan, UnaryOperator.identity());
        }
        plan.obstacle().ifPresent(obstacle -> {
            throw obstacle;
        });
        return config.isOn(ConfigKey.CHECK) && plan.targetsWithSteps() > 0 ? Exit.CHANGES : Exit.SUCCESS;
    }

    /** Each line goes through the filter. */
    void print(Fleet fleet, FleetPlan plan, UnaryOperator<String> filter) {
        invocation.output().warnings(plan.warnings());
        invocation
                .output()
                .sql(FleetReport.lines(plan, group -> text(fleet, group)).stream()
                        .map(filter)
                        .toList());
    }

    private PlanText text(Fleet fleet, PlanGroup group) {
        PlanGroup shown = new PlanGroup(group.members(), PlanCommand.asApplied(invocation, group.plan()));
        return new PlanText(shown.plan(), new PlanPrinter(invocation).detail(), fleet.preSql(), shown.refused());
    }
}

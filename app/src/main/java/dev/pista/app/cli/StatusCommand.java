package dev.pista.app.cli;

import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.fleet.FleetReport;
import dev.pista.engine.workflow.fleet.FleetStatus;
import dev.pista.engine.workflow.fleet.TargetStatus;
import dev.pista.engine.workflow.project.ConfigKey;
import java.util.List;

/** {@code pista status} */
final class StatusCommand implements Command {
    @Override
    public String name() {
        return "status";
    }

    @Override
    public List<ConfigKey> options() {
        return OptionGroups.join(
                List.of(ConfigKey.CHECK, ConfigKey.FORMAT, ConfigKey.PASSWORD),
                OptionGroups.TARGETING,
                List.of(ConfigKey.DEPTH),
                OptionGroups.SCOPE,
                OptionGroups.NAMING,
                List.of(ConfigKey.ASSUME_VALIDATED, ConfigKey.IGNORE_PRIVILEGES),
                OptionGroups.PRE_SQL);
    }

    @Override
    public Operands operands() {
        return Operands.FILES;
    }

    @Override
    public Exit run(Invocation invocation) {
        String format = invocation.config().text(ConfigKey.FORMAT).orElse("text");
        if (format.equals("script")) {
            throw new UsageException("status prints text or json, not a script");
        }
        Output output = invocation.output();
        Fleets fleets = new Fleets(invocation);
        FleetStatus status = FleetStatus.check(
                fleets.chosen(),
                fleets.filter(),
                invocation.cancellation(),
                partial -> output.status(FleetStatus.tally(partial.targets())));
        if (format.equals("json")) {
            output.line(FleetReport.json(status));
        } else {
            FleetReport.lines(status).forEach(output::line);
        }
        status.errors().forEach(output::error);
        if (!status.errors().isEmpty()) {
            return Exit.FAILURE;
        } else if (!invocation.config().isOn(ConfigKey.CHECK)) {
            return Exit.SUCCESS;
        }
        List<TargetStatus> unreachable = status.targets().stream()
                .filter(each -> each.state() == TargetStatus.State.UNREACHABLE)
                .toList();
        for (List<TargetStatus> group : FleetStatus.groups(unreachable)) {
            output.error(FleetReport.plain("cannot reach "
                    + Words.list(
                            group.stream().map(each -> each.target().label()).toList(), 10) + ": "
                    + group.get(0).reason()));
        }
        if (!unreachable.isEmpty()) {
            return Exit.FAILURE;
        }
        return status.targets().stream().allMatch(each -> each.state() == TargetStatus.State.CURRENT)
                ? Exit.SUCCESS
                : Exit.CHANGES;
    }
}

package dev.pista.app.cli;

import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.print.PlanText;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Secrets;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.project.DesiredSchema;
import dev.pista.engine.workflow.rehearse.Rehearsal;
import dev.pista.engine.workflow.rehearse.RehearsalText;
import dev.pista.engine.workflow.rehearse.Rehearser;
import java.util.List;

/** {@code pista rehearse} */
final class RehearseCommand implements Command {
    @Override
    public String name() {
        return "rehearse";
    }

    @Override
    public List<ConfigKey> options() {
        return OptionGroups.join(
                OptionGroups.CONNECTION,
                List.of(ConfigKey.SCRATCH, ConfigKey.WORKLOAD),
                OptionGroups.SCOPE,
                OptionGroups.NAMING,
                OptionGroups.PLANNING);
    }

    @Override
    public Operands operands() {
        return Operands.FILES;
    }

    @Override
    public Exit run(Invocation invocation) {
        Config config = invocation.config();
        Output output = invocation.output();
        DesiredSchema desired = invocation.parse(invocation.readFiles());
        Target target = invocation.target();
        Target scratch = config.text(ConfigKey.SCRATCH).map(invocation::target).orElse(null);
        Rehearsal rehearsal = new Rehearser(target, scratch, config.isOn(ConfigKey.WORKLOAD))
                .rehearse(desired, config.planOptions(), invocation.cancellation(), output::status);
        output.warnings(rehearsal.plan().warnings());
        rehearsal.warnings().forEach(warning -> output.note("warning: " + Secrets.hideInMessage(warning)));
        output.sql(PlanText.header(target.describe(), "Rehearsal for", rehearsal.plan()));
        output.sql(RehearsalText.lines(rehearsal));
        if (!rehearsal.succeeded()) {
            throw new PistaException(
                    "the rehearsal failed: " + rehearsal.failure().orElse("a second plan is not empty"));
        }
        rehearsal.workloadFailure().ifPresent(failure -> {
            throw new PistaException(failure);
        });
        return Exit.SUCCESS;
    }
}

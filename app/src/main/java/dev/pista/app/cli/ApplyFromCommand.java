package dev.pista.app.cli;

import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.PlanSource;
import dev.pista.engine.workflow.PlanSource.OnDrift;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.saved.PlanFile;
import dev.pista.engine.workflow.saved.SavedPlan;
import java.util.List;

/** {@code pista apply-from} */
final class ApplyFromCommand implements Command {
    @Override
    public String name() {
        return "apply-from";
    }

    @Override
    public List<ConfigKey> options() {
        return OptionGroups.join(OptionGroups.CONNECTION, OptionGroups.APPLYING, List.of(ConfigKey.FORCE));
    }

    @Override
    public Operands operands() {
        return new Operands("PLAN", 1, 1);
    }

    @Override
    public Exit run(Invocation invocation) {
        SourceFile file = invocation.readOne(invocation.operands().get(0));
        SavedPlan saved = PlanFile.read(file);
        Config config = invocation.config().with(ConfigKey.ONLINE, saved.online());
        OnDrift onDrift = config.isOn(ConfigKey.FORCE) ? OnDrift.APPLY : OnDrift.OFFER_FORCE;
        return new ApplyPrinter(invocation, config)
                .apply(
                        new PlanSource.Saved(saved, file.name(), onDrift, null),
                        saved.preSql(),
                        () -> invocation.provenance(invocation.operands()));
    }
}

package dev.pista.app.cli;

import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.PlanSource;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.project.DesiredSchema;
import java.util.List;

/** {@code pista apply} */
final class ApplyCommand implements Command {
    @Override
    public String name() {
        return "apply";
    }

    @Override
    public List<ConfigKey> options() {
        return OptionGroups.join(
                OptionGroups.CONNECTION,
                OptionGroups.SCOPE,
                OptionGroups.NAMING,
                OptionGroups.PLANNING,
                OptionGroups.CHECKING,
                OptionGroups.PRE_SQL,
                OptionGroups.APPLYING,
                OptionGroups.TARGETING,
                OptionGroups.ROLLING_OUT);
    }

    @Override
    public Operands operands() {
        return Operands.FILES;
    }

    @Override
    public Exit run(Invocation invocation) {
        if (invocation.sources().usesEnvironments()) {
            return new RolloutPrinter(invocation).apply();
        }
        List<SourceFile> files = invocation.readFiles();
        PreSql preSql = invocation.preSql();
        DesiredSchema desired = invocation.parse(files).after(preSql);
        Config config = invocation.config();
        return new ApplyPrinter(invocation, config)
                .apply(
                        new PlanSource.Declared(desired::declarations, config.planOptions()),
                        preSql,
                        () -> invocation.provenance(invocation.fileNames()));
    }
}

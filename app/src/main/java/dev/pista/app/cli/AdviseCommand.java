package dev.pista.app.cli;

import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.workflow.advice.Advisor;
import dev.pista.engine.workflow.lint.Linter;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import java.util.List;

/** {@code pista advise} */
final class AdviseCommand implements Command {
    @Override
    public String name() {
        return "advise";
    }

    @Override
    public List<ConfigKey> options() {
        return OptionGroups.join(
                List.of(ConfigKey.FORMAT, ConfigKey.LINT_ENABLE, ConfigKey.LINT_DISABLE),
                OptionGroups.CONNECTION,
                List.of(
                        ConfigKey.SCHEMAS,
                        ConfigKey.INCLUDE,
                        ConfigKey.EXCLUDE,
                        ConfigKey.SCHEMA_MAP,
                        ConfigKey.SEARCH_PATH));
    }

    @Override
    public List<String> formats() {
        return FindingsPrinter.FORMATS;
    }

    @Override
    public Operands operands() {
        return Operands.FILES;
    }

    @Override
    public Exit run(Invocation invocation) {
        Config config = invocation.config();
        Declarations declared = invocation.hasFiles()
                ? invocation.parse(invocation.readFiles()).parsed().declarations()
                : Declarations.of(Schema.EMPTY);
        Linter.Report advice = Advisor.advise(invocation.target(), config, invocation.cancellation());
        return FindingsPrinter.print(
                invocation,
                new Linter.Report(Advisor.placed(advice.findings(), declared, config.schemaMap()), advice.warnings()));
    }
}

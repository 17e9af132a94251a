package dev.pista.app.cli;

import dev.pista.engine.database.connect.Target;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.rehearse.Importer;
import java.nio.file.Path;
import java.util.List;

/** {@code pista import} */
final class ImportCommand implements Command {
    @Override
    public String name() {
        return "import";
    }

    @Override
    public List<ConfigKey> options() {
        return OptionGroups.join(
                List.of(ConfigKey.SCRATCH),
                OptionGroups.SCOPE,
                OptionGroups.NAMING,
                List.of(
                        ConfigKey.SPLIT,
                        ConfigKey.STALE,
                        ConfigKey.OMIT_SCHEMA,
                        ConfigKey.SORT_BY_DEPS,
                        ConfigKey.OMIT_PARTITION_CHILD_INDEX));
    }

    @Override
    public Operands operands() {
        return new Operands("SCRIPT", 1, Integer.MAX_VALUE);
    }

    @Override
    public Exit run(Invocation invocation) {
        Config config = invocation.config();
        Output output = invocation.output();
        if (invocation.operands().contains(Invocation.STANDARD_INPUT)) {
            throw new UsageException("import takes files and folders, not standard input");
        }
        List<Path> scripts = Invocation.paths(invocation.operands()).stream()
                .map(invocation::resolve)
                .toList();
        Target scratch = config.text(ConfigKey.SCRATCH).map(invocation::target).orElse(null);
        Importer.Imported imported =
                new Importer(scratch).run(scripts, config.dumpOptions(), invocation.cancellation(), output::status);
        output.warnings(imported.warnings());
        DumpCommand.print(invocation, List.of(), imported.dump());
        return Exit.SUCCESS;
    }
}

package dev.pista.app.cli;

import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.edit.SqlFormatter;
import dev.pista.engine.workflow.project.ConfigKey;
import java.nio.file.Path;
import java.util.List;

/** {@code pista fmt} */
final class FmtCommand implements Command {
    @Override
    public String name() {
        return "fmt";
    }

    @Override
    public List<ConfigKey> options() {
        return List.of(ConfigKey.CHECK, ConfigKey.STRIP_RENAMED_FROM, ConfigKey.DSQL_STRIP_ASYNC);
    }

    @Override
    public Operands operands() {
        return Operands.FILES;
    }

    @Override
    public Exit run(Invocation invocation) {
        boolean changed = false;
        boolean failed = false;
        for (String name : names(invocation)) {
            try {
                changed |= format(invocation, name);
            } catch (PistaException e) {
                invocation.output().errors(e.diagnostics());
                failed = true;
            }
        }
        if (failed) {
            return Exit.FAILURE;
        }
        return changed && invocation.config().isOn(ConfigKey.CHECK) ? Exit.CHANGES : Exit.SUCCESS;
    }

    private static List<String> names(Invocation invocation) {
        return SchemaFiles.expand(invocation.terminal().folder(), Invocation.paths(invocation.fileNames())).stream()
                .map(Path::toString)
                .toList();
    }

    /** Says whether the text changes. */
    private static boolean format(Invocation invocation, String name) {
        SourceFile file = invocation.readOne(name);
        invocation.output().quoteFrom(List.of(file));
        String formatted = SqlFormatter.format(file, invocation.config().isOn(ConfigKey.STRIP_RENAMED_FROM));
        boolean changes = !formatted.equals(file.text());
        boolean checkOnly = invocation.config().isOn(ConfigKey.CHECK);
        if (name.equals(Invocation.STANDARD_INPUT) && !checkOnly) {
            invocation.output().text(formatted);
        } else if (changes) {
            if (!checkOnly) {
                AtomicFiles.write(invocation.resolve(Path.of(name)), formatted);
            }
            invocation.output().line(file.name());
        }
        return changes;
    }
}

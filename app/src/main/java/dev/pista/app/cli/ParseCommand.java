package dev.pista.app.cli;

import dev.pista.engine.schema.Declarations;
import dev.pista.engine.workflow.document.SchemaDocument;
import dev.pista.engine.workflow.project.ConfigKey;
import java.util.List;

/** {@code pista parse} */
final class ParseCommand implements Command {
    @Override
    public String name() {
        return "parse";
    }

    @Override
    public List<ConfigKey> options() {
        return List.of(ConfigKey.SCHEMAS, ConfigKey.SEARCH_PATH);
    }

    @Override
    public Operands operands() {
        return Operands.FILES;
    }

    @Override
    public Exit run(Invocation invocation) {
        Declarations declared =
                invocation.parse(invocation.readFiles()).parsed().declarations();
        invocation.output().warnings(declared.diagnostics());
        invocation.output().line(SchemaDocument.ofFiles(declared).text());
        return Exit.SUCCESS;
    }
}

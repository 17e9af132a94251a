package dev.pista.app.cli;

import dev.pista.engine.project.ConfigKey;
import java.util.List;
import picocli.AutoComplete;

/** {@code pista completion} */
final class CompletionCommand implements Command {
    private final List<Command> commands;

    CompletionCommand(List<Command> commands) {
        this.commands = commands;
    }

    @Override
    public String name() {
        return "completion";
    }

    @Override
    public List<ConfigKey> options() {
        return List.of();
    }

    @Override
    public Operands operands() {
        return Operands.NONE;
    }

    @Override
    public Exit run(Invocation invocation) {
        invocation.output().text(AutoComplete.bash("pista", new Syntax(HelpTexts.load()).of(commands)));
        return Exit.SUCCESS;
    }
}

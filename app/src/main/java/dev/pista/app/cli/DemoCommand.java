package dev.pista.app.cli;

import dev.pista.engine.project.ConfigKey;
import java.util.List;

/** {@code pista demo} */
record DemoCommand(Workbench workbench) implements Command {
    @Override
    public String name() {
        return "demo";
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
        GuiCommand.requireDisplay(invocation.terminal());
        workbench.openDemo();
        return Exit.SUCCESS;
    }
}

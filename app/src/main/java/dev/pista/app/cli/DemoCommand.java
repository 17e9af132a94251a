package dev.pista.app.cli;

/** {@code pista demo} */
record DemoCommand(WindowOpener workbench) implements Command {
    @Override
    public String name() {
        return "demo";
    }

    @Override
    public Exit run(Invocation invocation) {
        GuiCommand.requireDisplay(invocation.terminal());
        workbench.openDemo();
        return Exit.SUCCESS;
    }
}

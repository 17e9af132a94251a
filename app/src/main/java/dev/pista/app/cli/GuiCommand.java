package dev.pista.app.cli;

import dev.pista.engine.text.PistaException;
import java.nio.file.Files;
import java.nio.file.Path;

/** {@code pista gui} */
record GuiCommand(WindowOpener workbench) implements Command {
    @Override
    public String name() {
        return "gui";
    }

    @Override
    public Operands operands() {
        return new Operands("FOLDER", 0, 1);
    }

    @Override
    public Exit run(Invocation invocation) {
        Path path = null;
        for (Path given : Invocation.paths(invocation.operands())) {
            path = invocation.resolve(given).normalize();
            if (!Files.exists(path)) {
                throw new PistaException("cannot open " + given + ": no such file or folder");
            }
        }
        requireDisplay(invocation.terminal());
        workbench.open(path);
        return Exit.SUCCESS;
    }

    /** JavaFX would say the same with a stack trace. */
    static void requireDisplay(Terminal terminal) {
        boolean needsX =
                System.getProperty("os.name", "").equals("Linux") && System.getProperty("glass.platform") == null;
        if (needsX && terminal.variable("DISPLAY").isEmpty()) {
            throw new PistaException("the workbench needs a display, and DISPLAY is not set");
        }
    }
}

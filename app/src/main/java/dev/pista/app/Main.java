package dev.pista.app;

import dev.pista.app.cli.Cli;
import dev.pista.app.cli.Interruption;
import dev.pista.app.cli.Terminal;
import dev.pista.app.cli.WindowOpener;
import dev.pista.app.ui.Launcher;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts {@code pista}. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // AWT only draws PNG files, and would otherwise fail on a DISPLAY that cannot be reached.
        System.setProperty("java.awt.headless", "true");
        System.exit(run(Terminal.ofThisProcess(), List.of(arguments)));
    }

    static int run(Terminal terminal, List<String> arguments) {
        Interruption interruption = new Interruption();
        Runtime.getRuntime().addShutdownHook(new Thread(interruption::interrupt, "pista-signal"));
        return new Cli(terminal, new Window(), interruption).run(arguments);
    }

    /** JavaFX is loaded only once one of these methods is called. */
    private static final class Window implements WindowOpener {
        @Override
        public void open(@Nullable Path folderOrFile) {
            Launcher.gui(folderOrFile);
        }

        @Override
        public void openDemo() {
            Launcher.demo();
        }
    }
}

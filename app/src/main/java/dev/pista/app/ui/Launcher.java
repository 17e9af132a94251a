package dev.pista.app.ui;

import java.nio.file.Path;
import java.util.logging.Logger;
import javafx.application.Application;
import org.jspecify.annotations.Nullable;

/** Opens the window. Both methods return when it has closed. */
public final class Launcher {
    /** Held here, since a logger that nobody holds is collected, and its filter with it. */
    private static final Logger JAVAFX = Logger.getLogger("javafx");

    static {
        // JavaFX says this whenever it is on the class path, which is where it lets the command line start without it.
        JAVAFX.setFilter(record -> !String.valueOf(record.getMessage()).startsWith("Unsupported JavaFX configuration"));
    }

    private Launcher() {}

    /** Opens a folder or a file, or the start screen if there is none. */
    public static void gui(@Nullable Path path) {
        if (path == null) {
            Application.launch(WorkbenchApplication.class);
        } else {
            Application.launch(
                    WorkbenchApplication.class,
                    WorkbenchApplication.OPEN,
                    path.toAbsolutePath().toString());
        }
    }

    public static void demo() {
        Application.launch(WorkbenchApplication.class, WorkbenchApplication.DEMO);
    }
}

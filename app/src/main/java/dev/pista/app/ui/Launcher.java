package dev.pista.app.ui;

import java.nio.file.Path;
import javafx.application.Application;
import org.jspecify.annotations.Nullable;

/** Opens the window. Both methods return when it has closed. */
public final class Launcher {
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

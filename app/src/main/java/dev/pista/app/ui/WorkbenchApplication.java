package dev.pista.app.ui;

import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.services.UserDirectories;
import dev.pista.app.ui.shell.OpeningSizeGuard;
import dev.pista.app.ui.shell.WindowDialogs;
import java.nio.file.Path;
import java.util.List;
import javafx.application.Application;
import javafx.stage.Stage;

/** The life of the process as JavaFX sees it. {@link Launcher} starts it. */
public final class WorkbenchApplication extends Application {
    static final String OPEN = "open";
    static final String DEMO = "demo";

    // JavaFX makes the instance on the FX thread, before anything is on the screen.
    private final Services services =
            Services.create(UserDirectories.locate(System.getenv()), System.getenv(), new WindowDialogs());

    @Override
    public void start(Stage stage) {
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, failure) -> services.errors().report("Something went wrong", failure));
        OpeningSizeGuard.install();
        Workbench workbench = new Workbench(stage, services);
        stage.show();
        List<String> arguments = getParameters().getRaw();
        if (arguments.equals(List.of(DEMO))) {
            workbench.startDemo();
        } else if (!arguments.isEmpty()) {
            workbench.shell().workspace().open(Path.of(arguments.get(1)));
        }
    }

    @Override
    public void stop() throws InterruptedException {
        services.background().finishWrites();
    }
}

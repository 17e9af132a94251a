package dev.pista.app.ui.shell;

import javafx.animation.PauseTransition;
import javafx.beans.value.ChangeListener;
import javafx.collections.ListChangeListener;
import javafx.scene.Scene;
import javafx.stage.Stage;
import javafx.stage.Window;
import javafx.stage.WindowEvent;
import javafx.util.Duration;

/**
 * Works round a race in JavaFX 21 on GTK. While a window opens, the window manager's late answers to earlier sizes are
 * taken for new requests, and it can end up a fraction of its size. This gives it its own again once they have ceased.
 */
public final class OpeningSizeGuard {
    private static final Duration QUIET = Duration.millis(80);

    /** After this long without a change, the size is the user's business. */
    private static final Duration SETTLED = Duration.seconds(1.5);

    private static final int MAX_CORRECTIONS = 6;

    private final Stage stage;
    private final Scene scene;

    private final PauseTransition quiet = new PauseTransition(QUIET);
    private final PauseTransition settled = new PauseTransition(SETTLED);
    private final ChangeListener<Number> resized = (property, old, size) -> waitForQuiet();
    private int corrections;

    private OpeningSizeGuard(Stage stage) {
        this.stage = stage;
        this.scene = stage.getScene();

        quiet.setOnFinished(event -> correct());
        settled.setOnFinished(event -> stop());
    }

    /** Guards every window and dialog that shows from now on. */
    public static void install() {
        Window.getWindows().addListener((ListChangeListener<Window>) change -> {
            while (change.next()) {
                for (Window window : change.getAddedSubList()) {
                    if (window instanceof Stage stage) {
                        stage.addEventHandler(WindowEvent.WINDOW_SHOWN, shown -> new OpeningSizeGuard(stage).start());
                    }
                }
            }
        });
    }

    private void start() {
        scene.widthProperty().addListener(resized);
        scene.heightProperty().addListener(resized);
        waitForQuiet();
    }

    private void waitForQuiet() {
        settled.stop();
        quiet.playFromStart();
    }

    private void correct() {
        double width = scene.getRoot().prefWidth(-1);
        boolean shrunk = scene.getWidth() < width - 1
                || scene.getHeight() < scene.getRoot().prefHeight(width) - 1;
        if (shrunk && stage.isShowing() && !stage.isMaximized() && corrections++ < MAX_CORRECTIONS) {
            stage.sizeToScene();
        }
        settled.playFromStart();
    }

    private void stop() {
        scene.widthProperty().removeListener(resized);
        scene.heightProperty().removeListener(resized);
    }
}

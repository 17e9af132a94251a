package dev.pista.app.ui.shell;

import javafx.animation.PauseTransition;
import javafx.application.Platform;
import javafx.collections.ListChangeListener;
import javafx.stage.Stage;
import javafx.stage.Window;
import javafx.stage.WindowEvent;
import javafx.util.Duration;

/**
 * Works round a race in JavaFX 21 on GTK. A window that shows before the window manager has told the size of its frame
 * falls back to GTK's default size; this gives it its own again.
 */
public final class OpeningSizeGuard {
    private static final double GTK_DEFAULT_WIDTH = 200;
    private static final double FRAME_ALLOWANCE = 20;
    private static final int MAX_CORRECTIONS = 5;
    private static final Duration SETTLING = Duration.seconds(1);

    private final Stage stage;
    private final double width;
    private final double height;
    private final PauseTransition settling = new PauseTransition(SETTLING);
    private int corrections;

    private OpeningSizeGuard(Stage stage) {
        this.stage = stage;
        this.width = stage.getWidth();
        this.height = stage.getHeight();
        settling.setOnFinished(event -> corrections = MAX_CORRECTIONS);
    }

    /** Guards every window and dialog that shows from now on. */
    public static void install() {
        Window.getWindows().addListener((ListChangeListener<Window>) change -> {
            while (change.next()) {
                change.getAddedSubList().stream()
                        .filter(Stage.class::isInstance)
                        .map(Stage.class::cast)
                        .forEach(OpeningSizeGuard::guard);
            }
        });
    }

    private static void guard(Stage stage) {
        stage.addEventHandler(WindowEvent.WINDOW_SHOWN, shown -> {
            OpeningSizeGuard guard = new OpeningSizeGuard(stage);
            stage.widthProperty().addListener((property, old, width) -> guard.resized(width.doubleValue()));
        });
    }

    private void resized(double found) {
        boolean fellBack = found == GTK_DEFAULT_WIDTH || (corrections > 0 && found < width - FRAME_ALLOWANCE);
        if (fellBack && corrections < MAX_CORRECTIONS && !stage.isMaximized()) {
            corrections++;
            settling.playFromStart();
            Platform.runLater(() -> {
                stage.setWidth(width);
                stage.setHeight(height);
            });
        }
    }
}

package dev.pista.app.ui;

import dev.pista.app.ui.services.Settings;
import dev.pista.app.ui.services.SettingsStore;
import dev.pista.app.ui.shell.Shell;
import java.util.List;
import javafx.geometry.Rectangle2D;
import javafx.scene.layout.Region;
import javafx.stage.Screen;
import javafx.stage.Stage;

/** Puts the window and its dividers where they were, and remembers where they are when it closes. */
final class WindowLayout {
    private static final double DEFAULT_WIDTH = 1440;
    private static final double DEFAULT_HEIGHT = 900;
    private static final double SHARE_OF_SCREEN = 0.92;
    private static final double MIN_WIDTH = 900;
    private static final double MIN_HEIGHT = 520;

    private WindowLayout() {}

    static void install(Shell shell, EditView editView) {
        Stage stage = shell.stage();
        SettingsStore settings = shell.services().settings();
        Rectangle2D screen = Screen.getPrimary().getVisualBounds();
        stage.setMinWidth(MIN_WIDTH);
        stage.setMinHeight(MIN_HEIGHT);
        resize(
                stage,
                Math.min(DEFAULT_WIDTH, screen.getWidth() * SHARE_OF_SCREEN),
                Math.min(DEFAULT_HEIGHT, screen.getHeight() * SHARE_OF_SCREEN));
        Settings.Layout saved = settings.get().layout();
        if (saved != null) {
            restore(stage, saved);
            editView.setDividers(saved.dividers());
        }
        shell.onClosed(() -> {
            Settings.Layout layout = new Settings.Layout(
                    stage.getX(),
                    stage.getY(),
                    stage.getScene().getWidth(),
                    stage.getScene().getHeight(),
                    stage.isMaximized(),
                    editView.dividers());
            settings.update(current -> current.withLayout(layout));
        });
    }

    private static void restore(Stage stage, Settings.Layout layout) {
        // The screen that it was on may be gone, or smaller.
        List<Screen> screens = Screen.getScreensForRectangle(layout.x(), layout.y(), layout.width(), layout.height());
        if (!screens.isEmpty()) {
            Rectangle2D screen = screens.get(0).getVisualBounds();
            double width = Math.max(MIN_WIDTH, Math.min(layout.width(), screen.getWidth()));
            double height = Math.max(MIN_HEIGHT, Math.min(layout.height(), screen.getHeight()));
            stage.setX(Math.max(screen.getMinX(), Math.min(layout.x(), screen.getMaxX() - width)));
            stage.setY(Math.max(screen.getMinY(), Math.min(layout.y(), screen.getMaxY() - height)));
            resize(stage, width, height);
        }
        stage.setMaximized(layout.maximized());
    }

    /** Sizes the content, since the size of the frame is not known until the window shows. */
    private static void resize(Stage stage, double width, double height) {
        ((Region) stage.getScene().getRoot()).setPrefSize(width, height);
    }
}

package dev.pista.app.ui.controls;

import java.util.Optional;
import java.util.function.Function;
import javafx.beans.value.ChangeListener;
import javafx.event.Event;
import javafx.event.EventHandler;
import javafx.scene.control.Dialog;
import javafx.scene.input.InputEvent;
import javafx.stage.Modality;
import javafx.stage.Stage;
import javafx.stage.Window;
import javafx.stage.WindowEvent;
import org.jspecify.annotations.Nullable;

/**
 * Ties dialogs to their window. On GTK, JavaFX 21 blocks a window by fixing its size, which makes window managers
 * shrink a maximized one.
 */
public final class DialogOwner {
    private static final boolean GTK = System.getProperty("os.name").equals("Linux");

    private DialogOwner() {}

    /** The dialog takes the window's icon and stylesheets, and the window takes no input while it shows. */
    public static <D extends Dialog<?>> D attach(D dialog, @Nullable Window owner) {
        dialog.initOwner(owner);
        if (owner instanceof Stage stage && wouldShrink()) {
            dialog.initModality(Modality.NONE);
            blockWhileShowing(stage, dialog);
        }
        return dialog;
    }

    /** Shows one of the system's own dialogs, which is given the window that it may block. Without one, GTK does the blocking. */
    public static <T> Optional<T> showNative(@Nullable Window owner, Function<@Nullable Window, @Nullable T> show) {
        return Optional.ofNullable(show.apply(wouldShrink() ? null : owner));
    }

    /** A modal dialog blocks every window, not only its owner. */
    private static boolean wouldShrink() {
        return GTK
                && Window.getWindows().stream()
                        .anyMatch(window -> window instanceof Stage stage && stage.isMaximized());
    }

    private static void blockWhileShowing(Stage owner, Dialog<?> dialog) {

        EventHandler<Event> block = Event::consume;
        ChangeListener<Boolean> passFocus = (property, old, focused) -> {
            if (focused) {
                dialog.getDialogPane().getScene().getWindow().requestFocus();
            }
        };
        dialog.showingProperty().addListener((property, old, showing) -> {
            if (showing) {
                owner.addEventFilter(InputEvent.ANY, block);
                owner.addEventFilter(WindowEvent.WINDOW_CLOSE_REQUEST, block);
                owner.focusedProperty().addListener(passFocus);
            } else {
                owner.removeEventFilter(InputEvent.ANY, block);
                owner.removeEventFilter(WindowEvent.WINDOW_CLOSE_REQUEST, block);
                owner.focusedProperty().removeListener(passFocus);
            }
        });
    }
}

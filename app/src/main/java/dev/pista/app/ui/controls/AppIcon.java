package dev.pista.app.ui.controls;

import static java.util.Objects.requireNonNull;

import javafx.scene.image.Image;

/** The application's icon. */
public final class AppIcon {
    private AppIcon() {}

    public static Image image() {
        return new Image(requireNonNull(AppIcon.class.getResource("icon.png")).toExternalForm());
    }
}

package dev.pista.app.ui.shell;

import static java.util.Objects.requireNonNull;

import atlantafx.base.theme.PrimerDark;
import atlantafx.base.theme.PrimerLight;
import dev.pista.app.ui.controls.AppIcon;
import dev.pista.app.ui.controls.Card;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.services.Settings;
import dev.pista.app.ui.services.SettingsStore;
import java.util.List;
import javafx.application.Application;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.scene.text.Font;
import javafx.stage.Stage;

/** The window's look: fonts, icon, and the light or dark theme. */
final class Theme {
    private static final List<String> FONTS =
            List.of("Inter-Regular.otf", "Inter-Bold.otf", "JetBrainsMono-Regular.ttf");

    static {
        FONTS.forEach(font -> Font.loadFont(resource(Theme.class, "fonts/" + font), Settings.DEFAULT_FONT_SIZE));
    }

    private Theme() {}

    static void install(Stage stage, Services services) {
        stage.getScene()
                .getStylesheets()
                .addAll(resource(Theme.class, "shell.css"), resource(Card.class, "controls.css"));
        stage.getIcons().add(AppIcon.image());
        SettingsStore settings = services.settings();
        BooleanProperty dark = new SimpleBooleanProperty(settings.get().dark());
        use(dark.get());
        dark.addListener((property, old, chosen) -> {
            use(chosen);
            settings.update(current -> current.withDark(chosen));
        });
        services.commands()
                .add(Command.toggle(Command.Menu.VIEW, "Dark Theme", "Shift+Shortcut+T", dark)
                        .startingGroup());
    }

    static String resource(Class<?> owner, String name) {
        return requireNonNull(owner.getResource(name), name).toExternalForm();
    }

    private static void use(boolean dark) {
        String stylesheet = (dark ? new PrimerDark() : new PrimerLight()).getUserAgentStylesheet();
        if (!stylesheet.equals(Application.getUserAgentStylesheet())) {
            Application.setUserAgentStylesheet(stylesheet);
        }
    }
}

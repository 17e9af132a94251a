package dev.pista.app.ui.controls;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.services.Command;
import javafx.scene.control.Button;
import javafx.scene.input.KeyCombination;
import javafx.scene.layout.Region;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.javafx.FontIcon;

/** Buttons that run commands, and say their keys on hover. */
public final class Buttons {
    private Buttons() {}

    public static Button of(Command command) {
        Button button = text(command.label(), command::run);
        button.disableProperty().bind(command.disabledProperty());
        button.setTooltip(Labels.tooltip(hint(command)));
        return button;
    }

    public static Button small(String label, Ikon icon, Command command) {
        Button button = of(command);
        button.setText(label);
        button.setGraphic(new FontIcon(icon));
        button.getStyleClass().add(Styles.SMALL);
        return button;
    }

    public static Button icon(Ikon icon, Command command) {
        Button button = icon(icon, hint(command), command::run);
        button.disableProperty().bind(command.disabledProperty());
        return button;
    }

    /** A flat button that shows only an icon; the name is for the tooltip and for screen readers. */
    public static Button icon(Ikon icon, String name, Runnable action) {
        Button button = text("", action);
        button.setGraphic(new FontIcon(icon));
        button.getStyleClass().addAll(Styles.FLAT, "icon-button");
        button.setTooltip(Labels.tooltip(name));
        button.setAccessibleText(name);
        return button;
    }

    public static Button text(String label, Runnable action, String... styleClasses) {
        Button button = new Button(label);
        button.setMnemonicParsing(false);
        button.setMinWidth(Region.USE_PREF_SIZE);
        button.getStyleClass().addAll(styleClasses);
        button.setOnAction(event -> action.run());
        return button;
    }

    /** The command's label, followed by its keys as the platform writes them. */
    public static String hint(Command command) {
        String keys = keys(command);
        return command.label() + (keys.isEmpty() ? "" : " (" + keys + ")");
    }

    public static String keys(Command command) {
        String keys = command.keys();
        return keys == null ? "" : KeyCombination.keyCombination(keys).getDisplayText();
    }
}

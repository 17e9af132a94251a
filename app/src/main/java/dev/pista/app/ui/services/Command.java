package dev.pista.app.ui.services;

import java.util.Locale;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Something that the user can do from the menu bar, with a key, or with a button made for it. */
public final class Command {
    /** The menus, in order. An empty one is not shown. */
    public enum Menu {
        FILE,
        EDIT,
        VIEW,
        GO,
        PLAN,
        REVIEW,
        DATABASE,
        COMPARE,
        DEMO,
        HELP;

        public String label() {
            return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
        }
    }

    private final Menu menu;
    private final String label;
    private final @Nullable String keys;
    private final Runnable action;
    private final BooleanProperty disabled = new SimpleBooleanProperty();
    private @Nullable BooleanProperty checked;
    private boolean startsGroup;

    /** Makes a command whose keys are written like {@code Shift+Shortcut+S}; Shortcut is the platform's modifier. */
    public Command(Menu menu, String label, @Nullable String keys, Runnable action) {
        this.menu = menu;
        this.label = label;
        this.keys = keys;
        this.action = action;
    }

    /** A command that turns a switch on and off. */
    public static Command toggle(Menu menu, String label, @Nullable String keys, BooleanProperty value) {
        Command command = new Command(menu, label, keys, () -> value.set(!value.get()));
        command.checked = value;
        return command;
    }

    public Command disabledWhen(ObservableValue<Boolean> condition) {
        disabled.bind(condition);
        return this;
    }

    /** Puts a line above it in its menu. */
    public Command startingGroup() {
        startsGroup = true;
        return this;
    }

    /** Does it, unless it is disabled. */
    public void run() {
        if (!disabled.get()) {
            action.run();
        }
    }

    public Menu menu() {
        return menu;
    }

    public String label() {
        return label;
    }

    public @Nullable String keys() {
        return keys;
    }

    public ReadOnlyBooleanProperty disabledProperty() {
        return disabled;
    }

    public @Nullable BooleanProperty checked() {
        return checked;
    }

    public boolean startsGroup() {
        return startsGroup;
    }
}

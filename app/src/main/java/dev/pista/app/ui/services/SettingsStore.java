package dev.pista.app.ui.services;

import java.nio.file.Path;
import java.util.function.UnaryOperator;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;

/** This window's settings. A change is made to the file as it is then, so it keeps what other windows wrote. */
public final class SettingsStore {
    private static final int VERSION = 1;

    private final JsonStore<Settings> store;
    private final Background background;
    private final ReadOnlyObjectWrapper<Settings> current;

    SettingsStore(Path file, Background background, Errors errors) {
        this.store = new JsonStore<>(file, VERSION, Settings.class, Settings.DEFAULTS, errors);
        this.background = background;
        this.current = new ReadOnlyObjectWrapper<>(store.read());
    }

    public Settings get() {
        return current.get();
    }

    public ReadOnlyObjectProperty<Settings> property() {
        return current.getReadOnlyProperty();
    }

    public void update(UnaryOperator<Settings> change) {
        Settings changed = change.apply(get());
        if (!changed.equals(get())) {
            current.set(changed);
            background.write("Could not save the settings", () -> store.update(change));
        }
    }
}

package dev.pista.app.ui.services;

import javafx.collections.FXCollections;
import javafx.collections.ObservableList;

/** Every command of the window, in the order of its menus' items. */
public final class Commands {
    private final ObservableList<Command> all = FXCollections.observableArrayList();
    private final ObservableList<Command> readOnly = FXCollections.unmodifiableObservableList(all);

    /** Puts the command into its menu, and returns it. */
    public Command add(Command command) {
        all.add(command);
        return command;
    }

    public ObservableList<Command> all() {
        return readOnly;
    }
}

package dev.pista.app.ui.shell;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.controls.CommandItems;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.services.Commands;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import javafx.beans.binding.Bindings;
import javafx.collections.ListChangeListener;
import javafx.scene.control.Menu;
import javafx.scene.control.MenuBar;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;

/** The menu bar, made from the commands. Its items give the commands their keys. */
final class CommandMenus extends MenuBar {
    private final Map<Command.Menu, Menu> menus = new EnumMap<>(Command.Menu.class);

    CommandMenus(Commands commands) {
        setUseSystemMenuBar(true);
        for (Command.Menu place : Command.Menu.values()) {
            Menu menu = new Menu(place.label());
            menu.visibleProperty().bind(Bindings.isNotEmpty(menu.getItems()));
            menus.put(place, menu);
            getMenus().add(menu);
        }
        commands.all().forEach(this::add);
        commands.all().addListener((ListChangeListener<Command>) change -> {
            while (change.next()) {
                change.getRemoved().forEach(this::remove);
                change.getAddedSubList().forEach(this::add);
            }
        });
    }

    private void add(Command command) {
        List<MenuItem> items = itemsBeside(command);
        if (command.startsGroup() && !items.isEmpty()) {
            MenuItem separator = new SeparatorMenuItem();
            separator.setUserData(command);
            items.add(separator);
        }
        MenuItem item = CommandItems.of(command);
        item.setUserData(command);
        items.add(item);
    }

    private void remove(Command command) {
        itemsBeside(command).removeIf(item -> command.equals(item.getUserData()));
    }

    private List<MenuItem> itemsBeside(Command command) {
        return requireNonNull(menus.get(command.menu())).getItems();
    }
}

package dev.pista.app.ui.controls;

import dev.pista.app.ui.services.Command;
import java.util.List;
import javafx.beans.property.BooleanProperty;
import javafx.scene.Node;
import javafx.scene.control.CheckMenuItem;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.input.KeyCombination;

/** Menu items that run commands. */
public final class CommandItems {
    private CommandItems() {}

    public static MenuItem of(Command command) {
        MenuItem item = plainOrChecked(command);
        item.setMnemonicParsing(false);
        item.disableProperty().bind(command.disabledProperty());
        if (command.keys() != null) {
            item.setAccelerator(KeyCombination.keyCombination(command.keys()));
        }
        return item;
    }

    /** Gives the node a context menu. It is not set as a control's own, which would take the keys from the menu bar. */
    public static void offerOnRightClick(Node node, List<Command> commands) {
        ContextMenu menu = menu(commands);
        node.setOnContextMenuRequested(request -> {
            request.consume();
            menu.show(node.getScene().getWindow(), request.getScreenX(), request.getScreenY());
        });
    }

    public static ContextMenu menu(List<Command> commands) {
        ContextMenu menu = new ContextMenu();
        for (Command command : commands) {
            if (command.startsGroup() && !menu.getItems().isEmpty()) {
                menu.getItems().add(new SeparatorMenuItem());
            }
            menu.getItems().add(of(command));
        }
        return menu;
    }

    private static MenuItem plainOrChecked(Command command) {
        BooleanProperty checked = command.checked();
        if (checked != null) {
            CheckMenuItem item = new CheckMenuItem(command.label());
            item.selectedProperty().bindBidirectional(checked);
            return item;
        }
        MenuItem item = new MenuItem(command.label());
        item.setOnAction(event -> command.run());
        return item;
    }
}

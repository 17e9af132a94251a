package dev.pista.app.ui;

import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.CardCell;
import dev.pista.app.ui.controls.Lists;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.services.Commands;
import java.util.Comparator;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Dialog;
import javafx.scene.control.ListView;

/** Every command that has a key, by menu. */
final class KeysDialog extends Dialog<ButtonType> {
    KeysDialog(Commands commands) {
        setTitle("Keys");
        setResizable(true);
        ListView<Command> list = new ListView<>();
        commands.all().stream()
                .filter(command -> command.keys() != null)
                .sorted(Comparator.comparing(Command::menu))
                .forEach(list.getItems()::add);
        list.setCellFactory(view -> new CardCell<>(
                command -> Lists.choice(command.menu().label() + " › " + command.label(), Buttons.keys(command))));
        list.getStyleClass().add("card-list");
        list.setAccessibleText("Keys");
        list.setPrefSize(520, 560);
        getDialogPane().setContent(list);
        getDialogPane().getButtonTypes().add(ButtonType.CLOSE);
    }
}

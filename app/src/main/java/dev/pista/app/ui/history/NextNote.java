package dev.pista.app.ui.history;

import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.shell.Shell;
import javafx.beans.property.StringProperty;
import javafx.scene.control.Hyperlink;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** Asks for the note or ticket that the next apply is recorded with, and keeps it in sight in the status line. */
final class NextNote {
    private static final double MOST_WIDTH = 260;

    private NextNote() {}

    static void install(Shell shell, StringProperty note) {
        Command ask = new Command(
                Command.Menu.DATABASE,
                "Note for the Next Apply…",
                "Alt+Shortcut+N",
                () -> shell.services()
                        .dialogs()
                        .askText("Note for the next apply", "Note or ticket", note.get())
                        .map(String::strip)
                        .ifPresent(note::set));
        shell.services().commands().add(ask);
        Hyperlink link = new Hyperlink("", new FontIcon(Feather.TAG));
        link.textProperty().bind(note);
        link.setMnemonicParsing(false);
        link.setMaxWidth(MOST_WIDTH);
        link.setAccessibleHelp("The note for the next apply");
        link.visibleProperty().bind(note.isNotEmpty());
        link.managedProperty().bind(link.visibleProperty());
        link.setOnAction(event -> ask.run());
        shell.addStatusItem(link);
    }
}

package dev.pista.app.ui.controls;

import atlantafx.base.controls.Spacer;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.control.ListView;
import javafx.scene.control.skin.VirtualFlow;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseButton;
import javafx.scene.layout.HBox;

/** What lists of cards, and lists of choices that are steered from a text field, have in common. */
public final class Lists {
    private Lists() {}

    /** Shows each item as a card, which a click or Enter opens. */
    public static <T> void showCards(ListView<T> list, Function<T, Node> card, Consumer<T> open) {
        showCards(list, card, open, 1);
    }

    /** The same, where it takes that many clicks. */
    public static <T> void showCards(ListView<T> list, Function<T, Node> card, Consumer<T> open, int clicks) {
        list.setCellFactory(view -> {
            CardCell<T> cell = new CardCell<>(card);
            cell.setOnMouseClicked(click -> {
                if (!cell.isEmpty() && click.getButton() == MouseButton.PRIMARY && click.getClickCount() >= clicks) {
                    open.accept(cell.getItem());
                }
            });
            return cell;
        });
        list.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            T selected = list.getSelectionModel().getSelectedItem();
            if (key.getCode() == KeyCode.ENTER && !key.isShortcutDown() && !key.isAltDown() && selected != null) {
                key.consume();
                open.accept(selected);
            }
        });
    }

    /** A line with a name, and a quieter remark at its far end. */
    public static Node choice(String name, String remark) {
        HBox line = new HBox(Labels.styled(name, "choice-name"), new Spacer(), Labels.styled(remark, "choice-remark"));
        line.getStyleClass().add("choice");
        line.setAccessibleText(name + ", " + remark);
        return line;
    }

    /** Selects an item, and scrolls no further than it takes to show it. */
    public static void select(ListView<?> list, int index) {
        if (list.getItems().isEmpty()) {
            return;
        }
        list.getSelectionModel().clearAndSelect(index);
        if (index > 0 && list.lookup(".virtual-flow") instanceof VirtualFlow<?> flow) {
            flow.scrollTo(index);
        } else {
            list.scrollTo(index);
        }
    }

    /** If the key is Up or Down, consumes it and moves the selection, going round at the ends. */
    public static void moveByArrow(ListView<?> list, KeyEvent key) {
        if ((key.getCode() == KeyCode.UP || key.getCode() == KeyCode.DOWN)
                && !list.getItems().isEmpty()) {
            int wanted = list.getSelectionModel().getSelectedIndex() + (key.getCode() == KeyCode.UP ? -1 : 1);
            select(list, Math.floorMod(wanted, list.getItems().size()));
            key.consume();
        }
    }
}

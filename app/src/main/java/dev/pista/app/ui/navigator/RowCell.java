package dev.pista.app.ui.navigator;

import dev.pista.app.ui.controls.CommandItems;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.services.Command;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.control.Tooltip;
import javafx.scene.control.TreeCell;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** A line of a tree: an icon, a name, and a remark at the far end. A click or Enter opens it. */
final class RowCell<T> extends TreeCell<T> {
    private final Function<T, Row> describe;
    private final FontIcon icon = new FontIcon(Feather.FILE);
    private final Label name = new Label();
    private final Label remark = Labels.styled("", "row-remark");
    private final HBox content = new HBox(icon, name, remark);
    private @Nullable Tooltip wholeName;

    record Row(Ikon icon, String name, String remark, Tone tone) {}

    private RowCell(Function<T, Row> describe) {
        this.describe = describe;
        content.getStyleClass().add("row");
        remark.getStyleClass().add("toned");
        remark.setMinWidth(USE_PREF_SIZE);
        remark.setMaxWidth(USE_PREF_SIZE);
        remark.managedProperty().bind(remark.textProperty().isNotEmpty());
        name.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(name, Priority.ALWAYS);
        // Names that are cut differ more often at their ends than in the middle.
        name.setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
        setOnMouseEntered(
                entered -> setTooltip(!isEmpty() && name.prefWidth(-1) > name.getWidth() ? wholeName() : null));
        setPrefWidth(0);
    }

    static <T> void install(TreeView<T> tree, Function<T, Row> describe, Consumer<T> open) {
        tree.setCellFactory(view -> {
            RowCell<T> cell = new RowCell<>(describe);
            cell.setOnMouseClicked(click -> {
                if (!cell.isEmpty() && click.getButton() == MouseButton.PRIMARY && !cell.isOnArrow(click)) {
                    open.accept(cell.getItem());
                }
            });
            return cell;
        });
        tree.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            TreeItem<T> selected = tree.getSelectionModel().getSelectedItem();
            if (key.getCode() == KeyCode.ENTER && !key.isShortcutDown() && selected != null) {
                open.accept(selected.getValue());
                key.consume();
            }
        });
    }

    /** Gives the selected line a context menu, unless it has no commands. A right click selects its line first. */
    static <T> void offerMenu(TreeView<T> tree, Function<T, List<Command>> commands) {
        tree.setOnContextMenuRequested(request -> {
            request.consume();
            TreeItem<T> selected = tree.getSelectionModel().getSelectedItem();
            if (selected != null) {
                CommandItems.menu(commands.apply(selected.getValue()))
                        .show(tree.getScene().getWindow(), request.getScreenX(), request.getScreenY());
            }
        });
    }

    /** Made on demand, since a tooltip is a window of its own and costs as much as the row. */
    private Tooltip wholeName() {
        if (wholeName == null) {
            wholeName = Labels.tooltip("");
            wholeName.textProperty().bind(name.textProperty());
        }
        return wholeName;
    }

    private boolean isOnArrow(MouseEvent click) {
        return !getTreeItem().isLeaf() && click.getX() < content.getLayoutX();
    }

    @Override
    protected void updateItem(@Nullable T item, boolean empty) {
        super.updateItem(item, empty);
        if (empty || item == null) {
            setGraphic(null);
            return;
        }
        Row row = describe.apply(item);
        icon.setIconCode(row.icon());
        name.setText(row.name());
        remark.setText(row.remark());
        row.tone().on(remark);
        setAccessibleText(row.name() + " " + row.remark());
        setGraphic(content);
    }
}

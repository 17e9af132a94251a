package dev.pista.app.ui.compare;

import atlantafx.base.controls.CustomTextField;
import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.FormGrid;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Placeholder;
import java.util.HashMap;
import java.util.Map;
import javafx.beans.binding.Bindings;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeView;
import javafx.scene.control.skin.VirtualFlow;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** The tree of differences with its search field. Only the rows in sight have nodes. */
final class DifferenceTree extends BorderPane {
    /** With more differences than this, objects start folded. */
    private static final int MOST_UNFOLDED = 200;

    private final TreeViewModel model;
    private final TreeView<Branch> rows = new TreeView<>();
    private final Map<Branch.Focus, TreeItem<Branch>> items = new HashMap<>();
    private final StackPane nothing = new StackPane();
    private boolean following;

    DifferenceTree(Models models, CompareCommands commands) {
        model = models.tree();
        setMinWidth(220);
        rows.setId("differences");
        rows.setShowRoot(false);
        rows.setAccessibleText("Differences. Space ticks one.");
        rows.setCellFactory(view -> new BranchCell(model, models.sync()));
        rows.getSelectionModel().selectedItemProperty().addListener((property, before, item) -> {
            if (!following && item != null && item.getValue().focus() != null) {
                model.focus.set(item.getValue().focus());
            }
        });
        rows.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            TreeItem<Branch> item = rows.getSelectionModel().getSelectedItem();
            if (key.getCode() == KeyCode.SPACE && !key.isShortcutDown() && item != null) {
                key.consume();
                model.toggle(item.getValue());
            }
        });
        setTop(searchBar(commands));
        setCenter(new StackPane(rows, nothing));
        setBottom(footer(commands));
        model.root.addListener((property, before, now) -> showRows());
        model.focus.addListener((property, before, now) -> followFocus());
        showRows();
    }

    void focusRows() {
        rows.requestFocus();
    }

    private Node searchBar(CompareCommands commands) {
        CustomTextField search = new CustomTextField();
        search.setId("compare-search");
        search.setLeft(new FontIcon(Feather.SEARCH));
        search.setPromptText("Search names");
        search.setAccessibleText("Search the differences");
        search.textProperty().bindBidirectional(model.search);
        search.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.ESCAPE) {
                search.clear();
            }
            if (key.getCode() == KeyCode.ESCAPE
                    || key.getCode() == KeyCode.DOWN
                    || (key.getCode() == KeyCode.ENTER && !key.isShortcutDown())) {
                key.consume();
                focusRows();
            }
        });
        commands.on(commands.search, search::requestFocus);
        HBox.setHgrow(search, Priority.ALWAYS);
        HBox bar = new HBox(
                search,
                Buttons.icon(Feather.ARROW_UP, commands.previous),
                Buttons.icon(Feather.ARROW_DOWN, commands.next));
        bar.getStyleClass().add("tree-search");
        return bar;
    }

    private Node footer(CompareCommands commands) {
        Button all = Buttons.of(commands.tickAll);
        all.getStyleClass().addAll(Styles.SMALL, Styles.FLAT);
        all.textProperty()
                .bind(Bindings.createStringBinding(
                        () -> {
                            int ticked = model.tickedIn(model.root.get());
                            return ticked > 0
                                            && ticked
                                                    == model.root.get().deltas().size()
                                    ? "Untick all"
                                    : "Tick all";
                        },
                        model.ticked,
                        model.root));
        CheckBox identical = FormGrid.check("Show identical", model.showIdentical);
        identical.setTooltip(Labels.tooltip(Buttons.hint(commands.identical)));
        HBox footer = new HBox(all, new Spacer(), identical);
        footer.getStyleClass().add("tree-footer");
        return footer;
    }

    private void showRows() {
        Branch root = model.root.get();
        items.clear();
        following = true;
        rows.getSelectionModel().clearSelection();
        rows.setRoot(item(root, root.deltas().size() <= MOST_UNFOLDED));
        following = false;
        nothing.setVisible(root.children().isEmpty() && !model.search.get().isBlank());
        nothing.getChildren().setAll(Placeholder.empty(Feather.SEARCH, "No name matches", ""));
        followFocus();
    }

    private TreeItem<Branch> item(Branch branch, boolean unfoldObjects) {
        TreeItem<Branch> item = new TreeItem<>(branch);
        item.getChildren()
                .setAll(branch.children().stream()
                        .map(child -> item(child, unfoldObjects))
                        .toList());
        item.setExpanded(branch.focus() == null || unfoldObjects);
        if (branch.focus() != null) {
            // An object's own difference has the focus of its object, and its row came first.
            items.putIfAbsent(branch.focus(), item);
        }
        return item;
    }

    private void followFocus() {
        Branch.Focus focus = model.focus.get();
        TreeItem<Branch> selected = rows.getSelectionModel().getSelectedItem();
        if (focus == null
                || (selected != null && focus.equals(selected.getValue().focus()))) {
            return;
        }
        TreeItem<Branch> item = items.getOrDefault(focus, items.get(new Branch.Focus(focus.object(), focus.object())));
        following = true;
        rows.getSelectionModel().clearSelection();
        if (item != null) {
            for (TreeItem<Branch> above = item.getParent(); above != null; above = above.getParent()) {
                above.setExpanded(true);
            }
            int row = rows.getRow(item);
            rows.getSelectionModel().select(row);
            reveal(row);
        }
        following = false;
    }

    /** Scrolls only if the row is out of sight, and then leaves some rows above it. */
    private void reveal(int row) {
        boolean inSight = rows.lookup(".virtual-flow") instanceof VirtualFlow<?> flow
                && flow.getFirstVisibleCell() != null
                && row > flow.getFirstVisibleCell().getIndex()
                && row < flow.getLastVisibleCell().getIndex();
        if (!inSight) {
            rows.scrollTo(Math.max(0, row - 4));
        }
    }
}

package dev.pista.app.ui.navigator;

import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.workspace.Document;
import dev.pista.app.ui.workspace.Documents;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.plan.print.Words;
import java.util.HashMap;
import java.util.Map;
import javafx.beans.InvalidationListener;
import javafx.beans.value.ObservableValue;
import javafx.collections.ListChangeListener;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeView;
import javafx.scene.control.skin.VirtualFlow;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;

/** The project's files in their folders. An item is the path of either, within the project. */
final class FileTree extends TreeView<String> {
    /** With more files than this, folders start out folded. */
    private static final int MAX_UNFOLDED_FILES = 30;

    private final Documents documents;
    private final NavigatorViewModel model;
    private final Map<String, TreeItem<String>> items = new HashMap<>();
    private final InvalidationListener redraw = changed -> refresh();

    FileTree(Workspace workspace, NavigatorViewModel model, ObservableValue<@Nullable Document> inFront) {
        this.documents = workspace.documents();
        this.model = model;
        RowCell.install(this, this::describe, path -> documents.named(path).ifPresent(workspace.openInEditor()::send));
        documents.all().addListener((ListChangeListener<Document>) change -> {
            while (change.next()) {
                change.getRemoved().forEach(document -> document.dirtyProperty().removeListener(redraw));
                change.getAddedSubList()
                        .forEach(document -> document.dirtyProperty().addListener(redraw));
            }
            rebuild();
            select(inFront.getValue());
        });
        model.talliesProperty().addListener((property, old, tallies) -> refresh());
        inFront.addListener((property, old, document) -> select(document));
    }

    /** Selects a file, and takes the keyboard. */
    void reveal(String name) {
        select(documents.named(name).orElse(null));
        requestFocus();
    }

    private void rebuild() {
        Map<String, TreeItem<String>> before = Map.copyOf(items);
        items.clear();
        items.put("", new TreeItem<>(""));
        documents.all().forEach(document -> item(document.name()));
        boolean few = documents.all().size() <= MAX_UNFOLDED_FILES;
        items.forEach((path, item) -> item.setExpanded(
                path.isEmpty() || (before.containsKey(path) ? before.get(path).isExpanded() : few)));
        setRoot(items.get(""));
    }

    private TreeItem<String> item(String path) {
        TreeItem<String> item = items.get(path);
        if (item == null) {
            item = new TreeItem<>(path);
            items.put(path, item);
            item(path.substring(0, Math.max(0, path.lastIndexOf('/'))))
                    .getChildren()
                    .add(item);
        }
        return item;
    }

    private void select(@Nullable Document document) {
        if (document != null && items.containsKey(document.name())) {
            getSelectionModel().select(items.get(document.name()));
            // The rows of folders that have just unfolded are not counted until the tree is laid out.
            layout();
            if (lookup(".virtual-flow") instanceof VirtualFlow<?> flow) {
                flow.scrollTo(getSelectionModel().getSelectedIndex());
            }
        }
    }

    private RowCell.Row describe(String path) {
        String name = path.substring(path.lastIndexOf('/') + 1);
        Document document = documents.named(path).orElse(null);
        Ikon icon = document == null ? Feather.FOLDER : document.isSchema() ? Feather.FILE_TEXT : Feather.SETTINGS;
        String label = document != null && document.isDirty() ? name + " •" : name;
        NavigatorViewModel.Tally tally = model.talliesProperty().get().get(path);
        if (tally == null) {
            return new RowCell.Row(icon, label, "", Tone.NEUTRAL);
        }
        return tally.errors() > 0
                ? new RowCell.Row(icon, label, Words.count(tally.errors(), "error"), Tone.DANGER)
                : new RowCell.Row(icon, label, Words.count(tally.steps(), "step"), Tone.ACCENT);
    }
}

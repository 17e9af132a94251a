package dev.pista.app.ui.navigator;

import static java.util.Objects.requireNonNullElseGet;

import dev.pista.app.ui.controls.Tone;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeView;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;

/** The outline as a tree, which stays folded as it was while the text changes. */
final class OutlineTree extends TreeView<Outline.Entry> {
    private static final int MAX_REMARK_LENGTH = 16;

    /** The keys of the entries that the user has unfolded or folded. */
    private final Map<Object, Boolean> unfolded = new HashMap<>();

    OutlineTree(NavigatorViewModel model) {
        RowCell.install(this, OutlineTree::describe, entry -> {
            if (entry.key() instanceof ObjectId id) {
                model.goTo(id);
            }
        });
        setRoot(new TreeItem<>());
        getRoot().setExpanded(true);
        model.outlineProperty().addListener((property, old, outline) -> update(getRoot(), outline.groups()));
    }

    /** Keeps the items of entries that are still there, so that the selection and the scroll position hold. */
    private void update(TreeItem<Outline.Entry> parent, List<Outline.Entry> entries) {
        Map<Object, TreeItem<Outline.Entry>> existing = new HashMap<>();
        parent.getChildren().forEach(item -> existing.put(item.getValue().key(), item));
        List<TreeItem<Outline.Entry>> items = new ArrayList<>();
        for (Outline.Entry entry : entries) {
            TreeItem<Outline.Entry> item = requireNonNullElseGet(existing.remove(entry.key()), () -> newItem(entry));
            if (!entry.equals(item.getValue())) {
                item.setValue(entry);
                fill(item);
            }
            items.add(item);
        }
        if (!items.equals(parent.getChildren())) {
            parent.getChildren().setAll(items);
        }
    }

    private TreeItem<Outline.Entry> newItem(Outline.Entry entry) {
        TreeItem<Outline.Entry> item = new TreeItem<>(entry) {
            @Override
            public boolean isLeaf() {
                return getValue().children().isEmpty();
            }
        };
        item.expandedProperty().addListener((property, old, expanded) -> {
            unfolded.put(entry.key(), expanded);
            fill(item);
        });
        item.setExpanded(unfolded.getOrDefault(entry.key(), entry.key().equals(Outline.ALL_TABLES)));
        return item;
    }

    /** Only what is unfolded has items. */
    private void fill(TreeItem<Outline.Entry> item) {
        if (item.isExpanded()) {
            update(item, item.getValue().children());
        }
    }

    private static RowCell.Row describe(Outline.Entry entry) {
        String detail = entry.detail();
        String remark = detail.length() > MAX_REMARK_LENGTH ? detail.substring(0, MAX_REMARK_LENGTH - 1) + "…" : detail;
        return new RowCell.Row(
                entry.key() instanceof ObjectId id
                        ? icon(id.kind())
                        : entry.key() instanceof Outline.Group ? Feather.FOLDER : Feather.LAYERS,
                entry.label(),
                remark,
                Tone.NEUTRAL);
    }

    private static Ikon icon(Kind kind) {
        return switch (kind) {
            case TABLE -> Feather.GRID;
            case VIEW -> Feather.EYE;
            case COLUMN -> Feather.MINUS;
            case TYPE -> Feather.TAG;
            case ROUTINE -> Feather.CODE;
            case SEQUENCE -> Feather.HASH;
            case INDEX -> Feather.LIST;
            case CONSTRAINT -> Feather.KEY;
            case TRIGGER -> Feather.ZAP;
            case POLICY -> Feather.SHIELD;
            default -> Feather.BOX;
        };
    }
}

package dev.pista.app.ui.compare;

import static java.util.stream.Collectors.joining;

import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.workflow.sync.Status;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javafx.beans.value.ChangeListener;
import javafx.beans.value.WeakChangeListener;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.TreeCell;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import org.jspecify.annotations.Nullable;

/** A row of the tree: a tick, a sign, a name, and what differs or how much. Its nodes are made once. */
final class BranchCell extends TreeCell<Branch> {

    private static final List<Status> COUNTED = List.of(Status.ADDED, Status.REMOVED, Status.CHANGED);

    private final TreeViewModel tree;
    private final SyncViewModel sync;
    private final CheckBox tick = new CheckBox();
    private final Label sign = Labels.styled("", "toned", "sign");
    private final Label title = Labels.styled("", "branch-title");
    // A label whose font changes as cells are reused keeps the wrong one, so headings have a label of their own.
    private final Label heading = Labels.styled("", "branch-heading");
    private final Label remark = Labels.styled("", "branch-remark");
    private final List<Label> counts = COUNTED.stream()
            .map(status -> Marks.toned(new Label(), status, "branch-count"))
            .toList();
    private final HBox row = new HBox(tick, sign, heading, title, remark);
    private final ChangeListener<Set<ObjectId>> onTicks = (property, before, now) -> show();

    BranchCell(TreeViewModel tree, SyncViewModel sync) {
        this.tree = tree;
        this.sync = sync;
        row.getStyleClass().add("branch");
        row.getChildren().addAll(counts);
        counts.forEach(count -> count.setMinWidth(USE_PREF_SIZE));
        // The remark gives way first when the row is short of room.
        remark.setPrefWidth(0);
        remark.setMinWidth(0);
        remark.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(remark, Priority.ALWAYS);
        tick.setFocusTraversable(false);
        tick.setOnAction(event -> {
            tree.toggle(getItem());
            show();
            getTreeView().getSelectionModel().select(getTreeItem());
            getTreeView().requestFocus();
        });
        tree.ticked.addListener(new WeakChangeListener<>(onTicks));
        sync.pulledIn.addListener(new WeakChangeListener<>(onTicks));
    }

    @Override
    protected void updateItem(@Nullable Branch branch, boolean empty) {
        super.updateItem(branch, empty);
        setGraphic(empty || branch == null ? null : row);
        show();
    }

    @Override
    protected double computePrefWidth(double height) {
        return 0;
    }

    @Override
    protected void layoutChildren() {
        super.layoutChildren();
        if (getGraphic() != null) {
            row.resize(Math.max(0, getWidth() - row.getLayoutX()), row.getHeight());
        }
    }

    private void show() {
        Branch branch = getItem();
        if (branch == null) {
            return;
        }
        Status status = branch.status();
        int ticked = tree.tickedIn(branch);
        boolean leaf = branch.children().isEmpty();
        boolean needed = leaf
                && branch.deltas().stream()
                        .anyMatch(delta -> sync.pulledIn.get().contains(delta.id()));
        tick.setVisible(!branch.deltas().isEmpty());
        tick.setSelected(ticked > 0 && ticked == branch.deltas().size());
        tick.setIndeterminate(needed || (ticked > 0 && !tick.isSelected()));
        tick.setAccessibleText("Sync " + branch.title());
        put(sign, status == null ? "" : status.sign());
        Tone.of(status == null ? Status.IDENTICAL : status).on(sign);
        put(heading, status == null ? branch.title() : "");
        put(title, status == null ? "" : branch.title());
        remark.setText(needed ? "pulled in" : branch.remark());
        for (int i = 0; i < COUNTED.size(); i++) {
            int count = leaf ? 0 : branch.counts().of(COUNTED.get(i));
            put(counts.get(i), count == 0 ? "" : COUNTED.get(i).sign() + Words.number(count));
        }
        setAccessibleText(Stream.of(
                        branch.title(),
                        status == null ? branch.counts().describe() : status.label(),
                        remark.getText(),
                        tick.isSelected() ? "ticked" : "")
                .filter(part -> !part.isEmpty())
                .collect(joining(", ")));
    }

    private static void put(Label label, String text) {
        label.setText(text);
        label.setVisible(!text.isEmpty());
        label.setManaged(!text.isEmpty());
    }
}

package dev.pista.app.ui.controls;

import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.control.IndexedCell;
import javafx.scene.control.ListCell;
import javafx.scene.control.skin.VirtualFlow;
import org.jspecify.annotations.Nullable;

/** A list cell whose content is as wide as the list and as high as it then needs. */
public final class CardCell<T> extends ListCell<T> {
    /** Lists longer than this do not measure the cards that are far out of sight. */
    private static final int MANY_ITEMS = 200;

    private static final int NEAR_ITEMS = 25;

    private final Function<T, Node> content;
    private boolean styled;
    private double guessedHeight;

    public CardCell(Function<T, Node> content) {
        this.content = content;
        getStyleClass().add("card-cell");
    }

    @Override
    protected void updateItem(@Nullable T item, boolean empty) {
        super.updateItem(item, empty);
        guessedHeight = empty ? 0 : guessHeight();
        Node card = empty || item == null || guessedHeight > 0 ? null : content.apply(item);
        styled = false;
        setGraphic(card);
        setAccessibleText(card == null ? null : card.getAccessibleText());
    }

    /**
     * To size its scroll bar, a list has a hidden cell measure further items with every frame. For those that are far
     * away, the mean height of those in sight is as good and costs nothing. Otherwise this is 0.
     */
    private double guessHeight() {
        int count = getListView().getItems().size();
        boolean hidden = getParent() != null && !getParent().isVisible();
        if (!hidden || count <= MANY_ITEMS || !(getParent().getParent() instanceof VirtualFlow<?> flow)) {
            return 0;
        }
        IndexedCell<?> first = flow.getFirstVisibleCell();
        IndexedCell<?> last = flow.getLastVisibleCell();
        if (first == null || last == null) {
            return 0;
        }
        // After a jump, the position has moved on and the cells have not.
        boolean far = Math.abs(getIndex() - first.getIndex()) > NEAR_ITEMS
                && Math.abs(getIndex() - flow.getPosition() * count) > NEAR_ITEMS;
        return far ? flow.getHeight() / (last.getIndex() - first.getIndex() + 1) : 0;
    }

    @Override
    protected double computePrefWidth(double height) {
        return 0;
    }

    @Override
    protected double computePrefHeight(double width) {
        if (getGraphic() == null) {
            return guessedHeight > 0 ? guessedHeight : super.computePrefHeight(width);
        }
        double available = (width > 0 ? width : getListView().getWidth()) - snappedLeftInset() - snappedRightInset();
        if (!styled) {
            getGraphic().applyCss();
            styled = getGraphic().getScene() != null;
        }
        return snappedTopInset() + getGraphic().prefHeight(available) + snappedBottomInset();
    }

    @Override
    protected void layoutChildren() {
        if (getGraphic() != null) {
            getGraphic()
                    .resizeRelocate(
                            snappedLeftInset(),
                            snappedTopInset(),
                            getWidth() - snappedLeftInset() - snappedRightInset(),
                            getHeight() - snappedTopInset() - snappedBottomInset());
        }
    }
}

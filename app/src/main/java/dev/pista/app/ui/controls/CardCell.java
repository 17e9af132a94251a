package dev.pista.app.ui.controls;

import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.control.ListCell;
import org.jspecify.annotations.Nullable;

/** A list cell whose content is as wide as the list and as high as it then needs. */
public final class CardCell<T> extends ListCell<T> {
    private final Function<T, Node> content;

    public CardCell(Function<T, Node> content) {
        this.content = content;
        getStyleClass().add("card-cell");
    }

    @Override
    protected void updateItem(@Nullable T item, boolean empty) {
        super.updateItem(item, empty);
        Node card = empty || item == null ? null : content.apply(item);
        setGraphic(card);
        setAccessibleText(card == null ? null : card.getAccessibleText());
    }

    @Override
    protected double computePrefWidth(double height) {
        return 0;
    }

    @Override
    protected double computePrefHeight(double width) {
        if (getGraphic() == null) {
            return super.computePrefHeight(width);
        }
        double available = (width > 0 ? width : getListView().getWidth()) - snappedLeftInset() - snappedRightInset();
        getGraphic().applyCss();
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

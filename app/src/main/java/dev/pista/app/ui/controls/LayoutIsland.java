package dev.pista.app.ui.controls;

import javafx.scene.layout.Region;

/** Gives its content all its room, and keeps the content's changes from laying out the rest of the window again. */
public final class LayoutIsland extends Region {
    private final Region content;

    public LayoutIsland(Region content) {
        this.content = content;
        content.setManaged(false);
        getChildren().add(content);
    }

    @Override
    protected void layoutChildren() {
        content.resizeRelocate(0, 0, getWidth(), getHeight());
    }
}

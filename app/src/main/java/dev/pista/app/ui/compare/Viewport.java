package dev.pista.app.ui.compare;

import javafx.geometry.Point2D;
import javafx.scene.Group;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import javafx.scene.shape.Rectangle;
import javafx.scene.transform.Scale;
import javafx.scene.transform.Translate;

/** Shows a picture of any size. Dragging and the arrow keys pan it; the wheel, pinching, + and - zoom it. */
final class Viewport extends Pane {
    static final double ZOOM_STEP = 1.25;
    private static final double LEAST_ZOOM = 0.05;
    private static final double READABLE_ZOOM = 0.7;
    private static final double MOST_ZOOM = 3;
    private static final double KEY_STEP = 60;

    /** What one notch of a wheel scrolls. */
    private static final double NOTCH = 40;

    private final Group holder = new Group();
    private final Scale zoom = new Scale();
    private final Translate shift = new Translate();
    private Point2D grabbed = Point2D.ZERO;

    /** Until the user moves it, the picture is fitted again whenever the room changes. */
    private boolean moved;

    Viewport() {
        getStyleClass().add("viewport-pane");
        setFocusTraversable(true);
        holder.getTransforms().addAll(shift, zoom);
        holder.setManaged(false);
        getChildren().add(holder);
        Rectangle clip = new Rectangle();
        clip.widthProperty().bind(widthProperty());
        clip.heightProperty().bind(heightProperty());
        setClip(clip);
        layoutBoundsProperty().addListener((property, before, now) -> {
            if (!moved) {
                fit();
            }
        });
        setOnMousePressed(press -> {
            requestFocus();
            grabbed = new Point2D(press.getX(), press.getY());
        });
        setOnMouseDragged(drag -> {
            pan(drag.getX() - grabbed.getX(), drag.getY() - grabbed.getY());
            grabbed = new Point2D(drag.getX(), drag.getY());
        });
        setOnScroll(scroll -> zoom(Math.pow(ZOOM_STEP, scroll.getDeltaY() / NOTCH), scroll.getX(), scroll.getY()));
        setOnZoom(pinch -> zoom(pinch.getZoomFactor(), pinch.getX(), pinch.getY()));
        setOnKeyPressed(this::press);
    }

    void show(Region picture) {
        holder.getChildren().setAll(picture);
        fit();
    }

    /** Shows all of the picture, but no larger than it is. */
    void fit() {
        moved = false;
        if (!holder.getChildren().isEmpty() && getWidth() > 0) {
            Region picture = (Region) holder.getChildren().get(0);
            double scale = Math.max(
                    LEAST_ZOOM,
                    Math.min(1, Math.min(getWidth() / picture.getPrefWidth(), getHeight() / picture.getPrefHeight())));
            setScale(scale);
            shift.setX(Math.rint((getWidth() - scale * picture.getPrefWidth()) / 2));
            shift.setY(Math.rint((getHeight() - scale * picture.getPrefHeight()) / 2));
        }
    }

    /** Brings a point of the picture to the middle, at a size that can be read. */
    void centre(Point2D point) {
        double scale = zoom.getX() < READABLE_ZOOM ? 1 : zoom.getX();
        setScale(scale);
        pan(
                Math.rint(getWidth() / 2 - scale * point.getX()) - shift.getX(),
                Math.rint(getHeight() / 2 - scale * point.getY()) - shift.getY());
    }

    void zoom(double factor) {
        zoom(factor, getWidth() / 2, getHeight() / 2);
    }

    /** What is at the point stays there. */
    private void zoom(double factor, double x, double y) {
        double scale = Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, zoom.getX() * factor));
        double growth = scale / zoom.getX();
        setScale(scale);
        pan((x - shift.getX()) * (1 - growth), (y - shift.getY()) * (1 - growth));
    }

    private void setScale(double scale) {
        zoom.setX(scale);
        zoom.setY(scale);
    }

    private void pan(double right, double down) {
        moved = true;
        shift.setX(shift.getX() + right);
        shift.setY(shift.getY() + down);
    }

    private void press(KeyEvent key) {
        if (key.isShortcutDown() || key.isAltDown()) {
            return;
        }
        switch (key.getCode()) {
            case LEFT -> pan(KEY_STEP, 0);
            case RIGHT -> pan(-KEY_STEP, 0);
            case UP -> pan(0, KEY_STEP);
            case DOWN -> pan(0, -KEY_STEP);
            case PLUS, ADD, EQUALS -> zoom(ZOOM_STEP);
            case MINUS, SUBTRACT -> zoom(1 / ZOOM_STEP);
            case DIGIT0, NUMPAD0 -> fit();
            default -> {
                return;
            }
        }
        key.consume();
    }
}

package dev.pista.app.ui.diagram;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.schema.Name;
import dev.pista.engine.workflow.diagram.Area;
import dev.pista.engine.workflow.diagram.DiagramLayout;
import dev.pista.engine.workflow.diagram.DiagramPainter;
import dev.pista.engine.workflow.diagram.Ink;
import dev.pista.engine.workflow.diagram.PlacedBox;
import dev.pista.engine.workflow.diagram.Point;
import dev.pista.engine.workflow.diagram.TableBox;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javafx.scene.Cursor;
import javafx.scene.canvas.Canvas;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.Region;
import javafx.scene.paint.Paint;
import javafx.scene.shape.Rectangle;
import org.jspecify.annotations.Nullable;

/**
 * Shows a diagram of any size, by drawing only what is in sight. Dragging and the arrow keys pan it; the wheel, pinching,
 * + and - zoom it.
 */
public final class DiagramCanvas extends Region {
    static final double ZOOM_STEP = 1.25;

    private static final double MOST_ZOOM = 3;
    private static final double COMFORTABLE = 0.9;
    private static final double LEAST_IN_FOCUS = 0.75;
    private static final double KEY_STEP = 80;
    private static final double MARGIN = 12;
    /** What one notch of a wheel scrolls. */
    private static final double NOTCH = 40;

    private final DiagramViewModel model;
    private final Canvas canvas = new Canvas();
    private final Minimap minimap = new Minimap(this::centre);
    /** A canvas knows no stylesheet, so each colour is read from a shape that has it. */
    private final Map<Ink, Rectangle> swatches = new EnumMap<>(Ink.class);

    private Point origin = new Point(0, 0);
    private double scale = 1;
    private Point grabbed = origin;
    private Set<Name> found = Set.of();
    private PlacedBox.@Nullable Anchor pointedAt;
    /** Until the user moves it, the diagram is fitted again whenever the room changes. */
    private boolean moved;

    private boolean stale;
    private boolean minimapStale;

    DiagramCanvas(DiagramViewModel model) {
        this.model = model;
        setId("diagram");
        getStyleClass().add("diagram-canvas");
        setFocusTraversable(true);
        setMinSize(0, 0);
        setAccessibleText(
                "Diagram. The arrow keys pan it, plus and minus zoom it, and 0 fits it. F shows the selected table with its neighbours, and Enter its declaration.");
        for (Ink ink : Ink.values()) {
            Rectangle swatch = new Rectangle();
            swatch.getStyleClass()
                    .add("ink-" + ink.name().toLowerCase(Locale.ROOT).replace('_', '-'));
            swatch.fillProperty().addListener((property, before, now) -> repaintAll());
            swatches.put(ink, swatch);
        }
        canvas.setManaged(false);
        getChildren().addAll(swatches.values());
        getChildren().addAll(canvas, minimap);
        model.drawn.addListener((property, before, now) -> {
            moved &= before != null && now != null && before.choices().equals(now.choices());
            pointedAt = null;
            Name focus = now == null ? null : now.choices().focus();
            if (!moved && now != null && focus != null && fittingScale(now.layout()) < LEAST_IN_FOCUS) {
                // Whoever focuses on a table wants to read it, even if its neighbours do not all fit.
                scale = LEAST_IN_FOCUS;
                reveal(focus);
            }
            repaintAll();
        });
        model.search.addListener((property, before, now) -> repaintAll());
        model.selected.addListener((property, before, now) -> repaint());
        model.reveal.listen(this::reveal);
        setOnMousePressed(press -> {
            requestFocus();
            grabbed = at(press.getX(), press.getY());
        });
        setOnMouseDragged(drag -> hold(grabbed, drag.getX(), drag.getY()));
        setOnMouseMoved(move -> pointAt(anchorAt(at(move.getX(), move.getY()))));
        setOnMouseExited(exit -> pointAt(null));
        setOnMouseClicked(this::click);
        setOnScroll(scroll -> zoom(Math.pow(ZOOM_STEP, scroll.getDeltaY() / NOTCH), scroll.getX(), scroll.getY()));
        setOnZoom(pinch -> zoom(pinch.getZoomFactor(), pinch.getX(), pinch.getY()));
        setOnKeyPressed(this::press);
        repaintAll();
    }

    /** What is drawn; empty while there is nothing. */
    public Optional<DiagramLayout> drawnLayout() {
        return Optional.ofNullable(model.drawn.get()).map(DiagramViewModel.Drawn::layout);
    }

    /** The part of the diagram that fills the canvas. */
    public Area sight() {
        return new Area(origin.x(), origin.y(), getWidth() / scale, getHeight() / scale);
    }

    /** Shows all of the diagram, but no larger than it is. */
    void fit() {
        moved = false;
        repaint();
    }

    void zoom(double factor) {
        zoom(factor, getWidth() / 2, getHeight() / 2);
    }

    @Override
    protected void layoutChildren() {
        stale |= canvas.getWidth() != getWidth() || canvas.getHeight() != getHeight();
        if (stale && getWidth() > 0) {
            drawnLayout().filter(layout -> !layout.boxes().isEmpty()).ifPresent(this::paint);
        }
    }

    private void paint(DiagramLayout layout) {
        stale = false;
        canvas.setWidth(getWidth());
        canvas.setHeight(getHeight());
        if (!moved) {
            scale = fittingScale(layout);
            Point middle = layout.area().middle();
            origin = new Point(middle.x() - getWidth() / 2 / scale, middle.y() - getHeight() / 2 / scale);
        }
        if (minimapStale) {
            minimapStale = false;
            found = model.search.get().isBlank()
                    ? Set.of()
                    : model.found().stream().map(TableBox::name).collect(toSet());
            minimap.draw(layout, found, this::colour);
        }
        canvas.getGraphicsContext2D().clearRect(0, 0, getWidth(), getHeight());
        DiagramPainter.paint(
                layout,
                new CanvasSurface(canvas.getGraphicsContext2D(), this::colour, origin, scale),
                new DiagramPainter.View(sight(), scale, model.selected.get(), found, pointedAt));
        minimap.showSight(sight());
        minimap.relocate(getWidth() - minimap.getWidth() - MARGIN, getHeight() - minimap.getHeight() - MARGIN);
    }

    private double fittingScale(DiagramLayout layout) {
        Area all = layout.area();
        return Math.max(
                0.001,
                Math.min(
                        1,
                        Math.min((getWidth() - 2 * MARGIN) / all.width(), (getHeight() - 2 * MARGIN) / all.height())));
    }

    private Paint colour(Ink ink) {
        return requireNonNull(swatches.get(ink)).getFill();
    }

    /** However often it is asked, it paints once for each frame. */
    private void repaint() {
        stale = true;
        requestLayout();
    }

    private void repaintAll() {
        minimapStale = true;
        repaint();
    }

    /** At a size that can be read, and with the title in sight however long the table is. */
    private void reveal(Name table) {
        drawnLayout().flatMap(layout -> layout.box(table)).ifPresent(box -> {
            scale = scale < DiagramPainter.READABLE ? COMFORTABLE : scale;
            Area area = box.area();
            centre(new Point(area.middle().x(), Math.min(area.middle().y(), area.y() + getHeight() * 0.4 / scale)));
        });
    }

    private void centre(Point point) {
        hold(point, getWidth() / 2, getHeight() / 2);
    }

    /** What is at the place stays there. */
    private void zoom(double factor, double x, double y) {
        Point point = at(x, y);
        double least = drawnLayout().map(this::fittingScale).orElse(1.0) / 2;
        scale = Math.max(least, Math.min(MOST_ZOOM, scale * factor));
        hold(point, x, y);
    }

    /** Puts a point of the diagram at a place of the canvas. */
    private void hold(Point point, double x, double y) {
        moved = true;
        origin = new Point(point.x() - x / scale, point.y() - y / scale);
        repaint();
    }

    private Point at(double x, double y) {
        return new Point(origin.x() + x / scale, origin.y() + y / scale);
    }

    private PlacedBox.@Nullable Anchor anchorAt(Point point) {
        return drawnLayout().flatMap(layout -> layout.boxAt(point)).stream()
                .flatMap(box -> box.anchors().stream())
                .filter(anchor ->
                        scale < DiagramPainter.READABLE || anchor.area().contains(point))
                .findFirst()
                .orElse(null);
    }

    private void pointAt(PlacedBox.@Nullable Anchor anchor) {
        if (!Objects.equals(anchor, pointedAt)) {
            pointedAt = anchor;
            setCursor(anchor == null ? null : Cursor.HAND);
            repaint();
        }
    }

    /** The end of a drag is no click. */
    private void click(MouseEvent click) {
        if (!click.isStillSincePress() || click.getButton() != MouseButton.PRIMARY) {
            return;
        }
        if (click.getClickCount() == 2) {
            // The first click may have zoomed in, so something else may be under the mouse now.
            Optional.ofNullable(model.selected.get()).ifPresent(table -> model.toggleFocus());
            return;
        }
        Point point = at(click.getX(), click.getY());
        PlacedBox.Anchor anchor = anchorAt(point);
        Name table = drawnLayout()
                .flatMap(layout -> layout.boxAt(point))
                .map(box -> box.table().name())
                .orElse(null);
        model.selected.set(table);
        if (anchor == null) {
            return;
        }
        if (scale < DiagramPainter.READABLE) {
            zoom(COMFORTABLE / scale, click.getX(), click.getY());
        } else if (anchor.reference()) {
            model.goTo(anchor.table());
        } else {
            model.open(anchor.table(), anchor.object());
        }
    }

    private void press(KeyEvent key) {
        if (key.isShortcutDown() || key.isAltDown()) {
            return;
        }
        switch (key.getCode()) {
            case LEFT -> hold(origin, KEY_STEP, 0);
            case RIGHT -> hold(origin, -KEY_STEP, 0);
            case UP -> hold(origin, 0, KEY_STEP);
            case DOWN -> hold(origin, 0, -KEY_STEP);
            case PLUS, ADD, EQUALS -> zoom(ZOOM_STEP);
            case MINUS, SUBTRACT -> zoom(1 / ZOOM_STEP);
            case DIGIT0, NUMPAD0 -> fit();
            case F -> model.toggleFocus();
            case ENTER -> model.openSelected();
            case ESCAPE -> (model.focus.get() == null ? model.selected : model.focus).set(null);
            default -> {
                return;
            }
        }
        key.consume();
    }
}

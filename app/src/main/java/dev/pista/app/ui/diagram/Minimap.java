package dev.pista.app.ui.diagram;

import dev.pista.engine.schema.Name;
import dev.pista.engine.workflow.diagram.Area;
import dev.pista.engine.workflow.diagram.DiagramLayout;
import dev.pista.engine.workflow.diagram.DiagramPainter;
import dev.pista.engine.workflow.diagram.Ink;
import dev.pista.engine.workflow.diagram.Point;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.scene.canvas.Canvas;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.Pane;
import javafx.scene.paint.Paint;
import javafx.scene.shape.Rectangle;

/** All of a diagram in a corner, with a frame around what is in sight. A click or a drag moves there. */
final class Minimap extends Pane {
    private static final double MOST_WIDTH = 190;
    private static final double MOST_HEIGHT = 130;
    private static final double MARGIN = 5;

    private final Canvas canvas = new Canvas();
    private final Rectangle frame = new Rectangle();
    private double scale = 1;

    Minimap(Consumer<Point> centre) {
        setId("minimap");
        getStyleClass().add("minimap");
        frame.getStyleClass().add("minimap-frame");
        canvas.relocate(MARGIN, MARGIN);
        getChildren().addAll(canvas, frame);
        setManaged(false);
        addEventHandler(MouseEvent.ANY, mouse -> {
            if (mouse.isPrimaryButtonDown()) {
                centre.accept(new Point((mouse.getX() - MARGIN) / scale, (mouse.getY() - MARGIN) / scale));
            }
            mouse.consume();
        });
    }

    void draw(DiagramLayout layout, Set<Name> found, Function<Ink, Paint> colours) {
        Area all = layout.area();
        scale = Math.min(MOST_WIDTH / all.width(), MOST_HEIGHT / all.height());
        canvas.setWidth(Math.ceil(all.width() * scale));
        canvas.setHeight(Math.ceil(all.height() * scale));
        resize(canvas.getWidth() + 2 * MARGIN, canvas.getHeight() + 2 * MARGIN);
        canvas.getGraphicsContext2D().clearRect(0, 0, canvas.getWidth(), canvas.getHeight());
        DiagramPainter.paintBlocks(
                layout, new CanvasSurface(canvas.getGraphicsContext2D(), colours, new Point(0, 0), scale), found);
    }

    /** It hides while all of the diagram is in sight. */
    void showSight(Area sight) {
        double left = Math.max(0, sight.x() * scale);
        double top = Math.max(0, sight.y() * scale);
        frame.setX(MARGIN + Math.min(left, canvas.getWidth()));
        frame.setY(MARGIN + Math.min(top, canvas.getHeight()));
        frame.setWidth(Math.max(2, Math.min(canvas.getWidth(), sight.right() * scale) - left));
        frame.setHeight(Math.max(2, Math.min(canvas.getHeight(), sight.bottom() * scale) - top));
        setVisible(frame.getWidth() < canvas.getWidth() - 1 || frame.getHeight() < canvas.getHeight() - 1);
    }
}

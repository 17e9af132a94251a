package dev.pista.app.ui.diagram;

import dev.pista.engine.workflow.diagram.Area;
import dev.pista.engine.workflow.diagram.Ink;
import dev.pista.engine.workflow.diagram.Point;
import dev.pista.engine.workflow.diagram.Surface;
import java.util.List;
import java.util.function.Function;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.paint.Paint;
import javafx.scene.text.Font;

/** Draws on a canvas, on whole pixels. The origin is the point of the diagram at the canvas's top left corner. */
record CanvasSurface(GraphicsContext graphics, Function<Ink, Paint> colours, Point origin, double scale)
        implements Surface {
    private static final String FONT = "JetBrains Mono";

    @Override
    public void fill(Area area, Ink ink) {
        graphics.setFill(colours.apply(ink));
        graphics.fillRect(
                x(area.x()),
                y(area.y()),
                Math.max(1, x(area.right()) - x(area.x())),
                Math.max(1, y(area.bottom()) - y(area.y())));
    }

    @Override
    public void outline(Area area, Ink ink, double width) {
        double shift = stroke(ink, width, false);
        graphics.strokeRect(
                x(area.x()) + shift,
                y(area.y()) + shift,
                x(area.right()) - x(area.x()),
                y(area.bottom()) - y(area.y()));
    }

    @Override
    public void line(List<Point> points, Ink ink, double width, boolean dashed) {
        double shift = stroke(ink, width, dashed);
        graphics.strokePolyline(
                points.stream().mapToDouble(point -> x(point.x()) + shift).toArray(),
                points.stream().mapToDouble(point -> y(point.y()) + shift).toArray(),
                points.size());
    }

    @Override
    public void text(String text, Point start, double size, Ink ink, boolean bold) {
        // Each size of a font has its own cache of glyphs, so zooming must not make too many.
        double pixels = Math.rint(size * scale * 4) / 4;
        Font font = graphics.getFont();
        if (font.getSize() != pixels || !font.getFamily().equals(FONT)) {
            graphics.setFont(Font.font(FONT, pixels));
        }
        graphics.setFill(colours.apply(ink));
        graphics.fillText(text, x(start.x()), y(start.y()));
        if (bold) {
            // The window has this font in one weight only.
            graphics.fillText(text, x(start.x()) + 0.4, y(start.y()));
        }
    }

    /** Returns how far a line of this width must move to cover whole pixels. */
    private double stroke(Ink ink, double width, boolean dashed) {
        double pixels = Math.max(1, Math.rint(width * scale));
        graphics.setStroke(colours.apply(ink));
        graphics.setLineWidth(pixels);
        graphics.setLineDashes(dashed ? new double[] {5, 6} : new double[0]);
        return pixels % 2 / 2;
    }

    private double x(double units) {
        return Math.rint((units - origin.x()) * scale);
    }

    private double y(double units) {
        return Math.rint((units - origin.y()) * scale);
    }
}

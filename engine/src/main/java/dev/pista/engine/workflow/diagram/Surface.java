package dev.pista.engine.workflow.diagram;

import java.util.List;

/** What a {@link DiagramPainter} draws on, in the units of the diagram. */
public interface Surface {
    void fill(Area area, Ink ink);

    void outline(Area area, Ink ink, double width);

    void line(List<Point> points, Ink ink, double width, boolean dashed);

    /** Writes in a font of fixed width, from a point on the baseline. */
    void text(String text, Point start, double size, Ink ink, boolean bold);
}

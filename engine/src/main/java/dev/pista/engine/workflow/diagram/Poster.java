package dev.pista.engine.workflow.diagram;

import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.sync.Status;
import java.util.List;
import java.util.Set;

/** All of a diagram under its title and a legend, so that it can stand alone as a picture. */
record Poster(DiagramLayout layout) {
    private static final double MARGIN = 20;
    private static final double HEADING = 56;
    private static final double LEAST_WIDTH = 640;
    private static final double TITLE_SIZE = 16;

    /** In the units of the layout, so it starts above and left of the origin. */
    Area area() {
        Area picture = layout.area();
        return new Area(0, -HEADING, Math.max(LEAST_WIDTH, picture.width()), picture.height() + HEADING).grown(MARGIN);
    }

    void paint(Surface surface) {
        Diagram diagram = layout.diagram();
        surface.fill(area(), Ink.GROUND);
        int cells = (int) ((area().width() - 2 * MARGIN) / (TITLE_SIZE * Monospace.ADVANCE));
        surface.text(
                Monospace.fit(diagram.title(), cells), new Point(0, TITLE_SIZE - HEADING), TITLE_SIZE, Ink.TEXT, true);
        double x = legend(surface, 0, Words.count(diagram.tables().size(), "table"), Ink.MUTED);
        for (Status status : List.of(Status.ADDED, Status.CHANGED, Status.REMOVED)) {
            long count = diagram.tables().stream()
                    .filter(table -> table.status() == status)
                    .count();
            x = count == 0
                    ? x
                    : legend(
                            surface,
                            x,
                            status.sign() + " " + Words.number(count) + " " + status.label(),
                            Ink.of(status, Ink.MUTED));
        }
        long severe = diagram.tables().stream().filter(TableBox::isSevere).count();
        if (severe > 0) {
            legend(surface, x, "! " + Words.number(severe) + " at risk", Ink.ALARM);
        }
        DiagramPainter.paint(layout, surface, new DiagramPainter.View(area(), 1, null, Set.of(), null));
    }

    private static double legend(Surface surface, double x, String text, Ink ink) {
        surface.text(text, new Point(x, -18), PlacedBox.FONT_SIZE, ink, false);
        return x + Monospace.width(text + "   ", PlacedBox.FONT_SIZE);
    }
}

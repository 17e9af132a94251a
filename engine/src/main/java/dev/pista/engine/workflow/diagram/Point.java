package dev.pista.engine.workflow.diagram;

/** In the units of a diagram, which are pixels at its natural size. */
public record Point(double x, double y) {
    Point plus(Point other) {
        return new Point(x + other.x, y + other.y);
    }
}

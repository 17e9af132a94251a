/**
 * A schema as a picture. {@link dev.pista.engine.workflow.diagram.Diagram} says what is in it, {@code DiagramLayout}
 * where that goes, and {@code DiagramPainter} draws it on any {@code Surface}: SVG, PNG or the window's canvas.
 */
package dev.pista.engine.workflow.diagram;

package dev.pista.engine.workflow.diagram;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.text.Markup;
import java.util.List;

/** Writes a diagram as SVG that loads nothing and runs no script. Its names can be searched and copied. */
final class SvgSurface implements Surface {
    private final StringBuilder svg = new StringBuilder();

    private SvgSurface() {}

    static String of(Poster poster) {
        Area area = poster.area();
        SvgSurface surface = new SvgSurface();
        surface.svg
                .append(
                        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%3$s\" height=\"%4$s\" viewBox=\"%s %s %s %s\""
                                .formatted(
                                        number(area.x()),
                                        number(area.y()),
                                        number(area.width()),
                                        number(area.height())))
                .append(
                        " font-family=\"'JetBrains Mono', Menlo, 'DejaVu Sans Mono', 'Liberation Mono', 'Courier New', monospace\">\n<title>")
                .append(Markup.escape(poster.layout().diagram().title()))
                .append("</title>\n");
        poster.paint(surface);
        return surface.svg.append("</svg>\n").toString();
    }

    @Override
    public void fill(Area area, Ink ink) {
        rect(area).append(" fill=\"").append(colour(ink)).append("\"/>\n");
    }

    @Override
    public void outline(Area area, Ink ink, double width) {
        rect(area).append(stroke(ink, width)).append("/>\n");
    }

    @Override
    public void line(List<Point> points, Ink ink, double width, boolean dashed) {
        svg.append("<polyline points=\"")
                .append(points.stream()
                        .map(point -> number(point.x()) + "," + number(point.y()))
                        .collect(joining(" ")))
                .append('"')
                .append(stroke(ink, width))
                .append(dashed ? " stroke-dasharray=\"5 4\"/>\n" : "/>\n");
    }

    @Override
    public void text(String text, Point start, double size, Ink ink, boolean bold) {
        svg.append("<text x=\"" + number(start.x()) + "\" y=\"" + number(start.y()) + "\" font-size=\"" + number(size)
                        + "\" fill=\"" + colour(ink))
                .append(bold ? "\" font-weight=\"bold\">" : "\">")
                .append(Markup.escape(text))
                .append("</text>\n");
    }

    private StringBuilder rect(Area area) {
        return svg.append("<rect x=\"" + number(area.x()) + "\" y=\"" + number(area.y()) + "\" width=\""
                + number(area.width()) + "\" height=\"" + number(area.height()) + '"');
    }

    private static String stroke(Ink ink, double width) {
        return " fill=\"none\" stroke=\"" + colour(ink) + "\" stroke-width=\"" + number(width) + '"';
    }

    private static String colour(Ink ink) {
        return "#" + Integer.toHexString(0x1000000 | ink.rgb()).substring(1);
    }

    private static String number(double value) {
        long tenths = Math.round(value * 10);
        return tenths % 10 == 0 ? Long.toString(tenths / 10) : Double.toString(tenths / 10.0);
    }
}

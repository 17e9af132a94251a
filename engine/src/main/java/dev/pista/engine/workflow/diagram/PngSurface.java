package dev.pista.engine.workflow.diagram;

import dev.pista.engine.text.PistaException;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Path2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Draws a diagram as a PNG. It needs a font on the system, but no display. */
final class PngSurface implements Surface {
    /** A picture is twice as fine as a screen, unless it would have more pixels than this. */
    private static final double MOST_PIXELS = 64e6;

    private static final double LEAST_SCALE = 0.6;

    private final Graphics2D graphics;

    private PngSurface(Graphics2D graphics) {
        this.graphics = graphics;
    }

    static byte[] of(Poster poster) {
        Area area = poster.area();
        double scale = Math.min(2, Math.sqrt(MOST_PIXELS / (area.width() * area.height())));
        if (scale < LEAST_SCALE) {
            throw new PistaException(
                    "the diagram is too large for a PNG that can be read; use SVG, or draw fewer tables or columns");
        }
        try {
            BufferedImage image = new BufferedImage(
                    (int) (area.width() * scale), (int) (area.height() * scale), BufferedImage.TYPE_3BYTE_BGR);
            Graphics2D graphics = image.createGraphics();
            graphics.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
            graphics.setRenderingHint(RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
            graphics.scale(scale, scale);
            graphics.translate(-area.x(), -area.y());
            requireFont(graphics);
            poster.paint(new PngSurface(graphics));
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
                ImageIO.write(image, "png", out);
            }
            return bytes.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A small container may have no font, which Java reports in several ways. */
    private static void requireFont(Graphics2D graphics) {
        try {
            graphics.getFontMetrics(new Font(Font.MONOSPACED, Font.PLAIN, 1)).getHeight();
        } catch (RuntimeException | InternalError | LinkageError e) {
            throw new PistaException("a PNG needs fontconfig and a font, such as DejaVu; install them, or use SVG", e);
        }
    }

    @Override
    public void fill(Area area, Ink ink) {
        use(ink, false);
        graphics.fill(rectangle(area));
    }

    @Override
    public void outline(Area area, Ink ink, double width) {
        use(ink, false);
        graphics.setStroke(new BasicStroke((float) width));
        graphics.draw(rectangle(area));
    }

    @Override
    public void line(List<Point> points, Ink ink, double width, boolean dashed) {
        Path2D path = new Path2D.Double();
        path.moveTo(points.get(0).x(), points.get(0).y());
        points.forEach(point -> path.lineTo(point.x(), point.y()));
        use(ink, true);
        graphics.setStroke(new BasicStroke(
                (float) width, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, dashed ? new float[] {5, 4} : null, 0));
        graphics.draw(path);
    }

    @Override
    public void text(String text, Point start, double size, Ink ink, boolean bold) {
        use(ink, false);
        graphics.setFont(new Font(Font.MONOSPACED, bold ? Font.BOLD : Font.PLAIN, 1).deriveFont((float) size));
        graphics.drawString(text, (float) start.x(), (float) start.y());
    }

    /** Smoothing is slow, and only blurs what is level or upright. */
    private void use(Ink ink, boolean smooth) {
        graphics.setColor(new Color(ink.rgb()));
        graphics.setRenderingHint(
                RenderingHints.KEY_ANTIALIASING,
                smooth ? RenderingHints.VALUE_ANTIALIAS_ON : RenderingHints.VALUE_ANTIALIAS_OFF);
    }

    private static Rectangle2D rectangle(Area area) {
        return new Rectangle2D.Double(area.x(), area.y(), area.width(), area.height());
    }
}

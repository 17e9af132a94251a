package dev.pista.engine.workflow.diagram;

import dev.pista.engine.schema.Name;
import dev.pista.engine.workflow.sync.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Draws the part of a layout that is in sight. From afar, where columns could not be read, a table is a block with its
 * name, and the names of groups and of the riskiest tables keep their size on the screen.
 */
public final class DiagramPainter {
    /** From this scale on, columns are drawn. */
    public static final double READABLE = 0.55;

    private static final double SIZE = PlacedBox.FONT_SIZE;
    /** From the middle of a line of text to its baseline, as a share of its size. */
    private static final double DROP = 0.35;

    private static final double CAPTION_SIZE = 24;
    private static final double ARROW = 6;
    private static final int CURVE_STEPS = 24;
    private static final double FAR_NAME_PIXELS = 9;
    private static final double FAR_LABEL_PIXELS = 11;
    private static final int MOST_FLAGS = 8;

    /**
     * What is in sight, and what stands out in it.
     *
     * @param scale pixels for each unit
     * @param selected all its links are drawn, those to other groups too
     * @param found the tables that a search has found
     * @param pointedAt the text under the mouse; from afar, the title of the table under it
     */
    public record View(
            Area area, double scale, @Nullable Name selected, Set<Name> found, PlacedBox.@Nullable Anchor pointedAt) {}

    private final DiagramLayout layout;
    private final Surface surface;
    private final View view;
    private final boolean near;
    /** One pixel from afar, so that no line fades away. */
    private final double hair;

    private DiagramPainter(DiagramLayout layout, Surface surface, View view) {
        this.layout = layout;
        this.surface = surface;
        this.view = view;
        near = view.scale >= READABLE;
        hair = Math.max(1, 1 / view.scale);
    }

    public static void paint(DiagramLayout layout, Surface surface, View view) {
        new DiagramPainter(layout, surface, view).paint();
    }

    /** Only blocks, as for a minimap. */
    public static void paintBlocks(DiagramLayout layout, Surface surface, Set<Name> found) {
        for (PlacedBox box : layout.boxes()) {
            TableBox table = box.table();
            surface.fill(
                    box.area(),
                    found.contains(table.name())
                            ? Ink.ACCENT
                            : table.isSevere() ? Ink.ALARM : Ink.of(table.status(), Ink.BORDER));
        }
    }

    private void paint() {
        List<DiagramLayout.Frame> frames = layout.frames().stream()
                .filter(frame -> frame.area().meets(view.area))
                .toList();
        for (DiagramLayout.Frame frame : frames) {
            if (!frame.title().isEmpty()) {
                surface.fill(frame.area(), Ink.FRAME);
                surface.outline(frame.area(), Ink.TITLE, hair);
            }
            frame.routes()
                    .forEach(route -> link(
                            route.points(),
                            route.link(),
                            Ink.of(route.link().status(), near ? Ink.MUTED : Ink.BORDER)));
        }
        Set<Name> neighbours = view.selected == null ? Set.of() : linksOf(view.selected);
        for (DiagramLayout.Frame frame : frames) {
            for (PlacedBox box : frame.boxes()) {
                if (box.area().meets(view.area)) {
                    box(box, frame, neighbours.contains(box.table().name()));
                }
            }
        }
        frames.stream().filter(frame -> !frame.title().isEmpty()).forEach(this::caption);
        if (!near) {
            flags();
        } else if (view.pointedAt != null) {
            Area text = view.pointedAt.area();
            surface.fill(new Area(text.x(), text.bottom() - 2, text.width(), 1), Ink.ACCENT);
        }
    }

    /** Draws all the links of a table, and returns its neighbours. */
    private Set<Name> linksOf(Name table) {
        Map<Diagram.Link, List<Point>> routes = new HashMap<>();
        layout.frames()
                .forEach(frame -> frame.routes().stream()
                        .filter(route -> route.link().touches(table))
                        .forEach(route -> routes.put(route.link(), route.points())));
        Set<Name> neighbours = new HashSet<>();
        for (Diagram.Link link : layout.diagram().links()) {
            if (link.touches(table)) {
                link(routes.computeIfAbsent(link, this::curve), link, Ink.ACCENT);
                neighbours.addAll(List.of(link.from(), link.to()));
            }
        }
        return neighbours;
    }

    /** Between the sides that face each other, leaving and arriving level. */
    private List<Point> curve(Diagram.Link link) {
        PlacedBox from = layout.box(link.from()).orElseThrow();
        PlacedBox to = layout.box(link.to()).orElseThrow();
        boolean rightwards = from.area().middle().x() < to.area().middle().x();
        Point start = new Point(rightwards ? from.area().right() : from.area().x(), from.heightOf(link.fromColumn()));
        Point end = new Point(rightwards ? to.area().x() : to.area().right(), to.heightOf(link.toColumn()));
        double pull = Math.max(120, Math.abs(end.x() - start.x()) / 3) * (rightwards ? 1 : -1);
        List<Point> points = new ArrayList<>();
        for (int i = 0; i <= CURVE_STEPS; i++) {
            double t = (double) i / CURVE_STEPS;
            double share = t * t * (3 - 2 * t);
            points.add(new Point(
                    start.x() + (end.x() - start.x()) * share + pull * 3 * t * (1 - t) * (1 - 2 * t),
                    start.y() + (end.y() - start.y()) * share));
        }
        return points;
    }

    private void link(List<Point> points, Diagram.Link link, Ink ink) {
        double width = near && (ink == Ink.ACCENT || link.status() != Status.IDENTICAL) ? 1.8 : hair;
        surface.line(
                points,
                ink,
                width,
                near && (link.status() == Status.REMOVED || link.form() == Diagram.Link.Form.INHERITANCE));
        if (near) {
            Point end = points.get(points.size() - 1);
            double back = end.x()
                    - Math.copySign(
                            ARROW, end.x() - points.get(points.size() - 2).x());
            surface.line(
                    List.of(new Point(back, end.y() - ARROW / 2), end, new Point(back, end.y() + ARROW / 2)),
                    ink,
                    width,
                    false);
        }
    }

    private void box(PlacedBox box, DiagramLayout.Frame frame, boolean neighbour) {
        TableBox table = box.table();
        Area area = box.area();
        surface.fill(area, Ink.BOX);
        if (near) {
            details(box);
        } else {
            block(box, frame);
        }
        surface.outline(area, table.isSevere() ? Ink.ALARM : Ink.of(table.status(), Ink.BORDER), hair);
        boolean selected = table.name().equals(view.selected);
        if (selected || neighbour || view.found.contains(table.name())) {
            surface.outline(area.grown(near ? 3 : 0), Ink.ACCENT, (selected ? 3 : 1.5) * hair);
        }
    }

    private void details(PlacedBox box) {
        Status status = box.table().status();
        Area title = new Area(box.area().x(), box.area().y(), box.area().width(), PlacedBox.TITLE_HEIGHT);
        surface.fill(title, Ink.tint(status));
        write(box.title(), title, PlacedBox.PADDING, Ink.TEXT, true);
        writeAtEnd(status == Status.IDENTICAL ? "" : status.label(), title, Ink.of(status, Ink.MUTED));
        for (int i = 0; i < box.rows().size(); i++) {
            if (box.rowArea(i).meets(view.area)) {
                row(box.rows().get(i), box.rowArea(i));
            }
        }
    }

    private void row(PlacedBox.Row row, Area area) {
        TableBox.Alert alert = row.alert();
        TableBox.Line line = row.line();
        if (alert != null) {
            Ink ink = alert.severe() ? Ink.ON_ALARM : Ink.CHANGED;
            surface.fill(area, alert.severe() ? Ink.ALARM : Ink.CHANGED_TINT);
            write(alert.severe() ? "!" : "?", area, PlacedBox.PADDING, ink, true);
            write(row.name(), area, PlacedBox.INDENT, ink, true);
        } else if (line == null) {
            write(row.name(), area, PlacedBox.INDENT, Ink.MUTED, false);
        } else {
            Ink ink = Ink.of(line.status(), Ink.MUTED);
            if (line.status() != Status.IDENTICAL) {
                surface.fill(area, Ink.tint(line.status()));
                write(line.status().sign(), area, PlacedBox.PADDING, ink, true);
            } else if (line.primaryKey() || line.references() != null) {
                surface.text(
                        line.primaryKey() ? "PK" : "FK",
                        new Point(area.x() + 7, area.middle().y() + 4),
                        9.5,
                        ink,
                        line.primaryKey());
            }
            write(row.name(), area, PlacedBox.INDENT, Ink.TEXT, false);
            writeAtEnd(row.detail(), area, row.pointsAway() ? Ink.ACCENT : ink);
            if (line.status() == Status.REMOVED) {
                surface.fill(
                        new Area(area.x() + PlacedBox.INDENT, area.middle().y(), Monospace.width(row.name(), SIZE), 1),
                        ink);
            }
        }
    }

    /** Its name takes as many lines as there is room for. Where that is tight, it leaves the first word to its group. */
    private void block(PlacedBox box, DiagramLayout.Frame frame) {
        TableBox table = box.table();
        Area area = box.area();
        if (table.isChanged()) {
            surface.fill(area, table.isSevere() ? Ink.ALARM : Ink.tint(table.status()));
        }
        String rest = box.title();
        boolean roomy = Monospace.width(rest, FAR_LABEL_PIXELS * hair) < area.width() - 4 * hair;
        double size = (roomy ? FAR_LABEL_PIXELS : FAR_NAME_PIXELS) * hair;
        int cells = (int) ((area.width() - 3 * hair) / (size * Monospace.ADVANCE));
        int lines = (int) (area.height() / (size * 1.15));
        String prefix = frame.title().replace(TableGroups.ANY, "_");
        if (rest.length() > cells && frame.title().endsWith(TableGroups.ANY) && rest.startsWith(prefix)) {
            rest = rest.substring(prefix.length());
        }
        for (int line = 1; cells >= 6 && line <= lines && !rest.isEmpty(); line++) {
            int end = rest.length();
            if (line < lines && rest.codePointCount(0, end) > cells) {
                int word = rest.lastIndexOf('_', cells - 1) + 1;
                end = word > cells / 3 ? word : rest.offsetByCodePoints(0, cells);
            }
            surface.text(
                    Monospace.fit(rest.substring(0, end), cells),
                    new Point(area.x() + 2 * hair, area.y() + size * (1.15 * line - 0.2)),
                    size,
                    table.isSevere() ? Ink.ON_ALARM : Ink.TEXT,
                    false);
            rest = rest.substring(end);
        }
    }

    private void caption(DiagramLayout.Frame frame) {
        Area area = frame.area();
        double size = Math.max(CAPTION_SIZE, FAR_LABEL_PIXELS * hair);
        int cells = (int) ((area.width() - size / 2) / (size * Monospace.ADVANCE));
        if (cells >= 4) {
            String title = Monospace.fit(frame.title(), cells);
            Area label = new Area(
                    area.x(),
                    area.y(),
                    Monospace.width(title, size) + size,
                    Math.max(DiagramLayout.CAPTION_HEIGHT, size * 1.15));
            if (label.height() > DiagramLayout.CAPTION_HEIGHT * 1.5) {
                surface.fill(label, Ink.FRAME);
            }
            surface.text(
                    title,
                    new Point(area.x() + Math.max(20, size / 4), label.middle().y() + DROP * size),
                    size,
                    Ink.TEXT,
                    true);
        }
    }

    /** Names the riskiest tables beside their blocks, where that hides no other such name, and the table under the mouse. */
    private void flags() {
        List<Area> taken = new ArrayList<>();
        layout.diagram().tables().stream()
                .filter(TableBox::isSevere)
                .limit(MOST_FLAGS)
                .forEach(table -> {
                    PlacedBox box = layout.box(table.name()).orElseThrow();
                    flag(box, box.title() + ": " + table.alerts().get(0).text(), Ink.ALARM, taken);
                });
        if (view.pointedAt != null) {
            layout.box(view.pointedAt.table()).ifPresent(box -> flag(box, box.title(), Ink.ACCENT, new ArrayList<>()));
        }
    }

    private void flag(PlacedBox box, String text, Ink ground, List<Area> taken) {
        double size = FAR_LABEL_PIXELS * hair;
        double width = Monospace.width(text, size) + size;
        Area above = new Area(
                Math.min(box.area().x(), view.area.right() - width), box.area().y() - size * 1.5, width, size * 1.5);
        Stream.of(above, above.plus(new Point(0, box.area().height() + above.height())))
                .filter(flag -> box.area().meets(view.area) && taken.stream().noneMatch(flag::meets))
                .findFirst()
                .ifPresent(flag -> {
                    taken.add(flag);
                    surface.fill(flag, ground);
                    surface.text(
                            text,
                            new Point(flag.x() + size / 2, flag.middle().y() + DROP * size),
                            size,
                            ground == Ink.ALARM ? Ink.ON_ALARM : Ink.BOX,
                            true);
                });
    }

    private void write(String text, Area row, double indent, Ink ink, boolean bold) {
        if (!text.isEmpty()) {
            surface.text(
                    text, new Point(row.x() + indent, Math.rint(row.middle().y() + DROP * SIZE)), SIZE, ink, bold);
        }
    }

    private void writeAtEnd(String text, Area row, Ink ink) {
        write(text, row, row.width() - PlacedBox.PADDING - Monospace.width(text, SIZE), ink, false);
    }
}

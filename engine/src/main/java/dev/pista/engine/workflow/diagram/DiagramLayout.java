package dev.pista.engine.workflow.diagram;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.schema.Name;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Where the boxes and links of a diagram go. Each of the {@link TableGroups} is laid out alone, and the groups are then
 * packed into the shape of a screen. Only the links within a group have a route.
 */
public final class DiagramLayout {
    static final double CAPTION_HEIGHT = 84;

    private static final double GAP = 36;
    private static final double ASPECT = 1.8;

    /** A link with the corners of its line. */
    record Route(Diagram.Link link, List<Point> points) {}

    /** A group of tables. It has no title, and no frame is drawn, if it is the only one. */
    record Frame(String title, Area area, List<PlacedBox> boxes, List<Route> routes) {
        Frame moved(Point shift) {
            return new Frame(
                    title,
                    area.plus(shift),
                    boxes.stream().map(box -> box.moved(shift)).toList(),
                    routes.stream()
                            .map(route -> new Route(
                                    route.link,
                                    route.points.stream().map(shift::plus).toList()))
                            .toList());
        }
    }

    private final Diagram diagram;
    private final List<Frame> frames;
    private final Map<Name, PlacedBox> boxes = new LinkedHashMap<>();

    private DiagramLayout(Diagram diagram, List<Frame> frames) {
        this.diagram = diagram;
        this.frames = frames;
        frames.forEach(frame -> frame.boxes.forEach(box -> boxes.put(box.table().name(), box)));
    }

    /** It takes time in proportion to the number of tables, and is not for a thread that must not wait. */
    public static DiagramLayout of(Diagram diagram) {
        Map<Name, TableBox> tables = diagram.tables().stream().collect(toMap(TableBox::name, table -> table));
        Map<Name, List<Diagram.Link>> outgoing = diagram.links().stream().collect(groupingBy(Diagram.Link::from));
        List<Frame> frames = new ArrayList<>();
        for (TableGroups.Group group : TableGroups.of(diagram)) {
            Set<Name> members = Set.copyOf(group.tables());
            List<PlacedBox> boxes = new ArrayList<>();
            List<Diagram.Link> links = new ArrayList<>();
            for (Name name : group.tables()) {
                List<Diagram.Link> own = outgoing.getOrDefault(name, List.of()).stream()
                        .filter(link -> members.contains(link.to()))
                        .toList();
                boxes.add(PlacedBox.of(
                        requireNonNull(tables.get(name)),
                        diagram,
                        own.stream().map(Diagram.Link::to).collect(toSet())));
                links.addAll(own);
            }
            frames.add(GroupLayout.of(group.title(), boxes, links));
        }
        return new DiagramLayout(diagram, packed(frames));
    }

    public Diagram diagram() {
        return diagram;
    }

    /** All of the picture. It starts at the origin. */
    public Area area() {
        return new Area(
                0,
                0,
                frames.stream().mapToDouble(frame -> frame.area.right()).max().orElse(0),
                frames.stream().mapToDouble(frame -> frame.area.bottom()).max().orElse(0));
    }

    public Collection<PlacedBox> boxes() {
        return Collections.unmodifiableCollection(boxes.values());
    }

    public Optional<PlacedBox> box(Name table) {
        return Optional.ofNullable(boxes.get(table));
    }

    public Optional<PlacedBox> boxAt(Point point) {
        return frames.stream()
                .filter(frame -> frame.area.contains(point))
                .flatMap(frame -> frame.boxes.stream())
                .filter(box -> box.area().contains(point))
                .findFirst();
    }

    List<Frame> frames() {
        return frames;
    }

    /** Largest first, each as high up as it fits, and then as far left. */
    private static List<Frame> packed(List<Frame> frames) {
        double room = frames.stream()
                .mapToDouble(frame -> (frame.area.width() + GAP) * (frame.area.height() + GAP))
                .sum();
        double width = Math.sqrt(room * ASPECT * 1.2);
        List<Frame> placed = new ArrayList<>();
        for (Frame frame : frames.stream()
                .sorted(Comparator.comparingDouble(each -> -each.area.width() * each.area.height()))
                .toList()) {
            Point best = new Point(0, top(placed, 0, frame));
            for (Frame beside : placed) {
                for (double x : new double[] {beside.area.x(), beside.area.right() + GAP}) {
                    double y = x + frame.area.width() > width ? Double.MAX_VALUE : top(placed, x, frame);
                    best = y < best.y() || (y == best.y() && x < best.x()) ? new Point(x, y) : best;
                }
            }
            placed.add(frame.moved(best));
        }
        return placed;
    }

    private static double top(List<Frame> placed, double x, Frame frame) {
        double top = 0;
        for (Frame other : placed) {
            if (other.area.x() < x + frame.area.width() + GAP && x < other.area.right() + GAP) {
                top = Math.max(top, other.area.bottom() + GAP);
            }
        }
        return top;
    }
}

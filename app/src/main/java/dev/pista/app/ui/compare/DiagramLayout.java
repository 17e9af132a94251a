package dev.pista.app.ui.compare;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.workflow.compare.TableGraph;
import dev.pista.engine.workflow.sync.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.core.RecursiveGraphLayoutEngine;
import org.eclipse.elk.core.options.CoreOptions;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.options.EdgeRouting;
import org.eclipse.elk.core.options.PortConstraints;
import org.eclipse.elk.core.options.PortSide;
import org.eclipse.elk.core.util.BasicProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkEdgeSection;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.ElkPort;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/** Where the boxes and links of a graph go. ELK lays it out in layers, with referenced tables to the right. */
record DiagramLayout(List<PlacedBox> boxes, List<RoutedLink> links, double width, double height, int omitted) {
    static final double HEADER_HEIGHT = 28;
    static final double LINE_HEIGHT = 19;

    /** Of the fixed-width font that the stylesheet gives the boxes, so that no text need be measured. */
    private static final double CHAR_WIDTH = 6.9;

    private static final int MOST_CHARS = 56;
    private static final double MARGINS = 44;

    record Point(double x, double y) {}

    record PlacedBox(TableGraph.Box box, String title, Point corner, double width, double height) {}

    record RoutedLink(TableGraph.Link link, List<Point> points) {}

    /** It can take seconds, so it is not for the FX thread. ELK keeps state of its own between calls. */
    static synchronized DiagramLayout of(TableGraph graph) {
        ElkNode root = ElkGraphUtil.createGraph();
        root.setProperty(CoreOptions.ALGORITHM, LayeredOptions.ALGORITHM_ID)
                .setProperty(CoreOptions.DIRECTION, Direction.RIGHT)
                .setProperty(CoreOptions.EDGE_ROUTING, EdgeRouting.ORTHOGONAL)
                .setProperty(CoreOptions.ASPECT_RATIO, 1.6)
                .setProperty(CoreOptions.SPACING_NODE_NODE, 26.0)
                .setProperty(CoreOptions.SPACING_COMPONENT_COMPONENT, 32.0)
                .setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 56.0)
                .setProperty(LayeredOptions.SPACING_EDGE_NODE_BETWEEN_LAYERS, 20.0);
        boolean severalSchemas =
                graph.boxes().stream().map(box -> box.id().schema()).distinct().count() > 1;
        Function<TableGraph.Box, String> title = box ->
                (severalSchemas ? box.id().schema() + "." : "") + box.id().name();
        Map<Name, ElkNode> nodes = new HashMap<>();
        Map<Name, TableGraph.Box> boxes = new HashMap<>();
        for (TableGraph.Box box : graph.boxes()) {
            ElkNode node = ElkGraphUtil.createNode(root);
            node.setProperty(CoreOptions.PORT_CONSTRAINTS, PortConstraints.FIXED_POS);
            node.setDimensions(
                    width(box, title.apply(box)),
                    HEADER_HEIGHT
                            + LINE_HEIGHT * (box.lines().size() + box.notes().size())
                            + 6);
            nodes.put(box.id().qualifiedName(), node);
            boxes.put(box.id().qualifiedName(), box);
        }
        Map<List<Object>, ElkPort> ports = new HashMap<>();
        BiFunction<ObjectId, PortSide, ElkPort> port = (column, side) -> ports.computeIfAbsent(
                List.of(column, side),
                key -> port(
                        requireNonNull(nodes.get(column.parentName())),
                        requireNonNull(boxes.get(column.parentName())),
                        column,
                        side));
        List<ElkEdge> edges = graph.links().stream()
                .map(link -> ElkGraphUtil.createSimpleEdge(
                        port.apply(link.from(), PortSide.EAST), port.apply(link.to(), PortSide.WEST)))
                .toList();
        new RecursiveGraphLayoutEngine().layout(root, new BasicProgressMonitor());
        List<PlacedBox> placed = graph.boxes().stream()
                .map(box -> {
                    ElkNode node = requireNonNull(nodes.get(box.id().qualifiedName()));
                    return new PlacedBox(
                            box,
                            title.apply(box),
                            new Point(Math.rint(node.getX()), Math.rint(node.getY())),
                            node.getWidth(),
                            node.getHeight());
                })
                .toList();
        List<RoutedLink> routed = IntStream.range(0, edges.size())
                .mapToObj(i -> new RoutedLink(
                        graph.links().get(i), points(edges.get(i).getSections().get(0))))
                .toList();
        return new DiagramLayout(placed, routed, root.getWidth(), root.getHeight(), graph.omitted());
    }

    private static double width(TableGraph.Box box, String title) {
        int longest = Stream.concat(
                        box.lines().stream().map(line -> line.name() + "  " + line.detail()), box.notes().stream())
                .mapToInt(String::length)
                .max()
                .orElse(0);
        int heading = title.length()
                + (box.status() == Status.IDENTICAL ? 0 : box.status().label().length() + 1);
        return Math.ceil(MARGINS + CHAR_WIDTH * Math.min(MOST_CHARS, Math.max(Math.max(longest, heading), 12)));
    }

    /** Beside the column's line, or beside the title if the box has none for it. */
    private static ElkPort port(ElkNode node, TableGraph.Box box, ObjectId column, PortSide side) {
        int line = box.lines().stream().map(TableGraph.Line::id).toList().indexOf(column);
        ElkPort port = ElkGraphUtil.createPort(node);
        port.setProperty(CoreOptions.PORT_SIDE, side);
        port.setLocation(
                side == PortSide.EAST ? node.getWidth() : 0,
                line < 0 ? HEADER_HEIGHT / 2 : HEADER_HEIGHT + LINE_HEIGHT * (line + 0.5));
        return port;
    }

    private static List<Point> points(ElkEdgeSection section) {
        List<Point> points = new ArrayList<>(List.of(new Point(section.getStartX(), section.getStartY())));
        section.getBendPoints().forEach(bend -> points.add(new Point(bend.getX(), bend.getY())));
        points.add(new Point(section.getEndX(), section.getEndY()));
        return points;
    }
}

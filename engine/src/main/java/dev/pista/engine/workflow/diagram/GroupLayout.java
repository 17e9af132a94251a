package dev.pista.engine.workflow.diagram;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Name;
import dev.pista.engine.workflow.sync.Status;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.core.RecursiveGraphLayoutEngine;
import org.eclipse.elk.core.math.ElkPadding;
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

/** Has ELK lay a few tables out in layers, with the referenced ones to the right. */
final class GroupLayout {
    private static final double MARGIN = 20;

    private final Map<Name, PlacedBox> boxes = new LinkedHashMap<>();
    private final Map<Name, ElkNode> nodes = new HashMap<>();
    private final Map<List<Object>, ElkPort> ports = new HashMap<>();
    private final ElkNode root = ElkGraphUtil.createGraph();

    private GroupLayout(List<PlacedBox> unplaced) {
        for (PlacedBox box : unplaced) {
            ElkNode node = ElkGraphUtil.createNode(root);
            node.setProperty(CoreOptions.PORT_CONSTRAINTS, PortConstraints.FIXED_POS);
            node.setDimensions(box.area().width(), box.area().height());
            nodes.put(box.table().name(), node);
            boxes.put(box.table().name(), box);
        }
    }

    /** At the origin. ELK keeps state of its own between calls. */
    static synchronized DiagramLayout.Frame of(String title, List<PlacedBox> boxes, List<Diagram.Link> links) {
        return new GroupLayout(boxes).frame(title, links);
    }

    private DiagramLayout.Frame frame(String title, List<Diagram.Link> links) {
        root.setProperty(CoreOptions.ALGORITHM, LayeredOptions.ALGORITHM_ID)
                .setProperty(CoreOptions.DIRECTION, Direction.RIGHT)
                .setProperty(CoreOptions.EDGE_ROUTING, EdgeRouting.ORTHOGONAL)
                .setProperty(
                        CoreOptions.PADDING,
                        new ElkPadding(
                                title.isEmpty() ? MARGIN : DiagramLayout.CAPTION_HEIGHT + 8, MARGIN, MARGIN, MARGIN))
                .setProperty(CoreOptions.ASPECT_RATIO, 1.8)
                .setProperty(CoreOptions.SPACING_NODE_NODE, 20.0)
                .setProperty(CoreOptions.SPACING_COMPONENT_COMPONENT, 24.0)
                .setProperty(LayeredOptions.THOROUGHNESS, 3)
                .setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 44.0)
                .setProperty(LayeredOptions.SPACING_EDGE_NODE_BETWEEN_LAYERS, 18.0);
        List<ElkEdge> edges = links.stream()
                .map(link -> ElkGraphUtil.createSimpleEdge(
                        port(link.from(), link.fromColumn(), PortSide.EAST),
                        port(link.to(), link.toColumn(), PortSide.WEST)))
                .toList();
        new RecursiveGraphLayoutEngine().layout(root, new BasicProgressMonitor());
        List<PlacedBox> placed = new ArrayList<>();
        boxes.forEach((name, box) -> {
            ElkNode node = requireNonNull(nodes.get(name));
            placed.add(box.moved(rounded(node.getX(), node.getY())));
        });
        List<DiagramLayout.Route> routes = IntStream.range(0, edges.size())
                .mapToObj(i -> new DiagramLayout.Route(
                        links.get(i), points(edges.get(i).getSections().get(0))))
                // Links share their last stretch, so those that change are drawn over the others.
                .sorted(Comparator.comparing(route -> route.link().status() != Status.IDENTICAL))
                .toList();
        return new DiagramLayout.Frame(
                title, new Area(0, 0, Math.ceil(root.getWidth()), Math.ceil(root.getHeight())), placed, routes);
    }

    private ElkPort port(Name table, String column, PortSide side) {
        return ports.computeIfAbsent(List.of(table, column, side), key -> {
            PlacedBox box = requireNonNull(boxes.get(table));
            ElkPort port = ElkGraphUtil.createPort(requireNonNull(nodes.get(table)));
            port.setProperty(CoreOptions.PORT_SIDE, side);
            port.setLocation(side == PortSide.EAST ? box.area().width() : 0, box.heightOf(column));
            return port;
        });
    }

    private static List<Point> points(ElkEdgeSection section) {
        List<Point> points = new ArrayList<>(List.of(rounded(section.getStartX(), section.getStartY())));
        section.getBendPoints().forEach(bend -> points.add(rounded(bend.getX(), bend.getY())));
        points.add(rounded(section.getEndX(), section.getEndY()));
        return points;
    }

    private static Point rounded(double x, double y) {
        return new Point(Math.floor(x), Math.floor(y));
    }
}

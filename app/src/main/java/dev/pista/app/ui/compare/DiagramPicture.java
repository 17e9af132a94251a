package dev.pista.app.ui.compare;

import atlantafx.base.controls.Spacer;
import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Labels;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.workflow.compare.Sides;
import dev.pista.engine.workflow.compare.TableGraph;
import dev.pista.engine.workflow.sync.Status;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.io.ByteArrayOutputStream;
import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import javafx.geometry.Point2D;
import javafx.scene.Group;
import javafx.scene.Node;
import javafx.scene.SnapshotParameters;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.image.PixelFormat;
import javafx.scene.image.WritableImage;
import javafx.scene.input.MouseButton;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Pane;
import javafx.scene.layout.VBox;
import javafx.scene.shape.Polygon;
import javafx.scene.shape.Polyline;
import javafx.scene.transform.Scale;
import javax.imageio.ImageIO;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** A laid-out diagram as nodes, under a caption that lets it stand alone as an image. */
final class DiagramPicture extends Pane {
    private static final double MARGIN = 12;
    private static final double CAPTION_HEIGHT = 34;
    private static final double LEAST_WIDTH = 620;
    private static final double ARROW = 7;

    /** An image is twice as fine as the screen, unless it would have more pixels than this. */
    private static final double MOST_PIXELS = 24e6;

    private final DiagramLayout layout;
    private final BiConsumer<ObjectId, ObjectId> open;

    /** A click opens a table and the part of it that was hit. */
    DiagramPicture(DiagramLayout layout, Sides sides, BiConsumer<ObjectId, ObjectId> open) {
        this.layout = layout;
        this.open = open;
        getStyleClass().add("diagram-picture");
        double width = Math.max(LEAST_WIDTH, layout.width()) + 2 * MARGIN;
        setPrefSize(width, layout.height() + CAPTION_HEIGHT + 2 * MARGIN);
        HBox caption = new HBox(Labels.styled(
                "What would make " + sides.target().name() + " match "
                        + sides.source().name(),
                "target-name"));
        Stream.of(Status.ADDED, Status.REMOVED, Status.CHANGED)
                .forEach(status ->
                        caption.getChildren().add(new Badge(status.sign() + " " + status.label(), Marks.tone(status))));
        caption.getStyleClass().add("form-line");
        caption.setMaxWidth(width - 4 * MARGIN);
        caption.relocate(2 * MARGIN, MARGIN + 4);
        Pane graph = new Pane();
        graph.relocate(MARGIN, MARGIN + CAPTION_HEIGHT);
        // Links share their last stretch, so those that differ are drawn over the others.
        layout.links().stream()
                .sorted(Comparator.comparing(link -> link.link().status() != Status.IDENTICAL))
                .forEach(link -> graph.getChildren().add(link(link)));
        layout.boxes().forEach(box -> graph.getChildren().add(box(box)));
        getChildren().addAll(caption, graph);
    }

    /** The middle of a table's box, if it is drawn. */
    Optional<Point2D> middleOf(ObjectId table) {
        return layout.boxes().stream()
                .filter(placed -> placed.box().id().equals(table))
                .findFirst()
                .map(placed -> new Point2D(
                        MARGIN + placed.corner().x() + placed.width() / 2,
                        MARGIN + CAPTION_HEIGHT + placed.corner().y() + placed.height() / 2));
    }

    /** Takes the picture now. The result makes a PNG of it, on any thread. */
    Callable<byte[]> png() {
        double scale = Math.min(2, Math.sqrt(MOST_PIXELS / (getPrefWidth() * getPrefHeight())));
        SnapshotParameters parameters = new SnapshotParameters();
        parameters.setTransform(new Scale(scale, scale));
        WritableImage shot = snapshot(parameters, null);
        int width = (int) shot.getWidth();
        int height = (int) shot.getHeight();
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        int[] pixels = ((DataBufferInt) image.getRaster().getDataBuffer()).getData();
        shot.getPixelReader().getPixels(0, 0, width, height, PixelFormat.getIntArgbInstance(), pixels, 0, width);
        return () -> {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            ImageIO.write(image, "png", bytes);
            return bytes.toByteArray();
        };
    }

    private Node box(DiagramLayout.PlacedBox placed) {
        TableGraph.Box box = placed.box();
        String status = box.status() == Status.IDENTICAL ? "" : box.status().label();
        VBox node = Marks.toned(new VBox(), box.status(), "table-box");
        node.getChildren()
                .add(line(
                        Marks.toned(new HBox(), box.status(), "table-title"),
                        DiagramLayout.HEADER_HEIGHT,
                        Labels.styled(placed.title(), "line-name"),
                        status));
        for (TableGraph.Line line : box.lines()) {
            Label name = Labels.styled(line.name(), "line-name");
            HBox row = Marks.toned(new HBox(mark(line)), line.status(), "table-line");
            node.getChildren().add(line(row, DiagramLayout.LINE_HEIGHT, name, line.detail()));
            onClick(row, line.id().kind() == Kind.TABLE ? line.id() : box.id(), line.id());
        }
        for (String note : box.notes()) {
            node.getChildren()
                    .add(line(
                            Marks.toned(new HBox(Labels.styled("", "sign")), Status.IDENTICAL, "table-line"),
                            DiagramLayout.LINE_HEIGHT,
                            Labels.styled(note, "line-detail"),
                            ""));
        }
        node.setAccessibleText("Table " + placed.title() + ", " + box.status().label());
        node.setMinSize(placed.width(), placed.height());
        node.setMaxSize(placed.width(), placed.height());
        node.relocate(placed.corner().x(), placed.corner().y());
        onClick(node, box.id(), box.id());
        return node;
    }

    private static Label mark(TableGraph.Line line) {
        Label mark = Labels.styled(
                line.status() == Status.IDENTICAL ? "" : line.status().sign(), "sign");
        if (line.status() == Status.IDENTICAL && line.primaryKey()) {
            mark.setGraphic(new FontIcon(Feather.KEY));
        }
        return mark;
    }

    private static HBox line(HBox row, double height, Label name, String detail) {
        row.getChildren().addAll(name, new Spacer(), Labels.styled(detail, "line-detail"));
        row.setMinHeight(height);
        row.setMaxHeight(height);
        row.setPrefHeight(height);
        return row;
    }

    private Node link(DiagramLayout.RoutedLink routed) {
        Polyline path = new Polyline(routed.points().stream()
                .flatMapToDouble(point -> DoubleStream.of(point.x(), point.y()))
                .toArray());
        DiagramLayout.Point end = routed.points().get(routed.points().size() - 1);
        Polygon head = new Polygon(
                end.x(), end.y(), end.x() - ARROW, end.y() - ARROW / 2, end.x() - ARROW, end.y() + ARROW / 2);
        path.getStyleClass().add("link-path");
        head.getStyleClass().add("link-head");
        TableGraph.Link link = routed.link();
        Group group = Marks.toned(new Group(path, head), link.status(), "table-link");
        Tooltip.install(
                group,
                Labels.tooltip(
                        "Foreign key " + link.id().name() + ": " + link.status().label()));
        onClick(group, ObjectId.of(Kind.TABLE, link.id().parentName()), link.id());
        return group;
    }

    /** The end of a drag is no click. */
    private void onClick(Node node, ObjectId table, ObjectId part) {
        node.setOnMouseClicked(click -> {
            if (click.isStillSincePress() && click.getButton() == MouseButton.PRIMARY) {
                click.consume();
                open.accept(table, part);
            }
        });
    }
}

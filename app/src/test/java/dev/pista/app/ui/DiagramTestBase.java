package dev.pista.app.ui;

import static java.util.stream.Collectors.toSet;

import dev.pista.app.ui.diagram.DiagramCanvas;
import dev.pista.engine.workflow.diagram.Area;
import dev.pista.engine.workflow.diagram.Point;
import java.util.List;
import java.util.Set;
import javafx.geometry.Point2D;

/** Reads the diagram that is in sight, which has no nodes to look up. */
abstract class DiagramTestBase extends ApplyTestBase {
    /** For the FX thread. */
    protected final DiagramCanvas canvas() {
        return lookup("#diagram").queryAs(DiagramCanvas.class);
    }

    /** Waits until just these tables are drawn, each with the sign of its status. */
    protected final void awaitTables(String... tables) {
        await(
                "a diagram of " + List.of(tables),
                () -> lookup("#diagram").tryQuery().isPresent()
                        && canvas().drawnLayout().stream()
                                .flatMap(layout -> layout.boxes().stream())
                                .map(box -> box.table().status().sign() + box.title())
                                .collect(toSet())
                                .equals(Set.of(tables)));
    }

    /** Clicks the name of a table or column, such as {@code public.orders.total}. */
    protected final void clickName(String label) {
        // The diagram takes its place on the canvas when it is painted.
        onFx(() -> canvas().getScene().getRoot().layout());
        clickOn(fromFx(() -> onScreen(canvas().drawnLayout().orElseThrow().boxes().stream()
                .flatMap(box -> box.anchors().stream())
                .filter(anchor -> anchor.object().label().equals(label))
                .findFirst()
                .orElseThrow()
                .area()
                .middle())));
    }

    private Point2D onScreen(Point point) {
        Area sight = canvas().sight();
        double scale = canvas().getWidth() / sight.width();
        return canvas().localToScreen((point.x() - sight.x()) * scale, (point.y() - sight.y()) * scale);
    }
}

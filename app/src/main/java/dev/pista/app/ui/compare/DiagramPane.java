package dev.pista.app.ui.compare;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.FormGrid;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.compare.Listing;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** The diagram with its buttons, or why there is none. */
final class DiagramPane extends BorderPane {
    private final Models models;
    private final Viewport viewport = new Viewport();
    private final Label remark = Labels.styled("", Styles.TEXT_MUTED);
    private @Nullable DiagramPicture picture;

    DiagramPane(Models models, CompareCommands commands) {
        this.models = models;
        viewport.setId("diagram");
        viewport.setAccessibleText("Diagram. The arrow keys pan it, plus and minus zoom it, and 0 fits it.");
        CheckBox neighbours = FormGrid.check("Neighbours", models.diagram().neighbours);
        neighbours.setMinWidth(USE_PREF_SIZE);
        neighbours.setTooltip(Labels.tooltip("Also draw the tables that a foreign key joins to one that differs"));
        HBox bar = new HBox(
                remark,
                new Spacer(),
                neighbours,
                Buttons.icon(Feather.ZOOM_OUT, "Zoom out (-)", () -> viewport.zoom(1 / Viewport.ZOOM_STEP)),
                Buttons.icon(Feather.ZOOM_IN, "Zoom in (+)", () -> viewport.zoom(Viewport.ZOOM_STEP)),
                Buttons.icon(Feather.MAXIMIZE, "Fit (0)", viewport::fit),
                Buttons.icon(Feather.IMAGE, commands.image));
        bar.getStyleClass().addAll("pane-header", "diagram-bar");
        setTop(bar);
        commands.on(commands.image, () -> {
            if (picture != null) {
                models.export().save("Export the diagram", "diagram.png", picture.png());
            }
        });
        models.diagram().layout.addListener((property, before, now) -> show());
        models.tree().focus.addListener((property, before, focus) -> {
            if (picture != null && focus != null && models.diagram().inSight.get()) {
                picture.middleOf(focus.object()).ifPresent(viewport::centre);
            }
        });
        show();
    }

    private void show() {
        DiagramLayout layout = models.diagram().layout.get();
        Listing listing = models.compare().listing.get();
        picture = null;
        remark.setText("");
        if (layout == null || listing == null) {
            setCenter(Placeholder.loading("Laying out the diagram…"));
        } else if (layout.boxes().isEmpty()) {
            setCenter(Placeholder.empty(
                    Feather.GRID, "No table in the tree differs", "The diagram shows tables and their foreign keys."));
        } else {
            String tables = Words.count(layout.boxes().size(), "table");
            remark.setText(
                    layout.omitted() == 0
                            ? tables + ". Click one for its definitions, or select it in the tree to go to it."
                            : tables + "; " + Words.number(layout.omitted())
                                    + " more do not fit. Search to narrow it down.");
            picture = new DiagramPicture(layout, listing.comparison().sides(), models.diagram()::open);
            viewport.show(picture);
            setCenter(viewport);
        }
    }
}

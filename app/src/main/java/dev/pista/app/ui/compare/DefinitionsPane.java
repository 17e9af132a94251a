package dev.pista.app.ui.compare;

import atlantafx.base.controls.Spacer;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.CardCell;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.controls.SqlStyles;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.workflow.compare.Listing;
import dev.pista.engine.workflow.compare.SideBySide;
import dev.pista.engine.workflow.compare.Sides;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javafx.application.Platform;
import javafx.collections.FXCollections;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.input.Clipboard;
import javafx.scene.input.DataFormat;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** The DDL of the object in focus on both sides. One list holds both, so they stay aligned and scroll as one. */
final class DefinitionsPane extends StackPane {
    private static final int LINES_ABOVE = 4;

    private final Models models;
    private final ListView<SideBySide.Row> lines = new ListView<>();
    private final Label sourceName = Labels.styled("", "pane-title");
    private final Label targetName = Labels.styled("", "pane-title");
    private final BorderPane content = new BorderPane(lines);
    private SideBySide texts = SideBySide.of("", "");
    private List<SqlStyles.Run> sourceRuns = List.of();
    private List<SqlStyles.Run> targetRuns = List.of();
    private @Nullable ObjectId shown;

    DefinitionsPane(Models models) {
        this.models = models;
        lines.setId("definitions");
        lines.getStyleClass().add("definitions");
        lines.setAccessibleText("The definitions, line by line");
        lines.setCellFactory(list -> new CardCell<>(row -> new RowPane(row, sourceRuns, targetRuns)));
        HBox header = new HBox(
                heading(sourceName, "source", () -> texts.source()),
                heading(targetName, "target", () -> texts.target()));
        header.getStyleClass().add("definitions-header");
        content.setTop(header);
        models.compare().listing.addListener((property, before, now) -> {
            shown = null;
            show();
        });
        models.tree().focus.addListener((property, before, now) -> show());
        // A list whose rows differ in height loses its place when the sync takes some of its room.
        lines.heightProperty().addListener((property, before, now) -> Platform.runLater(this::revealSelected));
        show();
    }

    private static Node heading(Label name, String role, Supplier<String> text) {
        Button copy = Buttons.icon(
                Feather.COPY,
                "Copy the " + role + "'s definition",
                () -> Clipboard.getSystemClipboard().setContent(Map.of(DataFormat.PLAIN_TEXT, text.get())));
        HBox heading = new HBox(name, new Spacer(), copy);
        heading.getStyleClass().add("pane-header");
        heading.setPrefWidth(0);
        heading.setMinWidth(0);
        HBox.setHgrow(heading, Priority.ALWAYS);
        return heading;
    }

    private void show() {
        Listing listing = models.compare().listing.get();
        Branch.Focus focus = models.tree().focus.get();
        if (listing == null || focus == null) {
            shown = null;
            getChildren().setAll(listing == null ? List.of() : List.of(placeholder(listing)));
            return;
        }
        if (!focus.object().equals(shown)) {
            shown = focus.object();
            texts = listing.definitions(focus.object());
            sourceRuns = SqlStyles.runs(texts.source());
            targetRuns = SqlStyles.runs(texts.target());
            Sides sides = listing.comparison().sides();
            sourceName.setText(
                    "Source: " + sides.source().name() + (texts.source().isEmpty() ? " (not there)" : ""));
            targetName.setText(
                    "Target: " + sides.target().name() + (texts.target().isEmpty() ? " (not there)" : ""));
            lines.setItems(FXCollections.observableList(texts.rows()));
            if (content.getParent() == null) {
                getChildren().setAll(content);
            }
        }
        int row = texts.rowOf(
                focus.part().equals(focus.object()) ? "" : focus.part().name());
        lines.getSelectionModel().clearAndSelect(row);

        revealSelected();
    }

    private void revealSelected() {
        int row = lines.getSelectionModel().getSelectedIndex();
        // Near the top, the line that names the object stays in sight.
        lines.scrollTo(row < 2 * LINES_ABOVE ? 0 : row - LINES_ABOVE);
    }

    private static Node placeholder(Listing listing) {
        if (!listing.deltas().isEmpty()) {
            return Placeholder.empty(Feather.COLUMNS, "Select an object to see its definitions", "");
        }
        Sides sides = listing.comparison().sides();
        String hidden = listing.hiddenCount() == 0
                ? ""
                : " " + Words.count(listing.hiddenCount(), "difference") + (listing.hiddenCount() == 1 ? " is" : " are")
                        + " hidden.";
        return Placeholder.done(
                sides.target().name() + " matches " + sides.source().name(),
                "Compared " + Words.count(listing.objects().size(), "object") + " in "
                        + String.join(", ", listing.comparison().scope().schemas()) + "." + hidden);
    }
}

package dev.pista.app.ui.compare;

import atlantafx.base.controls.Spacer;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.controls.SideBySideList;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.workflow.compare.Listing;
import dev.pista.engine.workflow.compare.SideBySide;
import dev.pista.engine.workflow.compare.Sides;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.input.Clipboard;
import javafx.scene.input.DataFormat;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** The DDL of the object in focus on both sides.  */
final class DefinitionsPane extends StackPane {

    private final Models models;
    private final SideBySideList lines = new SideBySideList(SideBySideList.Layout.SOURCE_THEN_TARGET);
    private final Label sourceName = Labels.styled("", "pane-title");
    private final Label targetName = Labels.styled("", "pane-title");
    private final BorderPane content = new BorderPane(lines);

    private @Nullable ObjectId shown;

    DefinitionsPane(Models models) {
        this.models = models;
        lines.setId("definitions");

        HBox header = new HBox(
                heading(sourceName, "source", () -> lines.texts().source()),
                heading(targetName, "target", () -> lines.texts().target()));
        header.getStyleClass().add("definitions-header");
        content.setTop(header);
        models.compare().listing.addListener((property, before, now) -> {
            shown = null;
            show();
        });
        models.tree().focus.addListener((property, before, now) -> show());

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
            SideBySide texts = listing.definitions(focus.object());
            Sides sides = listing.comparison().sides();
            sourceName.setText(
                    "Source: " + sides.source().name() + (texts.source().isEmpty() ? " (not there)" : ""));
            targetName.setText(
                    "Target: " + sides.target().name() + (texts.target().isEmpty() ? " (not there)" : ""));
            lines.setTexts(texts);
            if (content.getParent() == null) {
                getChildren().setAll(content);
            }
        }
        lines.reveal(focus.part().equals(focus.object()) ? "" : focus.part().name());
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

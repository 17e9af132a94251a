package dev.pista.app.ui.review;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.controls.SideBySideList;
import dev.pista.app.ui.controls.SqlArea;
import dev.pista.app.ui.plan.PlanCards;
import dev.pista.app.ui.plan.PlanCommands;
import dev.pista.app.ui.plan.PlanRow;
import dev.pista.app.ui.plan.PlanViewModel;
import java.util.List;
import java.util.Optional;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.SplitPane;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import org.kordamp.ikonli.feather.Feather;

/** The selected row in full: its card, what can be decided about it, its object before and after, and its declaration. */
final class DetailPane extends SplitPane {
    private static final double CARD_SHARE = 0.42;
    private static final int LINES_ABOVE = 3;
    private static final int LINES_AROUND = 200;

    private final DetailViewModel model;
    private final PlanCards cards;
    private final ScrollPane card = new ScrollPane();
    private final SideBySideList definitions = new SideBySideList(SideBySideList.Layout.BEFORE_THEN_AFTER);
    private final BorderPane bothSides = new BorderPane(definitions);
    private final Tab beforeAndAfter = new Tab("Before and after");
    private final Tab declaration = new Tab("Declaration");
    private final SqlArea source = new SqlArea();
    private final Label place = Labels.styled("", "pane-title");
    private final BorderPane file = new BorderPane(source.scrolling());

    DetailPane(DetailViewModel model, PlanViewModel plan, PlanCommands commands) {
        this.model = model;
        cards = new PlanCards(plan, null);
        setId("review-detail");
        setOrientation(Orientation.VERTICAL);
        card.setFitToWidth(true);
        card.setFocusTraversable(false);
        getItems().addAll(new BorderPane(card, null, null, decisions(commands), null), tabs());
        setDividerPositions(CARD_SHARE);

        HBox sides = new HBox(side("Before"), side("After"));
        sides.getStyleClass().add("definitions-header");
        bothSides.setTop(sides);
        HBox where = new HBox(
                place,
                new Spacer(),
                Buttons.text(
                        "Open in the editor",
                        () -> Optional.ofNullable(model.row.get()).ifPresent(plan::showSource),
                        Styles.SMALL,
                        Styles.FLAT));
        where.getStyleClass().addAll("pane-header", "definitions-header");
        file.setTop(where);
        source.setAccessibleText("The declaration");

        model.row.addListener((property, before, now) -> showRow());
        model.definitions.addListener((property, before, now) -> showDefinitions());
        declaration.selectedProperty().addListener((property, before, now) -> showDeclaration());
        showRow();
        showDefinitions();
    }

    private Node decisions(PlanCommands commands) {
        Label consequence = Labels.styled("", "review-consequence");
        consequence.textProperty().bind(model.consequence);
        consequence.setWrapText(true);
        HBox bar = new HBox(
                Buttons.small("Leave out", Feather.EYE_OFF, commands.leaveOut),
                Buttons.small("Keep only", Feather.CROSSHAIR, commands.keepOnly),
                consequence);
        bar.getStyleClass().add("review-decisions");
        return bar;
    }

    private TabPane tabs() {
        TabPane tabs = new TabPane(beforeAndAfter, declaration);
        tabs.getStyleClass().add("pane-tabs");
        tabs.setAccessibleText("Definitions and declaration");
        tabs.setTabClosingPolicy(TabPane.TabClosingPolicy.UNAVAILABLE);
        return tabs;
    }

    private static Node side(String title) {
        HBox heading = new HBox(Labels.styled(title, "pane-title"));
        heading.getStyleClass().add("review-side");
        heading.setPrefWidth(0);
        HBox.setHgrow(heading, Priority.ALWAYS);
        return heading;
    }

    private void showRow() {
        PlanRow row = model.row.get();
        card.setContent(row == null ? null : cards.of(row));
        card.setVvalue(0);
        showDeclaration();
    }

    private void showDefinitions() {
        DetailViewModel.Definitions shown = model.definitions.get();
        if (shown == null || shown.texts().rows().isEmpty()) {
            beforeAndAfter.setContent(Placeholder.empty(
                    Feather.COLUMNS, "No definition to show", "Select a step that changes an object."));
        } else {
            definitions.setTexts(shown.texts());
            beforeAndAfter.setContent(bothSides);
            definitions.reveal(shown.part());
        }
    }

    /** A file may have tens of thousands of lines, so only those near the declaration are shown. */
    private void showDeclaration() {
        if (!declaration.isSelected()) {
            return;
        }
        DetailViewModel.Declaration found = model.declaration().orElse(null);
        if (found == null) {
            declaration.setContent(Placeholder.empty(Feather.FILE_TEXT, "The project's files do not declare this", ""));
            return;
        }
        int line = found.position().line() - 1;
        List<String> lines =
                found.text().lines().limit((long) line + LINES_AROUND).toList();
        // From an empty line on, so that the text seldom starts inside a string or a comment.
        int first = Math.min(line, lines.size());
        while (first > 0 && line - first < LINES_AROUND && !lines.get(first - 1).isBlank()) {
            first--;
        }
        source.setSql(String.join("\n", lines.subList(first, lines.size())));
        int own = Math.min(line - first, source.getParagraphs().size() - 1);
        source.selectRange(own, 0, own, source.getParagraphLength(own));
        source.showParagraphAtTop(Math.max(0, own - LINES_ABOVE));
        place.setText(found.position().file() + ":" + found.position().line());
        declaration.setContent(file);
    }
}

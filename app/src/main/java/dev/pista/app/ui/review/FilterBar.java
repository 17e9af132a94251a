package dev.pista.app.ui.review;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.FormGrid;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.plan.Chip;
import dev.pista.app.ui.plan.ChipBar;
import dev.pista.app.ui.plan.Filter;
import dev.pista.app.ui.plan.Grouping;
import dev.pista.app.ui.plan.PlanViewModel;
import dev.pista.engine.plan.print.Words;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.control.ToggleButton;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** The choice of page, the search, the grouping, and the counts that filter. */
final class FilterBar extends VBox {
    private final ReviewViewModel model;
    private final ChipBar chips;
    private final TextField search = new TextField();
    private final Label matches = Labels.styled("", "plan-read");

    /** The action gives the keyboard to what is filtered. */
    FilterBar(ReviewParts parts, PlanViewModel plan, Runnable toContent) {
        model = parts.model();
        chips = new ChipBar(model.filter);
        getStyleClass().add("review-filters");
        Label count = Labels.styled("", "plan-count");
        count.textProperty().bind(plan.headline());
        count.setMinWidth(USE_PREF_SIZE);
        HBox line = new HBox(
                pageSwitch(parts.reviews()),
                count,
                matches,
                tableChip(),
                new Spacer(),
                listOptions(parts),
                searchField(toContent));
        line.getStyleClass().add("form-line");
        getChildren().addAll(line, chips);
    }

    void showCounts(Map<Chip, Integer> counts) {
        chips.show(counts);
    }

    /** How many steps pass the filter; negative if there is none. */
    void showMatches(int steps) {
        matches.setText(steps < 0 ? "" : Words.number(steps) + " shown. A filter does not change what runs.");
    }

    void focusSearch() {
        search.requestFocus();
        search.selectAll();
    }

    private Node pageSwitch(Reviews reviews) {
        HBox buttons = new HBox();
        buttons.getStyleClass().add("view-switch");
        Stream.concat(Stream.of(ReviewViewModel.SUMMARY, ReviewViewModel.STEPS), reviews.pages.keySet().stream())
                .forEach(page -> {
                    ToggleButton button = new ToggleButton(page);
                    button.getStyleClass().add(Styles.SMALL);
                    button.setMinWidth(USE_PREF_SIZE);
                    button.setSelected(page.equals(model.page.get()));
                    model.page.addListener((property, before, now) -> button.setSelected(page.equals(now)));
                    button.setOnAction(event -> {
                        button.setSelected(true);
                        model.page.set(page);
                    });
                    buttons.getChildren().add(button);
                });
        return buttons;
    }

    private Node tableChip() {
        Button chip = Tone.ACCENT.on(
                Buttons.text("", () -> model.filter.set(model.filter.get().withTable(null)), "chip", "toned"));
        chip.setGraphic(new FontIcon(Feather.X));
        chip.setAccessibleHelp("Shows the steps of all tables again");
        chip.textProperty()
                .bind(model.filter.map(Filter::table).map(Filter.Subject::label).orElse(""));
        chip.visibleProperty().bind(chip.textProperty().isNotEmpty());
        chip.managedProperty().bind(chip.visibleProperty());
        return chip;
    }

    private Node listOptions(ReviewParts parts) {
        ComboBox<Grouping> grouping = FormGrid.choice(List.of(Grouping.values()), Grouping::label);
        grouping.setId("review-grouping");
        grouping.setAccessibleText("Grouping");
        grouping.getStyleClass().add(Styles.SMALL);
        grouping.setMinWidth(USE_PREF_SIZE);
        grouping.valueProperty().bindBidirectional(model.grouping);
        CheckBox compact = FormGrid.check("Compact", model.compact);
        compact.setMinWidth(USE_PREF_SIZE);
        compact.setTooltip(Labels.tooltip(Buttons.hint(parts.commands().compact)));
        HBox options = new HBox(compact, grouping);
        options.getStyleClass().add("form-line");
        options.visibleProperty().bind(model.page.isEqualTo(ReviewViewModel.STEPS));
        options.managedProperty().bind(options.visibleProperty());
        return options;
    }

    private Node searchField(Runnable toContent) {
        search.setId("review-search");
        search.setPromptText("Search names, SQL and files");
        search.setAccessibleText("Search the plan");
        search.setPrefColumnCount(18);
        search.getStyleClass().add(Styles.SMALL);
        search.setText(model.filter.get().search());
        search.textProperty()
                .addListener((property, before, text) ->
                        model.filter.set(model.filter.get().withSearch(text)));
        model.filter.addListener((property, before, now) -> {
            if (!now.search().equals(search.getText())) {
                search.setText(now.search());
            }
        });
        search.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            boolean plain = !key.isShortcutDown() && !key.isAltDown();
            if (plain
                    && (key.getCode() == KeyCode.DOWN
                            || key.getCode() == KeyCode.ENTER
                            || key.getCode() == KeyCode.ESCAPE)) {
                key.consume();
                if (key.getCode() == KeyCode.ESCAPE) {
                    search.clear();
                }
                toContent.run();
            }
        });
        return search;
    }
}

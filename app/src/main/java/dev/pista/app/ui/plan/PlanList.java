package dev.pista.app.ui.plan;

import dev.pista.app.ui.controls.Lists;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.engine.workflow.review.Change;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanExpression;
import javafx.beans.value.ObservableValue;
import javafx.collections.ObservableList;
import javafx.scene.control.ListView;
import org.kordamp.ikonli.feather.Feather;

/** The rows of a plan, as cards or as one line each. */
public final class PlanList extends ListView<PlanRow> {
    private final PlanViewModel model;

    /** Enter, or as many clicks as are given, lead to the selected row's declaration. */
    public PlanList(PlanViewModel model, PlanCards cards, BooleanExpression compact, int clicksToOpen) {
        this.model = model;
        getStyleClass().add("card-list");
        setAccessibleText("Plan");
        setPlaceholder(Placeholder.empty(Feather.FILTER, "Nothing in the plan matches", ""));

        Lists.showCards(
                this,
                row -> compact.get() && !row.isHeading() ? PlanLines.of(row) : cards.of(row),
                model::showSource,
                clicksToOpen);
        compact.addListener((property, before, now) -> {
            refresh();
            scrollTo(Math.max(0, getSelectionModel().getSelectedIndex() - 1));
        });
    }

    PlanViewModel model() {
        return model;
    }

    public Optional<PlanRow> selected() {
        return Optional.ofNullable(getSelectionModel().getSelectedItem());
    }

    /** What to leave out for the selected rows to go. */
    public ObservableValue<List<Change>> selectedChanges() {
        ObservableList<PlanRow> rows = getSelectionModel().getSelectedItems();
        return Bindings.createObjectBinding(
                () -> rows.stream()
                        .flatMap(row ->
                                row instanceof PlanRow.OfItem entry ? entry.item().changes().stream() : Stream.empty())
                        .toList(),
                rows);
    }

    /** Shows the rows of a newer plan. Keeping the place lets the keyboard work through one offer after another. */
    public void update(List<PlanRow> rows) {
        int selected = getSelectionModel().getSelectedIndex();
        PlanRow before = getSelectionModel().getSelectedItem();
        getItems().setAll(rows);
        if (selected >= 0 && !rows.isEmpty()) {
            int same = before instanceof PlanRow.OfItem
                    ? IntStream.range(0, rows.size())
                            .filter(index -> rows.get(index) instanceof PlanRow.OfItem row
                                    && row.title().equals(before.title()))
                            .findFirst()
                            .orElse(selected)
                    : selected;
            getSelectionModel().clearAndSelect(Math.min(same, rows.size() - 1));
        }
    }

    /** Shows other rows of the same plan, from the top. */
    public void replace(List<PlanRow> rows) {
        getSelectionModel().clearSelection();
        getItems().setAll(rows);
        scrollTo(0);
    }

    /** Selects the next row after the selected one that passes the test, going round, and says whether there is one. */
    public boolean selectNext(int direction, Predicate<PlanRow> wanted) {
        int size = getItems().size();
        int from = getSelectionModel().isEmpty() && direction < 0
                ? 0
                : getSelectionModel().getSelectedIndex();
        OptionalInt found = IntStream.rangeClosed(1, size)
                .map(distance -> Math.floorMod(from + direction * distance, size))
                .filter(index -> wanted.test(getItems().get(index)))
                .findFirst();
        found.ifPresent(index -> Lists.select(this, index));
        return found.isPresent();
    }
}

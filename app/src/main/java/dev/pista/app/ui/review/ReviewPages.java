package dev.pista.app.ui.review;

import dev.pista.app.ui.controls.CommandItems;
import dev.pista.app.ui.plan.Chip;
import dev.pista.app.ui.plan.Filter;
import dev.pista.app.ui.plan.PlanCards;
import dev.pista.app.ui.plan.PlanList;
import dev.pista.app.ui.plan.PlanPane;
import dev.pista.app.ui.plan.PlanRow;
import dev.pista.app.ui.plan.PlanRows;
import dev.pista.app.ui.plan.PlanViewModel;
import dev.pista.engine.workflow.review.Change;
import dev.pista.engine.workflow.review.Item;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.application.Platform;
import javafx.beans.InvalidationListener;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ChangeListener;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.SelectionMode;
import javafx.scene.control.SplitPane;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;

/** The summary and the steps of one plan, under the controls that filter both. */
final class ReviewPages {
    private static final double LIST_SHARE = 0.48;

    private final ReviewParts parts;
    private final ReviewViewModel model;
    private final PlanViewModel plan;
    private final Function<String, Node> otherPage;
    private final FilterBar bar;
    private final SummaryTable summary;
    private final PlanList list;
    private final SplitPane steps;
    private final BorderPane content = new BorderPane();
    private final PlanPane node;
    private final InvalidationListener onPlan = cause -> update();
    private final ChangeListener<Object> onFilter = (property, before, now) -> refilter();
    private final ChangeListener<String> onPage = (property, before, now) -> showPage();
    private boolean inSight;

    ReviewPages(ReviewParts parts, PlanViewModel plan, Function<String, Node> otherPage) {
        this.parts = parts;
        this.plan = plan;
        this.otherPage = otherPage;
        model = parts.model();
        bar = new FilterBar(parts, plan, this::focusContent);
        summary = new SummaryTable(row -> model.showTable(row.subject()));
        list = new PlanList(plan, new PlanCards(plan, null), model.compact, 2);
        list.setId("review-steps");
        list.getSelectionModel().setSelectionMode(SelectionMode.MULTIPLE);
        parts.planCommands().offerOn(list);
        CommandItems.offerOnRightClick(summary, List.of(parts.planCommands().leaveOut, parts.planCommands().keepOnly));
        DetailViewModel detail =
                new DetailViewModel(parts.shell().services(), parts.shell().workspace(), plan.isProject());
        detail.row.bind(list.getSelectionModel().selectedItemProperty());
        steps = new SplitPane(list, new DetailPane(detail, plan, parts.planCommands()));
        steps.setDividerPositions(LIST_SHARE);
        node = new PlanPane(parts.shell(), plan, bar, content);
        node.addEventHandler(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.ESCAPE) {
                back();
            }
        });
        list.addEventFilter(KeyEvent.KEY_PRESSED, this::escape);
        summary.addEventFilter(KeyEvent.KEY_PRESSED, this::escape);
    }

    Node node() {
        return node;
    }

    /** Out of sight it does no work, so that typing costs no more for it. */
    void setInSight(boolean now) {
        if (now == inSight) {
            return;
        }
        inSight = now;
        if (now) {
            plan.rowsProperty().addListener(onPlan);
            model.filter.addListener(onFilter);
            model.grouping.addListener(onFilter);
            model.page.addListener(onPage);
            update();
            showPage();
        } else {
            plan.rowsProperty().removeListener(onPlan);
            model.filter.removeListener(onFilter);
            model.grouping.removeListener(onFilter);
            model.page.removeListener(onPage);
        }
    }

    void select(Item item) {
        parts.shell().stage().getScene().getRoot().applyCss();
        list.selectNext(
                1, row -> row instanceof PlanRow.OfItem entry && entry.item().equals(item));
    }

    void focusSearch() {
        bar.focusSearch();
    }

    void focusContent() {
        Node page = content.getCenter();
        if (page != null) {
            // A split pane takes its items into the scene only with its skin.
            parts.shell().stage().getScene().getRoot().applyCss();
            (page.equals(steps) ? list : page).requestFocus();
        }
    }

    private void escape(KeyEvent key) {
        if (key.getCode() == KeyCode.ESCAPE) {
            key.consume();
            back();
        }
    }

    /** From one table's steps to the summary, and from there to the whole plan. */
    private void back() {
        if (model.filter.get().table() != null) {
            model.page.set(ReviewViewModel.SUMMARY);
        } else {
            model.filter.set(Filter.NONE);
            focusContent();
        }
    }

    private void showPage() {
        String page = model.page.get();
        boolean ofSteps = page.equals(ReviewViewModel.STEPS);
        boolean ofTables = page.equals(ReviewViewModel.SUMMARY);
        if (ofTables) {
            model.filter.set(model.filter.get().withTable(null));
        }
        content.setCenter(ofSteps ? steps : ofTables ? summary : otherPage.apply(page));
        update();
        // The commands must not act on a selection that is out of sight.
        ObservableValue<List<Change>> selected = ofSteps
                ? list.selectedChanges()
                : ofTables ? summary.selectedChanges() : new SimpleObjectProperty<>(List.of());
        parts.planCommands().workOn(list, selected, () -> model.page.set(ReviewViewModel.STEPS));
        if (!bar.isFocusWithin()) {
            Platform.runLater(this::focusContent);
        }
    }

    private void update() {
        PlanRows rows = plan.rowsProperty().get();
        if (rows != null) {
            bar.showCounts(rows.counts());
            show(rows, list::update);
            if (model.page.get().equals(ReviewViewModel.SUMMARY)
                    && rows.planned().shown().isEmpty()
                    && !rows.counts().isEmpty()) {
                // A plan without steps has no tables, and still has its skipped drops, or what was left out.
                model.page.set(ReviewViewModel.STEPS);
            }
        }
    }

    private void refilter() {
        PlanRows rows = plan.rowsProperty().get();
        Set<Chip> chips = model.filter.get().chips();
        if (rows != null) {
            show(rows, list::replace);
        }
        if (!chips.isEmpty() && chips.stream().noneMatch(Chip::countsSteps)) {
            model.page.set(ReviewViewModel.STEPS);
        }
    }

    private void show(PlanRows rows, Consumer<List<PlanRow>> intoList) {
        Filter filter = model.filter.get();
        if (model.page.get().equals(ReviewViewModel.STEPS)) {
            intoList.accept(rows.rows(filter, model.grouping.get()));
            if (list.selected().isEmpty()) {
                list.getItems().stream()
                        .filter(row -> !row.isHeading())
                        .findFirst()
                        .ifPresent(list.getSelectionModel()::select);
            }
        } else {
            list.replace(List.of());
            summary.show(SummaryRow.of(rows, filter));
        }
        bar.showMatches(
                filter.equals(Filter.NONE)
                        ? -1
                        : rows.items(filter).stream()
                                .mapToInt(row -> row.item().steps().size())
                                .sum());
    }
}

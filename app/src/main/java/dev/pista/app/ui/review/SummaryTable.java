package dev.pista.app.ui.review;

import static java.util.stream.Collectors.joining;

import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.controls.RiskBadge;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.plan.Filter;
import dev.pista.app.ui.plan.FindingNotes;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.locks.LockHelp;
import dev.pista.engine.workflow.review.Change;
import dev.pista.engine.workflow.review.Risk;
import dev.pista.engine.workflow.review.TableSummary;
import dev.pista.engine.workflow.sync.Status;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.value.ObservableValue;
import javafx.collections.ObservableList;
import javafx.scene.Node;
import javafx.scene.control.SelectionMode;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseButton;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** One row for each table, riskiest first. */
final class SummaryTable extends TableView<SummaryRow> {
    /** Enter or a double click opens a row. */
    SummaryTable(Consumer<SummaryRow> open) {
        setId("summary");
        getSelectionModel().setSelectionMode(SelectionMode.MULTIPLE);
        getStyleClass().add("review-summary");
        setAccessibleText("Summary of the plan, by table");
        setColumnResizePolicy(CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        setPlaceholder(Placeholder.empty(Feather.FILTER, "No table matches", ""));
        column("Table", 270, row -> text(row.subject().label(), "summary-name"));
        column(
                "Risk",
                168,
                row -> row.risk().level() == Risk.Level.NONE
                        ? null
                        : new RiskBadge(
                                row.risk(),
                                row.table() == null
                                        ? row.risk().label()
                                        : row.table().riskLabel()));
        column("What changes", 290, row -> text(row.changes(), "summary-text"));
        column("Worst lock", 160, SummaryTable::lock);
        column(
                "Work",
                85,
                row -> row.table() == null || row.table().work() == Work.NONE
                        ? null
                        : text(row.table().work().label(), "summary-text"));
        column("Size", 160, row -> row.table() == null ? null : text(row.table().sizeLabel(), "summary-text"));
        column("Data lost", 85, SummaryTable::losses);
        column("Findings", 92, SummaryTable::findings);
        setRowFactory(table -> {
            TableRow<SummaryRow> row = new TableRow<>();
            row.setOnMouseClicked(click -> {
                if (!row.isEmpty() && click.getButton() == MouseButton.PRIMARY && click.getClickCount() == 2) {
                    open.accept(row.getItem());
                }
            });
            return row;
        });
        addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.ENTER && !key.isShortcutDown() && !key.isAltDown()) {
                key.consume();
                selected().ifPresent(open);
            }
        });
    }

    Optional<SummaryRow> selected() {
        return Optional.ofNullable(getSelectionModel().getSelectedItem());
    }

    /** What to leave out for the selected tables to stay as they are. */
    ObservableValue<List<Change>> selectedChanges() {
        ObservableList<SummaryRow> rows = getSelectionModel().getSelectedItems();
        return Bindings.createObjectBinding(
                () -> rows.stream().flatMap(row -> row.allChanges().stream()).toList(), rows);
    }

    /** The selected table stays selected, if it is still there. */
    void show(List<SummaryRow> rows) {
        Optional<Filter.Subject> before = selected().map(SummaryRow::subject);
        getItems().setAll(rows);
        getSelectionModel()
                .clearAndSelect(Math.max(
                        0,
                        before.map(rows.stream().map(SummaryRow::subject).toList()::indexOf)
                                .orElse(0)));
    }

    private void column(String title, double width, Function<SummaryRow, @Nullable Node> content) {
        TableColumn<SummaryRow, SummaryRow> column = new TableColumn<>(title);
        column.setPrefWidth(width);
        column.setSortable(false);
        column.setReorderable(false);
        column.setCellValueFactory(cell -> new ReadOnlyObjectWrapper<>(cell.getValue()));
        column.setCellFactory(own -> new TableCell<>() {
            @Override
            protected void updateItem(@Nullable SummaryRow row, boolean empty) {
                super.updateItem(row, empty);
                setGraphic(empty || row == null ? null : content.apply(row));
            }
        });
        getColumns().add(column);
    }

    private static Node text(String text, String styleClass) {
        return Labels.explainedOnHover(Labels.styled(text, styleClass), text);
    }

    private static @Nullable Node lock(SummaryRow row) {
        LockMode lock = row.table() == null ? null : row.table().lock();
        return lock == null
                ? null
                : Labels.explainedOnHover(Labels.styled(lock.label(), "summary-lock"), LockHelp.describe(lock));
    }

    private static @Nullable Node losses(SummaryRow row) {
        if (row.losses().isEmpty()) {
            return null;
        }
        TableSummary table = row.table();
        String what = table != null && table.status() == Status.REMOVED
                ? "all rows"
                : table != null && table.status() == Status.ADDED ? "stays lost" : "values";
        return Labels.explainedOnHover(new Badge(what, Tone.DANGER), String.join("\n", row.losses()));
    }

    private static @Nullable Node findings(SummaryRow row) {
        return row.findings().isEmpty()
                ? null
                : Labels.explainedOnHover(
                        FindingNotes.badge(row.findings()),
                        row.findings().stream()
                                .map(finding -> "Step " + (finding.step() + 1) + ": " + finding.message())
                                .collect(joining("\n")));
    }
}

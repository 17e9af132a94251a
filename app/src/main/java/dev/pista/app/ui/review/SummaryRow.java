package dev.pista.app.ui.review;

import dev.pista.app.ui.plan.Filter;
import dev.pista.app.ui.plan.PlanRow;
import dev.pista.app.ui.plan.PlanRows;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.preflight.StepFinding;
import dev.pista.engine.workflow.review.Change;
import dev.pista.engine.workflow.review.Item;
import dev.pista.engine.workflow.review.Risk;
import dev.pista.engine.workflow.review.TableSummary;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A line of the summary: a table or view, or all the objects that belong to none.
 *
 * @param table null for those other objects
 * @param items those that change it
 */
record SummaryRow(
        Filter.Subject subject,
        @Nullable TableSummary table,
        String changes,
        Risk risk,
        List<Item> items,
        List<StepFinding> findings) {
    private static final int MOST_NAMES = 12;

    /** The rows that have a step which passes the filter. What would fail comes first, and then the riskiest. */
    static List<SummaryRow> of(PlanRows plan, Filter filter) {
        BitSet shown = new BitSet();
        List<Item> others = new ArrayList<>();
        for (PlanRow.OfItem row : plan.items(filter.withTable(null))) {
            row.item().steps().forEach(shown::set);
            if (row.item().table() == null) {
                others.add(row.item());
            }
        }
        List<SummaryRow> rows = new ArrayList<>();
        for (TableSummary table : plan.planned().review().tables()) {
            if (table.steps().stream().anyMatch(shown::get)) {
                rows.add(new SummaryRow(
                        new Filter.Subject(table.name()),
                        table,
                        table.changes(),
                        table.risk(),
                        table.items(),
                        plan.findings().on(table)));
            }
        }
        if (!others.isEmpty()) {
            SummaryRow rest = ofOthers(others, plan);
            // Among its equals it comes first, since a replaced routine matters more than a new table.
            long before = rows.stream()
                    .takeWhile(row -> row.risk.level().compareTo(rest.risk.level()) > 0
                            || !row.losses().isEmpty())
                    .count();
            rows.add((int) before, rest);
        }
        rows.sort(Comparator.comparing(row -> row.findings.stream().noneMatch(StepFinding::fails)));
        return rows;
    }

    private static SummaryRow ofOthers(List<Item> items, PlanRows plan) {
        List<String> names = items.stream()
                .map(item ->
                        item.object() == null ? "your own SQL" : item.object().name())
                .distinct()
                .toList();
        return new SummaryRow(
                Filter.Subject.OTHERS,
                null,
                Words.count(names.size(), "object") + ": " + Words.list(names, MOST_NAMES),
                Risk.highest(items.stream().map(Item::risk)),
                items,
                items.stream()
                        .flatMap(item -> plan.findings().on(item.steps()).stream())
                        .toList());
    }

    List<String> losses() {
        return items.stream().flatMap(item -> item.losses().stream()).toList();
    }

    List<Change> allChanges() {
        return items.stream()
                .flatMap(item -> item.changes().stream())
                .distinct()
                .toList();
    }

    // Tables compare their rows often, and a row is large.
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return subject.hashCode();
    }
}

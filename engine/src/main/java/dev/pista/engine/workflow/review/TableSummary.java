package dev.pista.engine.workflow.review;

import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Work;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.TableSize;
import dev.pista.engine.workflow.sync.Status;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a plan does to one table or view.
 *
 * @param id as it is called after the plan's renames
 * @param status {@code IDENTICAL} if it is only locked or read for the sake of another object
 * @param changes in a few words, such as {@code adds 2 columns, 1 index; changes 1 column}
 * @param items those that change it, in the plan's order
 * @param steps the indexes of their steps, and of the others that lock it
 * @param risk of the locks on it, each for as long as its transaction holds it
 * @param waits whether that risk comes from the work on another table
 * @param lock the strongest on it; null if there is none
 * @param work the heaviest on its own rows
 * @param size null if it is new, has no rows of its own, or was never analyzed
 * @param stored whether it is there before the plan and can hold rows, so that its size matters
 * @param losses what its items discard or cannot bring back, in sentences
 */
public record TableSummary(
        ObjectId id,
        Status status,
        String changes,
        List<Item> items,
        List<Integer> steps,
        Risk risk,
        boolean waits,
        @Nullable LockMode lock,
        Work work,
        @Nullable TableSize size,
        boolean stored,
        List<String> losses) {
    /** Riskiest first. Data that is lost comes after only the long locks, unless the table is known to be empty. */
    static final Comparator<TableSummary> BY_RISK = Comparator.comparing(
                    (TableSummary table) -> table.risk.level() == Risk.Level.HIGH)
            .thenComparing(table -> !table.losses.isEmpty() && Risk.Extent.of(table.size) != Risk.Extent.EMPTY)
            .thenComparing(table -> table.risk.level() == Risk.Level.UNKNOWN)
            .thenComparing(table -> table.risk.level() != Risk.Level.HIGH && !table.losses.isEmpty())
            .thenComparing(TableSummary::risk)
            .thenComparing(table -> !table.waits())
            .thenComparing(table -> table.status != Status.IDENTICAL)
            .thenComparing(table -> table.size == null ? 0 : table.size.bytes())
            .reversed()
            .thenComparing(TableSummary::id);

    public TableSummary {
        items = List.copyOf(items);
        steps = List.copyOf(steps);
        losses = List.copyOf(losses);
    }

    public Name name() {
        return id.qualifiedName();
    }

    /** The risk's label, or such as {@code waits for a rewrite} if that is about another table. */
    public String riskLabel() {
        return waits() ? "waits for a " + (risk.work() == Work.SCAN ? "scan" : "rewrite") : risk.label();
    }

    /** Such as {@code ~300,000 rows, 35 MB}, {@code empty} or {@code size unknown}; nothing where size does not matter. */
    public String sizeLabel() {
        return stored ? Risk.describe(size) : "";
    }
}

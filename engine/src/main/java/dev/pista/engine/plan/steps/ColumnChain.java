package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.plan.action.Action;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps on one column, each after the one before. They reach the same column in partitions and children. */
final class ColumnChain {
    private final PlanDraft draft;
    private final Column column;
    private final List<Column> reached;
    private @Nullable PendingStep last;
    private @Nullable ObjectId unit;

    ColumnChain(PlanDraft draft, Column column, @Nullable PendingStep after) {
        this.draft = draft;
        this.column = column;
        last = after;
        reached = new ArrayList<>(List.of(column));
        for (int i = 0; i < reached.size(); i++) {
            for (Table child : stayingChildren(draft, reached.get(i).table())) {
                reached.add(column.placed(child.name(), false));
            }
        }
    }

    /** The tables that are children of this one both before the plan and after it, or until they are dropped. */
    static List<Table> stayingChildren(PlanDraft draft, Name parent) {
        return draft.current.children(parent).stream()
                .filter(child -> {
                    Table wanted = draft.future.table(child.name());
                    return (wanted == null || wanted.parents().contains(parent))
                            && !draft.repartitions.covers(child.name());
                })
                .toList();
    }

    /** The ids of the column here and below. */
    List<ObjectId> reached() {
        return reached.stream().map(Column::id).toList();
    }

    @Nullable
    PendingStep last() {
        return last;
    }

    /** Puts the steps from here on into the column's transaction, or ends that. */
    void together(boolean together) {
        unit = together ? column.id() : null;
    }

    PendingStep add(Action action, Phase phase, String reason) {
        PendingStep step =
                draft.add(action, phase, reason).after(last).needs(Fact.about(Fact.Type.DETACHED, column.table()));
        draft.current
                .descendants(column.table())
                .forEach(child -> step.follows(Fact.about(Fact.Type.DETACHED, child.name())));
        reached.forEach(each -> step.provides(Fact.about(Fact.Type.SETTLED, each.table())));
        step.sortName = column.table();
        if (unit != null) {
            step.inUnit(unit);
        }
        last = step;
        return step;
    }

    /** The last step builds each index on the column again, which fails if a key that only includes it has dependents. */
    void disturbKeysThatInclude() {
        for (Column each : reached) {
            for (TableMember member : draft.current.members(each.table())) {
                Index index = Indexes.of(member);
                if (index != null
                        && index.unique()
                        && index.shape().include().contains(column.name())
                        && draft.future.has(member.id())) {
                    requireNonNull(last).disturbs(member.id(), PendingStep.Disturbance.Type.RETYPE);
                }
            }
        }
    }

    /** Adds a step that changes what {@code SELECT *} gives. */
    PendingStep reshape(Action action, Phase phase, String reason) {
        PendingStep step = add(action, phase, reason);
        reached.forEach(each -> step.provides(Fact.about(Fact.Type.SHAPED, each.table())));
        return step;
    }
}

package dev.pista.engine.planner;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.action.Action;
import dev.pista.engine.model.Column;
import dev.pista.engine.model.Index;
import dev.pista.engine.model.Indexes;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Table;
import dev.pista.engine.model.TableMember;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The moves on one column, each after the one before. They reach the same column in partitions and children. */
final class ColumnSteps {
    private final Draft draft;
    private final Column column;
    private final List<Column> reached;
    private @Nullable Move last;
    private @Nullable ObjectId unit;

    ColumnSteps(Draft draft, Column column, @Nullable Move after) {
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
    static List<Table> stayingChildren(Draft draft, Name parent) {
        return draft.current.children(parent).stream()
                .filter(child -> {
                    Table wanted = draft.future.table(child.name());
                    return wanted == null || wanted.parents().contains(parent);
                })
                .toList();
    }

    /** The ids of the column here and below. */
    List<ObjectId> reached() {
        return reached.stream().map(Column::id).toList();
    }

    @Nullable
    Move last() {
        return last;
    }

    /** Puts the moves from here on into the column's transaction, or ends that. */
    void together(boolean together) {
        unit = together ? column.id() : null;
    }

    Move add(Action action, Phase phase, String reason) {
        Move move = draft.add(action, phase, reason).after(last).needs(Fact.about(Fact.Type.DETACHED, column.table()));
        draft.current
                .descendants(column.table())
                .forEach(child -> move.follows(Fact.about(Fact.Type.DETACHED, child.name())));
        reached.forEach(each -> move.provides(Fact.about(Fact.Type.SETTLED, each.table())));
        move.sortName = column.table();
        if (unit != null) {
            move.inUnit(unit);
        }
        last = move;
        return move;
    }

    /** The last move builds each index on the column again, which fails if a key that only includes it has dependents. */
    void disturbKeysThatInclude() {
        for (Column each : reached) {
            for (TableMember member : draft.current.members(each.table())) {
                Index index = Indexes.of(member);
                if (index != null
                        && index.unique()
                        && index.shape().include().contains(column.name())
                        && draft.future.has(member.id())) {
                    requireNonNull(last).disturbs(member.id(), Move.Disturbance.Type.RETYPE);
                }
            }
        }
    }

    /** Adds a move that changes what {@code SELECT *} gives. */
    Move reshape(Action action, Phase phase, String reason) {
        Move move = add(action, phase, reason);
        reached.forEach(each -> move.provides(Fact.about(Fact.Type.SHAPED, each.table())));
        return move;
    }
}

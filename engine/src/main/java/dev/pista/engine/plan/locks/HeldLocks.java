package dev.pista.engine.plan.locks;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.RelationLock;
import dev.pista.engine.schema.Name;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** The locks that one transaction gathers. Its steps share one history, so a long transaction takes linear space. */
final class HeldLocks {
    /** For each relation, the step from which each ever stronger lock is held. */
    private final Map<Name, NavigableMap<Integer, LockMode>> history = new HashMap<>();

    private final List<Name> relations = new ArrayList<>();
    private int steps;

    /** The next step of the transaction, with what the steps before it hold. */
    Impact after(Impact step) {
        List<RelationLock> held = heldAt(steps, relations.size());
        steps++;
        step.effects().forEach(effect -> take(effect.table(), effect.lock()));
        step.otherLocks().forEach(other -> take(other.relation(), other.lock()));
        return new Impact(step.effects(), step.otherLocks(), held);
    }

    private void take(Name relation, LockMode lock) {
        NavigableMap<Integer, LockMode> locks = history.computeIfAbsent(relation, name -> new TreeMap<>());
        if (locks.isEmpty()) {
            relations.add(relation);
        }
        if (locks.isEmpty() || locks.lastEntry().getValue().compareTo(lock) < 0) {
            locks.put(steps, lock);
        }
    }

    private List<RelationLock> heldAt(int step, int count) {
        return new AbstractList<>() {
            @Override
            public RelationLock get(int index) {
                Name relation = relations.get(Objects.checkIndex(index, count));
                NavigableMap<Integer, LockMode> locks = requireNonNull(history.get(relation));
                return new RelationLock(
                        relation, requireNonNull(locks.floorEntry(step)).getValue());
            }

            @Override
            public int size() {
                return count;
            }
        };
    }
}

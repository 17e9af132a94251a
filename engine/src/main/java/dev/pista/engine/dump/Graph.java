package dev.pista.engine.dump;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;

/** Nodes, and which of them must come before which. */
final class Graph<T> {
    private final Map<T, Set<T>> needs = new HashMap<>();
    private final Map<T, Set<T>> dependents = new HashMap<>();

    /** Adds both nodes. A node that needs itself needs nothing. */
    void add(T node, T needed) {
        for (T end : List.of(node, needed)) {
            needs.computeIfAbsent(end, key -> new HashSet<>());
            dependents.computeIfAbsent(end, key -> new HashSet<>());
        }
        if (!node.equals(needed)) {
            requireNonNull(needs.get(node)).add(needed);
            requireNonNull(dependents.get(needed)).add(node);
        }
    }

    /** The nodes on rings, and those that lead from one ring to another. */
    Set<T> tangled() {
        Set<T> tangled = new HashSet<>(needs.keySet());
        peel(needs, dependents, new ArrayDeque<>()).forEach(tangled::remove);
        peel(dependents, needs, new ArrayDeque<>()).forEach(tangled::remove);
        return tangled;
    }

    /** Always takes the first of the nodes that are ready. Those that never are come last. */
    List<T> sorted(Comparator<T> order) {
        Set<T> sorted = new LinkedHashSet<>(peel(needs, dependents, new PriorityQueue<>(order)));
        needs.keySet().stream()
                .filter(node -> !sorted.contains(node))
                .sorted(order)
                .toList()
                .forEach(sorted::add);
        return List.copyOf(sorted);
    }

    private List<T> peel(Map<T, Set<T>> before, Map<T, Set<T>> after, Queue<T> ready) {
        Map<T, Integer> waiting = new HashMap<>();
        before.forEach((node, others) -> {
            waiting.put(node, others.size());
            if (others.isEmpty()) {
                ready.add(node);
            }
        });
        List<T> peeled = new ArrayList<>();
        while (!ready.isEmpty()) {
            T node = ready.remove();
            peeled.add(node);
            for (T next : requireNonNull(after.get(node))) {
                if (waiting.merge(next, -1, Integer::sum) == 0) {
                    ready.add(next);
                }
            }
        }
        return peeled;
    }
}

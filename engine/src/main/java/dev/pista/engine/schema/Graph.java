package dev.pista.engine.schema;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Nodes, and which of them must come before which. Nothing here recurses, so a chain may be of any length. */
public final class Graph<T> {
    private final Map<T, Integer> numbers = new HashMap<>();
    private final List<T> nodes = new ArrayList<>();
    private final List<List<Integer>> successors = new ArrayList<>();
    private final List<List<Integer>> predecessors = new ArrayList<>();

    /** Adds both nodes. An edge from a node to itself adds only the node. */
    public void add(T before, T after) {
        int from = number(before);
        int to = number(after);
        if (from != to) {
            successors.get(from).add(to);
            predecessors.get(to).add(from);
        }
    }

    /** Always takes the first of the nodes that are ready. Those on or behind a cycle never are, and are left out. */
    public List<T> sorted(Comparator<? super T> preference) {
        return peel(predecessors, successors, new PriorityQueue<>(Comparator.comparing(nodes::get, preference)));
    }

    /** All nodes, in the order in which they were added. */
    public List<T> nodes() {
        return Collections.unmodifiableList(nodes);
    }

    /** The nodes on cycles, and those that lead from one cycle to another. */
    public Set<T> tangled() {
        Set<T> tangled = new HashSet<>(nodes);
        peel(predecessors, successors, new ArrayDeque<>()).forEach(tangled::remove);
        peel(successors, predecessors, new ArrayDeque<>()).forEach(tangled::remove);
        return tangled;
    }

    /**
     * Gives each node the one that stands for its strongly connected component, so that two nodes have the same one
     * exactly if they are on a cycle together. This is Tarjan's method.
     */
    public UnaryOperator<T> components() {
        int size = nodes.size();
        int[] component = new int[size];
        int[] visit = new int[size];
        int[] lowest = new int[size];
        int[] nextEdge = new int[size];
        Arrays.fill(component, -1);
        Deque<Integer> open = new ArrayDeque<>();
        Deque<Integer> path = new ArrayDeque<>();
        int visits = 0;
        for (int root = 0; root < size; root++) {
            if (visit[root] == 0) {
                path.push(root);
            }
            while (!path.isEmpty()) {
                int node = path.element();
                if (visit[node] == 0) {
                    visits++;
                    visit[node] = visits;
                    lowest[node] = visits;
                    open.push(node);
                }
                if (nextEdge[node] < successors.get(node).size()) {
                    int next = successors.get(node).get(nextEdge[node]++);
                    if (visit[next] == 0) {
                        path.push(next);
                    } else if (component[next] < 0) {
                        lowest[node] = Math.min(lowest[node], visit[next]);
                    }
                    continue;
                }
                path.pop();
                if (!path.isEmpty()) {
                    lowest[path.element()] = Math.min(lowest[path.element()], lowest[node]);
                }
                while (lowest[node] == visit[node] && component[node] < 0) {
                    component[open.pop()] = node;
                }
            }
        }
        return node -> nodes.get(component[requireNonNull(numbers.get(node))]);
    }

    private int number(T node) {
        return numbers.computeIfAbsent(node, added -> {
            nodes.add(added);
            successors.add(new ArrayList<>());
            predecessors.add(new ArrayList<>());
            return nodes.size() - 1;
        });
    }

    private List<T> peel(List<List<Integer>> before, List<List<Integer>> after, Queue<Integer> ready) {
        int[] waiting = before.stream().mapToInt(List::size).toArray();
        IntStream.range(0, waiting.length).filter(node -> waiting[node] == 0).forEach(ready::add);
        List<T> peeled = new ArrayList<>();
        while (!ready.isEmpty()) {
            int node = ready.remove();
            peeled.add(nodes.get(node));
            for (int next : after.get(node)) {
                if (--waiting[next] == 0) {
                    ready.add(next);
                }
            }
        }
        return peeled;
    }
}

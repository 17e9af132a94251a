package dev.pista.engine.planner;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** Finds the strongly connected components of a graph, by Tarjan's method and without recursion. */
final class Components {
    private Components() {}

    /** For each node, a number that it shares with exactly the nodes that are on a cycle with it. */
    static int[] of(List<List<Integer>> successors) {
        int size = successors.size();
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
        return component;
    }
}

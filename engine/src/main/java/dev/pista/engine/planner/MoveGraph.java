package dev.pista.engine.planner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.model.ObjectId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The moves of a plan, with an edge from each provider of a fact to each move that needs it. */
final class MoveGraph {
    /** The need is null where one move simply follows another. */
    record Edge(Move from, Move to, @Nullable Need need, Need.Strength strength) {}

    private final List<Move> moves;
    private final List<Edge> edges = new ArrayList<>();
    /** Edges in both directions between moves that share a transaction. They count for blocks, not for order. */
    private final List<Edge> ties = new ArrayList<>();

    MoveGraph(List<Move> moves) {
        this.moves = moves;
        Map<Fact, List<Move>> providers = new HashMap<>();
        moves.forEach(move -> move.provides.forEach(fact ->
                providers.computeIfAbsent(fact, key -> new ArrayList<>()).add(move)));
        for (Move move : moves) {
            move.predecessors.forEach(earlier -> edges.add(new Edge(earlier, move, null, Need.Strength.FIRM)));
            move.replacements.forEach(next -> edges.add(new Edge(next, move, null, Need.Strength.REPLACEMENT)));
            move.companions.forEach(other -> tie(move, other));
            for (Need need : move.needs) {
                providers.getOrDefault(need.fact(), List.of()).stream()
                        .filter(provider -> provider.number != move.number)
                        .forEach(provider -> edges.add(new Edge(provider, move, need, need.strength())));
            }
        }
        if (edges.stream().anyMatch(edge -> edge.strength() == Need.Strength.REPLACEMENT)) {
            cyclic().stream()
                    .filter(edge -> edge.strength() == Need.Strength.REPLACEMENT)
                    .forEach(edge -> tie(edge.from(), edge.to()));
            loosen(Need.Strength.REPLACEMENT);
        }
    }

    private void tie(Move one, Move other) {
        ties.add(new Edge(one, other, null, Need.Strength.FIRM));
        ties.add(new Edge(other, one, null, Need.Strength.FIRM));
    }

    List<Edge> edges() {
        return edges;
    }

    /** The edges that lie on a cycle. */
    List<Edge> cyclic() {
        int[] component = components(edges, move -> move.number);
        return edges.stream()
                .filter(edge -> component[edge.from().number] == component[edge.to().number])
                .toList();
    }

    /** Gives up the edges of one strength that lie on a cycle, and returns the edges that still do. */
    List<Edge> loosen(Need.Strength strength) {
        List<Edge> cyclic = cyclic();
        Set<Edge> loose =
                cyclic.stream().filter(edge -> edge.strength() == strength).collect(toSet());
        return edges.removeIf(loose::contains) ? cyclic() : cyclic;
    }

    /** The moves in order, in blocks. A block is a unit together with all that must run between its first move and its last. */
    List<List<Move>> blocks() {
        Map<ObjectId, Integer> firstOfUnit = new HashMap<>();
        ToIntFunction<Move> unit =
                move -> move.unit == null ? move.number : firstOfUnit.computeIfAbsent(move.unit, id -> move.number);
        int[] merged = components(
                Stream.concat(edges.stream(), ties.stream())
                        .filter(edge -> edge.strength() != Need.Strength.GUESS)
                        .toList(),
                unit);
        ToIntFunction<Move> block = move -> merged[unit.applyAsInt(move)];
        // A guess must not pull more into a transaction.
        int[] guessed = components(edges, block);
        edges.removeIf(edge -> edge.strength() == Need.Strength.GUESS
                && block.applyAsInt(edge.from()) != block.applyAsInt(edge.to())
                && guessed[block.applyAsInt(edge.from())] == guessed[block.applyAsInt(edge.to())]);

        Map<Integer, List<Move>> members = new HashMap<>();
        for (Move move : sorted(move -> move.number, moves, Move.ORDER_IN_BLOCK)) {
            members.computeIfAbsent(block.applyAsInt(move), key -> new ArrayList<>())
                    .add(move);
        }
        List<Move> latest = members.values().stream()
                .map(list -> Collections.max(list, Move.PREFERRED_ORDER))
                .toList();
        return sorted(block, latest, Move.PREFERRED_ORDER).stream()
                .map(move -> requireNonNull(members.get(block.applyAsInt(move))))
                .toList();
    }

    /** Sorts nodes, each given by one move, so that edges point forward and the preferred one goes first. */
    private List<Move> sorted(ToIntFunction<Move> node, List<Move> representatives, Comparator<Move> preference) {
        List<List<Integer>> successors = successors(edges, node);
        int[] waiting = new int[moves.size()];
        successors.forEach(targets -> targets.forEach(target -> waiting[target]++));
        Move[] representative = new Move[moves.size()];
        Queue<Move> ready = new PriorityQueue<>(preference);
        for (Move move : representatives) {
            representative[node.applyAsInt(move)] = move;
            if (waiting[node.applyAsInt(move)] == 0) {
                ready.add(move);
            }
        }
        List<Move> order = new ArrayList<>();
        while (!ready.isEmpty()) {
            Move move = ready.remove();
            order.add(move);
            for (int next : successors.get(node.applyAsInt(move))) {
                if (--waiting[next] == 0) {
                    ready.add(representative[next]);
                }
            }
        }
        if (order.size() != representatives.size()) {
            throw new IllegalStateException("the steps still form a cycle");
        }
        return order;
    }

    private int[] components(List<Edge> among, ToIntFunction<Move> node) {
        return Components.of(successors(among, node));
    }

    private List<List<Integer>> successors(List<Edge> among, ToIntFunction<Move> node) {
        List<List<Integer>> successors = new ArrayList<>();
        moves.forEach(move -> successors.add(new ArrayList<>()));
        for (Edge edge : among) {
            int from = node.applyAsInt(edge.from());
            int to = node.applyAsInt(edge.to());
            if (from != to) {
                successors.get(from).add(to);
            }
        }
        return successors;
    }
}

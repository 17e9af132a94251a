package dev.pista.engine.planner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.model.Graph;
import dev.pista.engine.model.ObjectId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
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
        UnaryOperator<Move> component = graph(edges, move -> move).components();
        return edges.stream().filter(edge -> isWithin(edge, component)).toList();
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
        Map<ObjectId, Move> firstOfUnit = new HashMap<>();
        UnaryOperator<Move> unit =
                move -> move.unit == null ? move : firstOfUnit.computeIfAbsent(move.unit, id -> move);
        List<Edge> binding = Stream.concat(edges.stream(), ties.stream())
                .filter(edge -> edge.strength() != Need.Strength.GUESS)
                .toList();
        Function<Move, Move> block = unit.andThen(graph(binding, unit).components());
        // A guess must not pull more into a transaction.
        Function<Move, Move> guessed = block.andThen(graph(edges, block).components());
        edges.removeIf(
                edge -> edge.strength() == Need.Strength.GUESS && !isWithin(edge, block) && isWithin(edge, guessed));

        Map<Move, List<Move>> members =
                sorted(move -> move, Move.ORDER_IN_BLOCK).stream().collect(groupingBy(block));
        Map<Move, Move> latest = new HashMap<>();
        members.forEach((key, list) -> latest.put(key, Collections.max(list, Move.PREFERRED_ORDER)));
        return sorted(block, Comparator.comparing(key -> requireNonNull(latest.get(key)), Move.PREFERRED_ORDER))
                .stream()
                .map(key -> requireNonNull(members.get(key)))
                .toList();
    }

    private List<Move> sorted(Function<Move, Move> group, Comparator<Move> preference) {
        Graph<Move> graph = graph(edges, group);
        List<Move> order = graph.sorted(preference);
        if (order.size() != graph.nodes().size()) {
            throw new IllegalStateException("the steps still form a cycle");
        }
        return order;
    }

    /** A graph with one node for each group of moves, for which one of them stands. */
    private Graph<Move> graph(List<Edge> among, Function<Move, Move> group) {
        Graph<Move> graph = new Graph<>();
        moves.stream().map(group).forEach(node -> graph.add(node, node));
        among.forEach(edge -> graph.add(group.apply(edge.from()), group.apply(edge.to())));
        return graph;
    }

    private static boolean isWithin(Edge edge, Function<Move, Move> group) {
        return group.apply(edge.from()).number == group.apply(edge.to()).number;
    }
}

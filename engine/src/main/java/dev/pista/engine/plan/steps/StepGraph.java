package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.schema.Graph;
import dev.pista.engine.schema.ObjectId;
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

/** The steps of a plan, with an edge from each provider of a fact to each step that needs it. */
final class StepGraph {
    /** The need is null where one step simply follows another. */
    record Edge(PendingStep from, PendingStep to, @Nullable Need need, Need.Strength strength) {}

    private final List<PendingStep> steps;
    private final List<Edge> edges = new ArrayList<>();
    /** Edges in both directions between steps that share a transaction. They count for blocks, not for order. */
    private final List<Edge> ties = new ArrayList<>();

    StepGraph(List<PendingStep> steps) {
        this.steps = steps;
        Map<Fact, List<PendingStep>> providers = new HashMap<>();
        steps.forEach(step -> step.provides.forEach(fact ->
                providers.computeIfAbsent(fact, key -> new ArrayList<>()).add(step)));
        for (PendingStep step : steps) {
            step.predecessors.forEach(earlier -> edges.add(new Edge(earlier, step, null, Need.Strength.FIRM)));
            step.replacements.forEach(next -> edges.add(new Edge(next, step, null, Need.Strength.REPLACEMENT)));
            step.companions.forEach(other -> tie(step, other));
            for (Need need : step.needs) {
                providers.getOrDefault(need.fact(), List.of()).stream()
                        .filter(provider -> provider.number != step.number)
                        .forEach(provider -> edges.add(new Edge(provider, step, need, need.strength())));
            }
        }
        if (edges.stream().anyMatch(edge -> edge.strength() == Need.Strength.REPLACEMENT)) {
            cyclic().stream()
                    .filter(edge -> edge.strength() == Need.Strength.REPLACEMENT)
                    .forEach(edge -> tie(edge.from(), edge.to()));
            loosen(Need.Strength.REPLACEMENT);
        }
    }

    private void tie(PendingStep one, PendingStep other) {
        ties.add(new Edge(one, other, null, Need.Strength.FIRM));
        ties.add(new Edge(other, one, null, Need.Strength.FIRM));
    }

    List<Edge> edges() {
        return edges;
    }

    /** The edges that lie on a cycle. */
    List<Edge> cyclic() {
        UnaryOperator<PendingStep> component = graph(edges, step -> step).components();
        return edges.stream().filter(edge -> isWithin(edge, component)).toList();
    }

    /** Gives up the edges of one strength that lie on a cycle, and returns the edges that still do. */
    List<Edge> loosen(Need.Strength strength) {
        List<Edge> cyclic = cyclic();
        Set<Edge> loose =
                cyclic.stream().filter(edge -> edge.strength() == strength).collect(toSet());
        return edges.removeIf(loose::contains) ? cyclic() : cyclic;
    }

    /** The steps in order, in blocks. A block is a unit together with all that must run between its first step and its last. */
    List<List<PendingStep>> blocks() {
        Map<ObjectId, PendingStep> firstOfUnit = new HashMap<>();
        UnaryOperator<PendingStep> unit =
                step -> step.unit == null ? step : firstOfUnit.computeIfAbsent(step.unit, id -> step);
        List<Edge> binding = Stream.concat(edges.stream(), ties.stream())
                .filter(edge -> edge.strength() != Need.Strength.GUESS)
                .toList();
        Function<PendingStep, PendingStep> block =
                unit.andThen(graph(binding, unit).components());
        // A guess must not pull more into a transaction.
        Function<PendingStep, PendingStep> guessed =
                block.andThen(graph(edges, block).components());
        edges.removeIf(
                edge -> edge.strength() == Need.Strength.GUESS && !isWithin(edge, block) && isWithin(edge, guessed));

        Map<PendingStep, List<PendingStep>> members =
                sorted(step -> step, PendingStep.ORDER_IN_BLOCK).stream().collect(groupingBy(block));
        Map<PendingStep, PendingStep> latest = new HashMap<>();
        members.forEach((key, list) -> latest.put(key, Collections.max(list, PendingStep.PREFERRED_ORDER)));
        return sorted(block, Comparator.comparing(key -> requireNonNull(latest.get(key)), PendingStep.PREFERRED_ORDER))
                .stream()
                .map(key -> requireNonNull(members.get(key)))
                .toList();
    }

    private List<PendingStep> sorted(Function<PendingStep, PendingStep> group, Comparator<PendingStep> preference) {
        Graph<PendingStep> graph = graph(edges, group);
        List<PendingStep> order = graph.sorted(preference);
        if (order.size() != graph.nodes().size()) {
            throw new IllegalStateException("the steps still form a cycle");
        }
        return order;
    }

    /** A graph with one node for each group of steps, for which one of them stands. */
    private Graph<PendingStep> graph(List<Edge> among, Function<PendingStep, PendingStep> group) {
        Graph<PendingStep> graph = new Graph<>();
        steps.stream().map(group).forEach(node -> graph.add(node, node));
        among.forEach(edge -> graph.add(group.apply(edge.from()), group.apply(edge.to())));
        return graph;
    }

    private static boolean isWithin(Edge edge, Function<PendingStep, PendingStep> group) {
        return group.apply(edge.from()).number == group.apply(edge.to()).number;
    }
}

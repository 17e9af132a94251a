package dev.pista.engine.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class GraphTest {
    private static Graph<Character> graph(String edges) {
        Graph<Character> graph = new Graph<>();
        for (String edge : edges.split(" ", -1)) {
            graph.add(edge.charAt(0), edge.charAt(1));
        }
        return graph;
    }

    @Test
    void thePreferredOfTheReadyNodesGoesFirst() {
        assertThat(graph("ca ca dd cb bb").sorted(Comparator.naturalOrder())).containsExactly('c', 'a', 'b', 'd');
    }

    @Test
    void whatLeadsFromOneCycleToAnotherIsTangledButOnNeither() {
        Graph<Character> graph = graph("sa ab ba bm mx xy yx yz");
        UnaryOperator<Character> component = graph.components();

        assertThat(graph.sorted(Comparator.naturalOrder())).containsExactly('s');
        assertThat(graph.tangled()).containsExactlyInAnyOrder('a', 'b', 'm', 'x', 'y');
        assertThat(component.apply('a')).isEqualTo(component.apply('b'));
        assertThat(component.apply('x')).isEqualTo(component.apply('y'));
        assertThat(graph.nodes().stream().map(component).distinct()).hasSize(5);
    }

    @Test
    void aLongCycleNeedsNoStack() {
        Graph<Integer> graph = new Graph<>();
        for (int i = 0; i < 50_000; i++) {
            graph.add(i, (i + 1) % 50_000);
        }

        assertThat(graph.nodes().stream().map(graph.components()).distinct()).hasSize(1);
    }
}

package dev.pista.engine.workflow.fleet;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.print.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The state of every target, environment by environment.
 *
 * @param errors a sentence for each pattern that matches nothing
 * @param notes sentences on what the search could not see, such as commits beyond its depth
 */
public record FleetStatus(List<TargetStatus> targets, List<String> errors, List<String> notes) {
    public FleetStatus {
        targets = List.copyOf(targets);
        errors = List.copyOf(errors);
        notes = List.copyOf(notes);
    }

    /** Blocks until every target has answered or failed. The progress is told on this thread whenever more is known. */
    public static FleetStatus check(
            List<Fleet> fleets, TargetFilter filter, Cancellation cancellation, Consumer<FleetStatus> progress) {
        return new StatusCheck(true).run(fleets, filter, cancellation, progress);
    }

    public List<TargetStatus> of(String environment) {
        return targets.stream()
                .filter(each -> each.target().environment().equals(environment))
                .toList();
    }

    /** With the earlier findings in place of each database, or server, that has not answered yet. */
    public FleetStatus filledFrom(FleetStatus earlier) {
        Function<TargetStatus, List<String>> server =
                each -> List.of(each.target().environment(), each.target().server());
        Map<List<String>, List<TargetStatus>> known = earlier.targets.stream().collect(groupingBy(server));
        Map<List<String>, Long> entries = targets.stream().collect(groupingBy(server, counting()));
        List<TargetStatus> filled = new ArrayList<>();
        for (TargetStatus each : targets) {
            boolean wholeServer = entries.getOrDefault(server.apply(each), 0L) == 1;
            List<TargetStatus> old = each.state() != TargetStatus.State.CHECKING
                    ? List.of()
                    : known.getOrDefault(server.apply(each), List.of()).stream()
                            .filter(other -> wholeServer
                                    || other.target()
                                            .database()
                                            .equals(each.target().database()))
                            .toList();
            filled.addAll(old.isEmpty() ? List.of(each) : old);
        }
        return new FleetStatus(filled, errors, earlier.notes);
    }

    public boolean has(TargetStatus.State state) {
        return targets.stream().anyMatch(each -> each.state() == state);
    }

    /** The targets of which the same is to be said, in the order of their first. */
    public static List<List<TargetStatus>> groups(List<TargetStatus> targets) {
        Map<List<?>, List<TargetStatus>> groups = new LinkedHashMap<>();
        for (TargetStatus each : targets) {
            List<?> key = Arrays.asList(each.state(), each.commit(), each.nearest(), each.differences(), each.reason());
            groups.computeIfAbsent(key, first -> new ArrayList<>()).add(each);
        }
        return List.copyOf(groups.values());
    }

    /** {@code 298 current, 2 drifted} */
    public static String tally(List<TargetStatus> targets) {
        return targets.stream().collect(groupingBy(TargetStatus::state, TreeMap::new, counting())).entrySet().stream()
                .map(each -> Words.number(each.getValue()) + " " + each.getKey().label())
                .collect(joining(", "));
    }
}

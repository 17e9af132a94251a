package dev.pista.engine.workflow.fleet;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.plan.print.Words;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How a rollout ended.
 *
 * @param ended the targets that were started, in the environment's order
 * @param notStarted those that have steps, and that a failure or a cancel kept from their turn
 * @param warnings sentences about the rollout's own record
 */
public record RolloutOutcome(
        List<RolloutEvent.Ended> ended,
        List<FleetTarget> notStarted,
        int needingNothing,
        boolean cancelled,
        Duration took,
        List<String> warnings) {
    public RolloutOutcome {
        ended = List.copyOf(ended);
        notStarted = List.copyOf(notStarted);
        warnings = List.copyOf(warnings);
    }

    public boolean succeeded() {
        return notStarted.isEmpty() && unfinished().isEmpty();
    }

    /** The targets that failed or were cancelled. */
    public List<RolloutEvent.Ended> unfinished() {
        return ended.stream().filter(each -> !each.outcome().succeeded()).toList();
    }

    /** Such as {@code 3 applied, 1 failed, 2 not started, 4 needed nothing}. */
    public String summary() {
        long stopped = unfinished().stream()
                .filter(each -> each.outcome().status() == ApplyOutcome.Status.CANCELLED)
                .count();
        Map<String, Long> counts = new LinkedHashMap<>();
        counts.put("applied", (long) ended.size() - unfinished().size());
        counts.put("failed", unfinished().size() - stopped);
        counts.put("cancelled", stopped);
        counts.put("not started", (long) notStarted.size());
        counts.put("needed nothing", (long) needingNothing);
        return counts.entrySet().stream()
                .filter(count -> count.getValue() > 0)
                .map(count -> Words.number(count.getValue()) + " " + count.getKey())
                .collect(joining(", "));
    }
}

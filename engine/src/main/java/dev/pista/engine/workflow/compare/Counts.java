package dev.pista.engine.workflow.compare;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.sync.Delta;
import dev.pista.engine.workflow.sync.Status;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** How many differences there are of each status. */
public record Counts(int added, int removed, int changed) {
    public static Counts of(Collection<Delta> deltas) {
        int added = (int)
                deltas.stream().filter(delta -> delta.status() == Status.ADDED).count();
        int removed = (int) deltas.stream()
                .filter(delta -> delta.status() == Status.REMOVED)
                .count();
        return new Counts(added, removed, deltas.size() - added - removed);
    }

    public int of(Status status) {
        return switch (status) {
            case ADDED -> added;
            case REMOVED -> removed;
            case CHANGED -> changed;
            case IDENTICAL -> 0;
        };
    }

    public int total() {
        return added + removed + changed;
    }

    /** Those that occur. */
    public List<Status> statuses() {
        return Stream.of(Status.values()).filter(status -> of(status) > 0).toList();
    }

    /** Such as {@code 2 added, 1 changed}. */
    public String describe() {
        return statuses().stream()
                .map(status -> Words.number(of(status)) + " " + status.label())
                .collect(joining(", "));
    }
}

package dev.pista.engine.workflow.workload;

import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Secrets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a plan does to the recorded queries.
 *
 * @param checked how many prepared before the plan, and so could be judged
 * @param affected those that fail first, and then the most called
 * @param hidden how many more could not be seen
 * @param obstacle the extension or privilege that is missing, if one is
 */
public record WorkloadReport(
        int checked,
        List<Affected> affected,
        List<Unchecked> unchecked,
        int hidden,
        @Nullable String obstacle) {
    private static final int MOST_CHARS = 2_000;
    private static final int MOST_REASONS = 5;

    public WorkloadReport {
        affected = affected.stream()
                .sorted(Comparator.comparing(query -> !query.fails()))
                .toList();
        unchecked = List.copyOf(unchecked);
    }

    /**
     * A query that no longer prepares, or whose result has other columns.
     *
     * @param message the server's error, or how the result changes
     * @param step the index of the step that does it; null if no single step showed it
     */
    public record Affected(
            Workload.Query query,
            boolean fails,
            String message,
            @Nullable Integer step) {
        /** On one line, and without passwords. */
        public String sql() {
            String line = Secrets.hideInSql(query.text()).strip().replaceAll("[\\s\\p{Cc}]+", " ");
            return line.length() > MOST_CHARS ? line.substring(0, MOST_CHARS) + "..." : line;
        }

        /** {@code A query with 12 calls would fail: ERROR: ...} */
        public String sentence() {
            return "A query with " + Words.count(query.calls(), "call") + (fails ? " would fail: " : " would change: ")
                    + message;
        }
    }

    /** The error is what the server said before the plan; null for a statement that cannot be prepared at all. */
    public record Unchecked(Workload.Query query, @Nullable String error) {}

    /** For a rehearsal that prepared nothing. */
    public static WorkloadReport untried(Workload workload) {
        return new WorkloadReport(0, List.of(), List.of(), workload.hidden(), workload.obstacle());
    }

    public List<Affected> failing() {
        return affected.stream().filter(Affected::fails).toList();
    }

    public List<Affected> on(int step) {
        return affected.stream()
                .filter(query -> Objects.equals(query.step(), step))
                .toList();
    }

    /** {@code Checked 40 recorded queries: 2 would fail, 1 would return other columns; 3 more could not be checked} */
    public String summary() {
        int failing = failing().size();
        int changing = affected.size() - failing;
        int others = unchecked.size() + hidden;
        return "Checked " + queries(checked) + ": " + (failing == 0 ? "none" : Words.number(failing)) + " would fail"
                + (changing == 0 ? "" : ", " + Words.number(changing) + " would return other columns")
                + (others == 0 ? "" : "; " + Words.number(others) + " more could not be checked");
    }

    /** Whether every query that could be prepared was seen, and none is affected. */
    public boolean isClear() {
        return obstacle == null && checked > 0 && affected.isEmpty();
    }

    /** The summary and the obstacle, in full sentences. */
    public String verdict() {
        if (obstacle == null) {
            return summary() + ".";
        }
        return (hidden == 0 ? "The recorded queries were not checked: " : summary() + ", since ") + obstacle + ".";
    }

    /** {@code 1 recorded query}, {@code 2 recorded queries} */
    public static String queries(int count) {
        return Words.number(count) + (count == 1 ? " recorded query" : " recorded queries");
    }

    /** Why queries could not be checked, each reason with its count. */
    public List<String> reasons() {
        Map<String, Integer> errors = new LinkedHashMap<>();
        unchecked.stream()
                .map(Unchecked::error)
                .filter(Objects::nonNull)
                .forEach(error -> errors.merge(error, 1, Integer::sum));
        int refused = errors.values().stream().mapToInt(Integer::intValue).sum();
        List<String> reasons = new ArrayList<>();
        if (unchecked.size() > refused) {
            reasons.add("Utility statements, such as DDL, CALL and BEGIN: " + Words.number(unchecked.size() - refused));
        }
        if (refused > 0) {
            reasons.add("Queries that did not prepare before the plan either: " + Words.number(refused));
            errors.entrySet().stream()
                    .limit(MOST_REASONS)
                    .forEach(error -> reasons.add(
                            "  " + Words.number(error.getValue()) + " with " + Secrets.hideInMessage(error.getKey())));
        }
        if (hidden > 0) {
            reasons.add("Queries of other roles, whose text is hidden: " + Words.number(hidden));
        }
        return reasons;
    }

    /** The report as SQL comments. */
    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        for (Affected query : affected) {
            lines.add((query.step() == null ? "" : "Statement " + (query.step() + 1) + ": ") + query.sentence());
            lines.add("  " + query.sql());
        }
        lines.add(summary());
        reasons().forEach(reason -> lines.add("  " + reason));
        return lines.stream().map(Quoting::comment).toList();
    }
}

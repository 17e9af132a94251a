package dev.pista.engine.workflow.preflight;

import dev.pista.engine.schema.Name;
import dev.pista.engine.text.Secrets;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What stands in a plan's way at one moment. Steps are named by their index in the plan.
 *
 * @param rows empty unless the rows were asked for
 * @param notes about standbys and subscribers, in plain words
 */
public record PreflightReport(
        List<Blocker> blockers, List<NotOwned> notOwned, List<RowCheck> rows, List<String> notes) {
    public PreflightReport {
        blockers = List.copyOf(blockers);
        notOwned = List.copyOf(notOwned);
        rows = List.copyOf(rows);
        notes = List.copyOf(notes);
    }

    /**
     * A session, or a prepared transaction (pid 0), that a step would have to wait for.
     *
     * @param query with its passwords hidden; null when the role may not see it, which takes {@code pg_read_all_stats}
     * @param transactionAge null when the role may not see it
     * @param reason what it holds, such as {@code holds ACCESS SHARE on public.orders}
     */
    public record Blocker(
            int pid,
            String user,
            String application,
            String state,
            @Nullable Duration transactionAge,
            @Nullable String query,
            String reason,
            List<Integer> steps) {
        public Blocker {
            query = query == null ? null : Secrets.hideInQuery(query);
        }
    }

    /** An object, such as {@code table public.orders}, that steps change and the role does not own. */
    public record NotOwned(String object, String owner, List<Integer> steps) {}

    /**
     * The rows that would make one step fail.
     *
     * @param problem what is looked for, such as {@code rows where email is null}
     * @param sample a few of them as text, one per row, with only its key and the offending columns
     * @param unchecked why there is no count, such as a timeout; null if there is one
     */
    public record RowCheck(
            int step,
            Name table,
            String problem,
            long count,
            List<String> sample,
            @Nullable String unchecked) {
        public boolean fails() {
            return count > 0;
        }
    }

    /** Whether nothing was found that would hold up or fail the plan. */
    public boolean isClear() {
        return blockers.isEmpty() && notOwned.isEmpty() && rows.stream().noneMatch(RowCheck::fails);
    }
}

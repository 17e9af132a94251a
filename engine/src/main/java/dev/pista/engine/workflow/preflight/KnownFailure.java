package dev.pista.engine.workflow.preflight;

/**
 * A step that a check has shown to fail.
 *
 * @param step its index in the plan that would run, which may be a later one than was checked
 * @param cause in full sentences
 */
public record KnownFailure(int step, Check check, String cause) {
    /** What found it, and so what can clear it. */
    public enum Check {
        SESSIONS,
        OWNERSHIP,
        ROWS,
        REHEARSAL,
        /** The step runs, but a recorded query then fails. */
        BROKEN_QUERY,
        /** The step runs, but a recorded query then returns other columns. */
        RESHAPED_QUERY;

        public boolean isOfQuery() {
            return this == BROKEN_QUERY || this == RESHAPED_QUERY;
        }
    }

    /** Such as {@code Step 3 would fail. Preflight found 2 rows of ...} */
    public String message() {
        return "Step " + (step + 1) + " would fail. " + cause;
    }
}

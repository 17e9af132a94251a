package dev.pista.engine.workflow.lint;

/** What only a live database shows. {@code workflow.advice} looks for it. */
public enum AdviceRule implements BuiltInRule {
    KEY_RUNNING_OUT("Once the last number is used, every INSERT fails, and a wider type needs a rewrite of the table."),
    INVALID_INDEX("No query uses an invalid index, though writes may still keep it up to date. If it is unique, the"
            + " table may hold duplicates."),
    CONSTRAINT_NOT_VALIDATED("Rows from before the constraint may violate it, and the planner cannot rely on it."),
    UNUSED_INDEX("An index takes space, and slows writes and vacuum, whether or not it is read.");

    private final String reason;

    AdviceRule(String reason) {
        this.reason = reason;
    }

    @Override
    public String reason() {
        return reason;
    }

    @Override
    public boolean isOnByDefault() {
        return true;
    }
}

package dev.pista.engine.workflow.sync;

/** What making the target match the source would do to an object. */
public enum Status {
    /** Only the source has it. */
    ADDED("added", "+"),
    /** Only the target has it. */
    REMOVED("removed", "−"),
    CHANGED("changed", "~"),
    IDENTICAL("identical", "=");

    private final String label;
    private final String sign;

    Status(String label, String sign) {
        this.label = label;
        this.sign = sign;
    }

    public String label() {
        return label;
    }

    public String sign() {
        return sign;
    }
}

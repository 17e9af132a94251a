package dev.pista.engine.plan;

/** A reason why a plan cannot run as one transaction. */
public enum TransactionObstacle {
    ONLINE_REWRITE("an online rewrite of a table", "an online rewrite of a table"),
    CONCURRENT_INDEX("CONCURRENTLY index operations", "CONCURRENTLY index DDL"),
    CONCURRENT_DETACH("a partition that is detached concurrently", "a partition that is detached concurrently"),
    NOT_NULL_VIA_CHECK("NOT NULL added through a CHECK constraint", "NOT NULL added through a CHECK constraint"),
    ONLINE_VALIDATION("a constraint validated online", "a constraint validated online"),
    NEW_ENUM_VALUE("an enum value that is added and then used", "an enum value that is added and then used");

    private final String refused;
    private final String contained;

    TransactionObstacle(String refused, String contained) {
        this.refused = refused;
        this.contained = contained;
    }

    /** The error for {@code --with-tx}. */
    public String refusal() {
        return "--with-tx cannot be used with " + refused;
    }

    /** What {@code --try-tx} says that the plan contains. */
    public String reason() {
        return contained;
    }
}

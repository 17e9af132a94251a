package dev.pista.engine.schema;

/** When a trigger or rule fires, by {@code session_replication_role}. */
public enum Firing {
    ENABLED("ENABLE"),
    DISABLED("DISABLE"),
    REPLICA("ENABLE REPLICA"),
    ALWAYS("ENABLE ALWAYS");

    private final String sql;

    Firing(String sql) {
        this.sql = sql;
    }

    public String sql() {
        return sql;
    }
}

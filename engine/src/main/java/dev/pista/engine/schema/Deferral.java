package dev.pista.engine.schema;

/** When a constraint or constraint trigger is checked. */
public enum Deferral {
    NOT_DEFERRABLE("NOT DEFERRABLE"),
    INITIALLY_IMMEDIATE("DEFERRABLE"),
    INITIALLY_DEFERRED("DEFERRABLE INITIALLY DEFERRED");

    private final String sql;

    Deferral(String sql) {
        this.sql = sql;
    }

    public String sql() {
        return sql;
    }
}

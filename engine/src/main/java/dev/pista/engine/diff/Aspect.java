package dev.pista.engine.diff;

/** A way in which an object can differ. */
public enum Aspect {
    DEFINITION("definition"),
    NAME("name"),
    OWNER("owner"),
    GRANTS("grants"),
    COMMENT("comment"),
    TABLESPACE("tablespace"),
    /** Storage parameters, and the storage mode and compression of a column. */
    STORAGE("storage settings"),
    /** PostgreSQL cannot change it, so no plan does. */
    COLUMN_ORDER("column order");

    private final String label;

    Aspect(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    public boolean canBeHidden() {
        return this != DEFINITION && this != NAME;
    }

    /** Whether it lies in the object's own record, rather than in the annotations beside it. */
    public boolean isStructural() {
        return this == DEFINITION || this == NAME || this == TABLESPACE || this == STORAGE;
    }
}

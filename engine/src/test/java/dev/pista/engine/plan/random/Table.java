package dev.pista.engine.plan.random;

/**
 * A table with rows, and what limits the objects that go with it.
 *
 * @param key how its id is declared unique, or nothing
 */
record Table(Relation relation, boolean partitioned, boolean unlogged, Growth growth, String key) {
    /** What the second schema does to its children. */
    enum Growth {
        NONE,
        NEW_CHILD,
        /** An existing table becomes its child. */
        ADOPTION
    }

    static final String PRIMARY_KEY = "PRIMARY KEY";

    String name() {
        return relation.name();
    }
}

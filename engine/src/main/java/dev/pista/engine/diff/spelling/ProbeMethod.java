package dev.pista.engine.diff.spelling;

/** The ways to have the server read a text, from the best to the last resort. */
enum ProbeMethod {
    STAND_INS(false, true),
    PLAIN_STAND_INS(false, false),
    /** For what a stand-in cannot do, such as grouping by a primary key. It needs the privilege to read the tables. */
    TABLES(true, true),
    PLAIN_TABLES(true, false);

    private final boolean realTables;
    private final boolean disguised;

    ProbeMethod(boolean realTables, boolean disguised) {
        this.realTables = realTables;
        this.disguised = disguised;
    }

    boolean usesRealTables() {
        return realTables;
    }

    /** Whether the schema's own functions have stand-ins too, and tests of subqueries are {@link Exposure exposed}. */
    boolean isDisguised() {
        return disguised;
    }
}

package dev.pista.engine.schema;

/** The objects that {@code ALL ... IN SCHEMA} and {@code ALTER DEFAULT PRIVILEGES} speak of. */
public enum ObjectClass {
    TABLES(Kind.TABLE),
    SEQUENCES(Kind.SEQUENCE),
    ROUTINES(Kind.ROUTINE),
    /** Aggregates too, but no procedures. */
    FUNCTIONS(Kind.ROUTINE),
    PROCEDURES(Kind.ROUTINE),
    TYPES(Kind.TYPE),
    SCHEMAS(Kind.SCHEMA);

    private final Kind kind;

    ObjectClass(Kind kind) {
        this.kind = kind;
    }

    /** The class of all objects of a kind. */
    public static ObjectClass of(Kind kind) {
        return valueOf(kind.name() + "S");
    }

    public Kind kind() {
        return kind;
    }
}

package dev.pista.engine.source.draft;

import dev.pista.engine.schema.Name;

/** An instruction needs something that no statement has declared so far. It is a mistake only if none ever does. */
public final class Undeclared extends Mistake {
    private final transient Name name;

    /** For a column or another member, the name is its own in the schema of its table. */
    public Undeclared(Name name, String message) {
        super(message);
        this.name = name;
    }

    public static Undeclared of(String kind, Name name) {
        return new Undeclared(name, kind + " " + name + " is not declared");
    }

    Name name() {
        return name;
    }
}

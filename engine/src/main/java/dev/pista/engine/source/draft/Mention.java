package dev.pista.engine.source.draft;

import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.Position;

/** A statement or clause that says more about an object than its declaration does. */
public record Mention(ObjectId id, Aspect aspect, Position position) {
    public enum Aspect {
        DEFINITION,
        COMMENT,
        /** Its owner or a grant. */
        PRIVILEGES
    }
}

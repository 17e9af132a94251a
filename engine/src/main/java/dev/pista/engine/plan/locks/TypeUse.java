package dev.pista.engine.plan.locks;

import dev.pista.engine.schema.TypeRef;

/** A type with its modifier, spelt as in {@link TypeRef}. */
record TypeUse(KnownType type, String modifier, boolean array) {
    TypeRef onServer() {
        return new TypeRef(type.serverName, modifier, array);
    }

    boolean isSameType(TypeUse other) {
        return type == other.type && array == other.array;
    }

    TypeUse withModifier(String other) {
        return new TypeUse(type, other, array);
    }
}

package dev.pista.engine.schema;

import org.jspecify.annotations.Nullable;

/** An extension. Files may leave its schema and version open; a catalog always has them. */
public record Extension(
        String name, @Nullable String schema, @Nullable String version, boolean cascade) implements SchemaObject {
    @Override
    public ObjectId id() {
        return ObjectId.global(Kind.EXTENSION, name);
    }
}

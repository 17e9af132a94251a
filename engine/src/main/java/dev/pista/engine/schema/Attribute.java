package dev.pista.engine.schema;

import org.jspecify.annotations.Nullable;

/** A field of a composite type, or a result column of a view. The collation is null when it is the type's own. */
public record Attribute(String name, TypeRef type, @Nullable Name collation) {}

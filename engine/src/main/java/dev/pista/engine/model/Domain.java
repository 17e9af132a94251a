package dev.pista.engine.model;

import org.jspecify.annotations.Nullable;

/** A domain. Its checks are {@link DomainConstraint}s; the collation is null when it is the base type's. */
public record Domain(
        Name name,
        TypeRef base,
        @Nullable Name collation,
        @Nullable Expression defaultValue,
        boolean notNull) implements UserType {}

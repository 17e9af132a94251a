package dev.pista.engine.schema;

import org.jspecify.annotations.Nullable;

/**
 * A range type. The operator class and collation are null when they are the subtype's defaults, and the multirange
 * when it has the name that PostgreSQL would give it.
 */
public record RangeType(
        Name name,
        TypeRef subtype,
        @Nullable Name operatorClass,
        @Nullable Name collation,
        @Nullable Name canonical,
        @Nullable Name subtypeDiff,
        @Nullable Name multirange)
        implements UserType {}

package dev.pista.engine.schema;

import org.jspecify.annotations.Nullable;

/** The catalog's estimate of a relation, TOAST included, and the ISO date of the vacuum or analyze behind it. */
public record TableSize(long rows, long bytes, @Nullable String asOf) {}

package dev.pista.engine.schema;

import org.jspecify.annotations.Nullable;

/**
 * The catalog's estimate of a relation, TOAST included.
 *
 * @param asOf the ISO date of the vacuum or analyze behind it
 * @param partial whether it leaves out partitions or children that were never analyzed, or many rows written since
 */
public record TableSize(long rows, long bytes, @Nullable String asOf, boolean partial) {
    public TableSize(long rows, long bytes, @Nullable String asOf) {
        this(rows, bytes, asOf, false);
    }
}

package dev.pista.engine.database.catalog;

import org.jspecify.annotations.Nullable;

/** How {@code pg_depend} and {@code pg_description} point at an object. */
record Address(long catalog, long oid) {
    /** Written out for speed, as in {@link dev.pista.engine.schema.ObjectId}. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Address that && oid == that.oid && catalog == that.catalog;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(oid + catalog);
    }
}

package dev.pista.engine.schema;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a table or materialized view is stored.
 *
 * @param parameters as the server keeps them: names in lower case, those of the TOAST table behind {@code toast.},
 *     values without quotes, {@code true} where none is written
 * @param tablespace null for the database's default
 * @param accessMethod null for {@code heap}
 * @param clusterIndex the index named by {@code CLUSTER ON}
 */
public record Storage(
        boolean unlogged,
        Options parameters,
        @Nullable String tablespace,
        @Nullable String accessMethod,
        @Nullable String clusterIndex) {
    public static final Storage DEFAULT = new Storage(false, Options.NONE, null, null, null);

    public Storage withParameters(Options others) {
        return new Storage(unlogged, others, tablespace, accessMethod, clusterIndex);
    }

    /** Written out for speed, as in {@link ObjectId}. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Storage that
                && unlogged == that.unlogged
                && parameters.equals(that.parameters)
                && Objects.equals(tablespace, that.tablespace)
                && Objects.equals(accessMethod, that.accessMethod)
                && Objects.equals(clusterIndex, that.clusterIndex);
    }

    public Storage withTablespace(@Nullable String other) {
        return new Storage(unlogged, parameters, other, accessMethod, clusterIndex);
    }
}

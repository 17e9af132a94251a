package dev.pista.engine.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an index holds and how, whether it stands alone or backs a constraint. Parameters are as in {@link Storage}. */
public record IndexShape(
        String method,
        List<IndexKey> keys,
        List<String> include,
        boolean nullsNotDistinct,
        @Nullable Expression predicate,
        Options parameters,
        @Nullable String tablespace) {
    public IndexShape {
        keys = List.copyOf(keys);
        include = List.copyOf(include);
    }
}

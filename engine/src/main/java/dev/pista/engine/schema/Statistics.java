package dev.pista.engine.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Extended statistics.
 *
 * @param kinds sorted, from {@code dependencies}, {@code mcv} and {@code ndistinct}; empty for all
 * @param keys the columns in name order, then the expressions
 */
public record Statistics(
        Name name,
        Name table,
        List<String> kinds,
        List<Expression> keys,
        @Nullable Integer target) implements TableMember {
    public Statistics {
        kinds = List.copyOf(kinds);
        keys = List.copyOf(keys);
    }

    @Override
    public ObjectId id() {
        return ObjectId.of(Kind.STATISTICS, name);
    }
}

package dev.pista.engine.plan.locks;

import dev.pista.engine.schema.TableSize;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Adds up the catalog's estimates. */
final class Sizes {
    /** Remembered, since a plan may lock one parent once for each of its thousands of partitions. */
    private final Map<SimulatedRelation, Optional<TableSize>> wholes = new HashMap<>();

    /** The size of a table with all its partitions. */
    @Nullable
    TableSize whole(SimulatedRelation relation) {
        return wholes.computeIfAbsent(relation, key -> Optional.ofNullable(sum(key.withPartitions())))
                .orElse(null);
    }

    /** The sum over those that have been analyzed, as of the oldest date; null if none has. */
    static @Nullable TableSize sum(List<SimulatedRelation> relations) {
        boolean partial = relations.stream()
                .anyMatch(relation ->
                        relation.hasRows() && relation.existed && (relation.size == null || relation.size.partial()));
        return relations.stream()
                .filter(SimulatedRelation::hasRows)
                .map(relation -> relation.size)
                .filter(Objects::nonNull)
                .reduce((one, other) -> new TableSize(
                        one.rows() + other.rows(), one.bytes() + other.bytes(), older(one.asOf(), other.asOf())))
                .map(sum -> new TableSize(sum.rows(), sum.bytes(), sum.asOf(), partial))
                .orElse(null);
    }

    private static @Nullable String older(@Nullable String one, @Nullable String other) {
        return one == null || (other != null && other.compareTo(one) < 0) ? other : one;
    }
}

package dev.pista.engine.plan;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.TableSize;
import org.jspecify.annotations.Nullable;

/**
 * What a step does to one table or materialized view.
 *
 * @param size summed over its partitions or children; null if it was never analyzed, or no database was asked
 * @param indexesRebuilt how many of its indexes are built anew
 * @param partitions how many partitions, and {@code children} how many inheritance children, the step reaches
 */
public record Effect(
        Name table,
        LockMode lock,
        Work work,
        @Nullable TableSize size,
        int indexesRebuilt,
        int partitions,
        int children) {}

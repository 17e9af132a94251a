package dev.pista.engine.plan;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a step does to relations that exist before the plan.
 *
 * @param effects on tables and materialized views, as if the step ran alone: those that it reads, rewrites, or locks in
 *     SHARE UPDATE EXCLUSIVE mode or stronger. A parent's entry may speak for its partitions and children
 * @param otherLocks on indexes, views and sequences, which block queries too
 * @param heldLocks on any relation, still held from earlier steps of its transaction
 * @param estimate null unless one was asked for, and there was something to go on
 */
public record Impact(
        List<Effect> effects,
        List<RelationLock> otherLocks,
        List<RelationLock> heldLocks,
        @Nullable Estimate estimate) {
    public static final Impact NONE = new Impact(List.of(), List.of(), List.of());

    public Impact {
        effects = List.copyOf(effects);
        otherLocks = List.copyOf(otherLocks);
        // Not copied: the steps of a long transaction share one history of its locks.
        heldLocks = heldLocks.isEmpty() ? List.of() : Collections.unmodifiableList(heldLocks);
    }

    public Impact(List<Effect> effects, List<RelationLock> otherLocks, List<RelationLock> heldLocks) {
        this(effects, otherLocks, heldLocks, null);
    }

    public Impact withEstimate(@Nullable Estimate other) {
        return new Impact(effects, otherLocks, heldLocks, other);
    }

    /** The strongest lock that the step takes or still holds. */
    public Optional<LockMode> strongestLock() {
        Stream<LockMode> others =
                Stream.concat(otherLocks.stream(), heldLocks.stream()).map(RelationLock::lock);
        return Stream.concat(effects.stream().map(Effect::lock), others).max(Comparator.naturalOrder());
    }

    public Work heaviestWork() {
        return effects.stream().map(Effect::work).max(Comparator.naturalOrder()).orElse(Work.NONE);
    }
}

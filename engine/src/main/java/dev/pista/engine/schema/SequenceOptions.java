package dev.pista.engine.schema;

import org.jspecify.annotations.Nullable;

/** How a sequence counts, with every default filled in. */
public record SequenceOptions(TypeRef type, long start, long increment, long min, long max, long cache, boolean cycle) {
    /** What PostgreSQL chooses for a sequence of this integer type when only the increment is given. */
    public static SequenceOptions defaults(TypeRef type, long increment) {
        long largest = type.isBuiltIn("smallint")
                ? Short.MAX_VALUE
                : type.isBuiltIn("integer") ? Integer.MAX_VALUE : Long.MAX_VALUE;
        return increment > 0
                ? new SequenceOptions(type, 1, increment, 1, largest, 1, false)
                : new SequenceOptions(type, -1, increment, -largest - 1, -1, 1, false);
    }

    /** Whether these are the options of a plain serial or identity column. */
    public boolean areDefault() {
        return equals(defaults(type, 1));
    }

    /** The options after a change of type, which moves a bound only if it was the old type's own limit. */
    public SequenceOptions retyped(TypeRef other) {
        long largest = defaults(type, 1).max();
        long newLargest = defaults(other, 1).max();
        return new SequenceOptions(
                other,
                start,
                increment,
                min == -largest - 1 ? -newLargest - 1 : min,
                max == largest ? newLargest : max,
                cache,
                cycle);
    }

    /** Written out for speed, as in {@link ObjectId}. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SequenceOptions that
                && type.equals(that.type)
                && start == that.start
                && increment == that.increment
                && min == that.min
                && max == that.max
                && cache == that.cache
                && cycle == that.cycle;
    }
}

package dev.pista.engine.schema;

import org.jspecify.annotations.Nullable;

/** Where a column's value comes from when a row brings none. */
public sealed interface ColumnValue {
    ColumnValue NONE = new None();

    record None() implements ColumnValue {}

    /** Files may say {@code DEFAULT NULL}, which the server stores only for some types. */
    record Default(Expression expression) implements ColumnValue {}

    record Generated(Expression expression, boolean stored) implements ColumnValue {}

    /** A partition has no identity of its own. */
    record Identity(boolean always, Name sequence, SequenceOptions options) implements ColumnValue {
        /** Written out for speed, as in {@link ObjectId}. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Identity that
                    && always == that.always
                    && sequence.equals(that.sequence)
                    && options.equals(that.options);
        }
    }
}

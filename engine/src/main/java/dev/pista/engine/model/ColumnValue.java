package dev.pista.engine.model;

/** Where a column's value comes from when a row brings none. */
public sealed interface ColumnValue {
    ColumnValue NONE = new None();

    record None() implements ColumnValue {}

    /** Files may say {@code DEFAULT NULL}, which the server stores only for some types. */
    record Default(Expression expression) implements ColumnValue {}

    record Generated(Expression expression, boolean stored) implements ColumnValue {}

    /** A partition has no identity of its own. */
    record Identity(boolean always, Name sequence, SequenceOptions options) implements ColumnValue {}
}

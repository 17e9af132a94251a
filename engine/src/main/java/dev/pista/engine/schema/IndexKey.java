package dev.pista.engine.schema;

import org.jspecify.annotations.Nullable;

/**
 * One key of an index or of a partitioning.
 *
 * @param expression {@link Expression#column} for a column, however it was written; otherwise an expression that may
 *     still need parentheses around it
 * @param nullsFirst as in effect: true by default when descending
 * @param statistics the statistics target of an expression; null for the default
 */
public record IndexKey(
        Expression expression,
        Choice collation,
        Choice operatorClass,
        Options operatorClassOptions,
        boolean descending,
        boolean nullsFirst,
        @Nullable Integer statistics) {

    /** A key as {@code CREATE INDEX} makes it. */
    public IndexKey(
            Expression expression,
            Choice collation,
            Choice operatorClass,
            Options operatorClassOptions,
            boolean descending,
            boolean nullsFirst) {
        this(expression, collation, operatorClass, operatorClassOptions, descending, nullsFirst, null);
    }
    /**
     * A collation or operator class. A file knows its name only if it spells it out; a catalog always knows the one in
     * use, and calls it explicit if it is not the one that PostgreSQL would choose.
     */
    public record Choice(@Nullable Name name, boolean explicit) {
        public static final Choice DEFAULT = new Choice(null, false);
    }

    public static IndexKey column(String name) {
        return new IndexKey(Expression.column(name), Choice.DEFAULT, Choice.DEFAULT, Options.NONE, false, false);
    }

    public boolean isColumn() {
        return expression.asColumn().isPresent();
    }

    public IndexKey withExpression(Expression other) {
        return new IndexKey(other, collation, operatorClass, operatorClassOptions, descending, nullsFirst, statistics);
    }

    public IndexKey withStatistics(@Nullable Integer target) {
        return new IndexKey(expression, collation, operatorClass, operatorClassOptions, descending, nullsFirst, target);
    }
}

package dev.pista.engine.source.draft;

import dev.pista.engine.schema.Column;
import org.jspecify.annotations.Nullable;

/**
 * A column as a statement writes it. Its sequence, if it has one, gets its name only in a draft.
 *
 * @param typed false where a partition or typed table only adds to a column that it is given
 */
public record ColumnSpec(
        Column column,
        boolean typed,
        boolean serial,
        @Nullable Identity identity,
        Mark mark) {
    public record Identity(boolean always, SequenceClauses clauses) {}
}

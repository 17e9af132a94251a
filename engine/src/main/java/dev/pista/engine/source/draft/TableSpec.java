package dev.pista.engine.source.draft;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Table;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A {@code CREATE TABLE} as it is written.
 *
 * @param table without columns
 * @param keyColumns the columns that its partition key names
 */
public record TableSpec(
        Table table,
        List<ColumnSpec> columns,
        List<Like> likes,
        List<ConstraintSpec> constraints,
        List<NotNull> notNulls,
        List<String> keyColumns,
        Mark mark,
        OnClash onClash) {

    /**
     * A {@code LIKE} clause.
     *
     * @param position how many columns are written ahead of it
     * @param including in lower case, with {@code all} spelled out
     */
    public record Like(Name source, int position, Set<String> including, Mark mark) {}

    /** A {@code NOT NULL} that is written as a constraint of the table. */
    public record NotNull(String column, @Nullable String name, boolean noInherit, Mark mark) {
        public Column applyTo(Column before) {
            return Columns.withNotNull(before, name != null ? name : before.notNullName());
        }
    }
}

package dev.pista.engine.source.draft;

import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Options;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The forms that a column takes as it passes from table to table. */
public final class Columns {
    private Columns() {}

    public static Column withNotNull(Column column, @Nullable String name) {
        return new Column(
                column.table(),
                column.name(),
                column.type(),
                column.collation(),
                true,
                name,
                column.value(),
                column.tuning(),
                column.local());
    }

    /** A parent's column as a child or partition gets it. */
    static Column inherited(Column column, Name child) {
        Column.Tuning tuning = column.tuning();
        return withoutIdentity(column.placed(child, false))
                .withTuning(
                        new Column.Tuning(tuning.storage(), tuning.compression(), null, Options.NONE, Options.NONE));
    }

    static Column withoutIdentity(Column column) {
        return column.value() instanceof ColumnValue.Identity ? column.withValue(ColumnValue.NONE) : column;
    }

    static Column of(Attribute attribute, Name table) {
        return new Column(
                table,
                attribute.name(),
                attribute.type(),
                attribute.collation(),
                false,
                null,
                ColumnValue.NONE,
                Column.Tuning.DEFAULT,
                true);
    }

    /** One column from two of the same name. What the second says wins. */
    static Column merged(Column first, Column second, boolean local) {
        Column.Tuning base = first.tuning();
        Column.Tuning own = second.tuning();
        return new Column(
                first.table(),
                first.name(),
                first.type(),
                first.collation(),
                first.notNull() || second.notNull(),
                second.notNull() ? second.notNullName() : first.notNullName(),
                second.value() instanceof ColumnValue.None ? first.value() : second.value(),
                new Column.Tuning(
                        own.storage() != null ? own.storage() : base.storage(),
                        own.compression() != null ? own.compression() : base.compression(),
                        own.statistics(),
                        own.options(),
                        own.foreignOptions()),
                local);
    }

    static int indexOf(List<Column> columns, String name) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).name().equals(name)) {
                return i;
            }
        }
        return -1;
    }
}

package dev.pista.engine.model;

import java.util.List;

/**
 * A plain or materialized view. A recursive view is the {@code WITH RECURSIVE} query that it stands for.
 *
 * @param columnNames the list after the view's name, where the query alone would not give its column names
 * @param columns its result, which only a catalog knows
 * @param storage its parameters hold the options of a plain view too, {@code check_option} among them
 * @param populated false for a materialized view {@code WITH NO DATA}
 */
public record View(
        Name name,
        boolean materialized,
        List<String> columnNames,
        Expression query,
        List<Attribute> columns,
        Storage storage,
        boolean populated)
        implements SchemaObject {
    public View {
        columnNames = List.copyOf(columnNames);
        columns = List.copyOf(columns);
    }

    @Override
    public ObjectId id() {
        return ObjectId.of(Kind.VIEW, name);
    }
}

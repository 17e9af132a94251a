package dev.pista.engine.schema;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A plain or materialized view. A recursive view is the {@code WITH RECURSIVE} query that it stands for.
 *
 * @param columnNames the list after the view's name, where the query alone would not give its column names
 * @param columns its result, which only a catalog knows
 * @param storage its parameters hold the options of a plain view too, {@code check_option} among them
 * @param populated false for a materialized view {@code WITH NO DATA}
 * @param columnSettings of a materialized view, by column
 */
public record View(
        Name name,
        boolean materialized,
        List<String> columnNames,
        Expression query,
        List<Attribute> columns,
        Storage storage,
        boolean populated,
        Map<String, Column.Tuning> columnSettings)
        implements SchemaObject {
    public View {
        columnNames = List.copyOf(columnNames);
        columns = List.copyOf(columns);
        columnSettings =
                columnSettings.isEmpty() ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(columnSettings));
    }

    public View withPopulated(boolean other) {
        return new View(name, materialized, columnNames, query, columns, storage, other, columnSettings);
    }

    public View withStorage(Storage other) {
        return new View(name, materialized, columnNames, query, columns, other, populated, columnSettings);
    }

    public View withColumnSettings(Map<String, Column.Tuning> others) {
        return new View(name, materialized, columnNames, query, columns, storage, populated, others);
    }

    /** One of its columns with these settings. Its type is known only if the view comes from a catalog. */
    public Column column(String column, Column.Tuning tuning) {
        TypeRef type = columns.stream()
                .filter(result -> result.name().equals(column))
                .map(Attribute::type)
                .findFirst()
                .orElse(TypeRef.TEXT);
        return new Column(name, column, type, null, false, null, ColumnValue.NONE, tuning, true);
    }

    @Override
    public ObjectId id() {
        return ObjectId.of(Kind.VIEW, name);
    }
}

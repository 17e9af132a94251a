package dev.pista.engine.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A publication. Its tables, their columns and its schemas are sorted.
 *
 * @param options only those that are not at their default; {@code publish} lists its operations in the order
 *     {@code insert, update, delete, truncate}
 */
public record Publication(String name, boolean allTables, List<Published> tables, List<String> schemas, Options options)
        implements SchemaObject {
    public Publication {
        tables = List.copyOf(tables);
        schemas = List.copyOf(schemas);
    }

    /** One table, without its children. No columns means all of them. */
    public record Published(
            Name table, List<String> columns, @Nullable Expression filter) {
        public Published {
            columns = List.copyOf(columns);
        }
    }

    @Override
    public ObjectId id() {
        return ObjectId.global(Kind.PUBLICATION, name);
    }
}

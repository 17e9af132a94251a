package dev.pista.engine.workflow.sync;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.catalog.ServerInfo;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Dependencies;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.mapping.SchemaMap;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One side as it was read, under the target's names.
 *
 * @param dependencies can take long to work out, so they are asked for only when needed
 * @param server null for files
 */
public record State(
        Declarations declarations,
        Supplier<Dependencies> dependencies,
        @Nullable ServerInfo server) {
    public Schema schema() {
        return declarations.schema();
    }

    public State withSchema(Schema other) {
        return new State(new Declarations(other, declarations.origins(), List.of(), List.of()), dependencies, server);
    }

    public State mapped(SchemaMap pairs) {
        return pairs.isEmpty()
                ? this
                : new State(
                        pairs.applyTo(declarations), () -> dependencies.get().mapped(pairs::applyTo), server);
    }

    /** The table, view or domain in whose definition the object is printed, or else the object itself. */
    public ObjectId holder(ObjectId id) {
        SchemaObject object = schema().get(id);
        return object == null ? id : schema().holder(object).id();
    }

    /** The copies of an index or key on all partitions below its table. */
    Stream<ObjectId> copies(ObjectId id) {
        SchemaObject object = schema().get(id);
        return object == null
                ? Stream.empty()
                : Indexes.copies(object, schema()).stream()
                        .flatMap(copy -> Stream.concat(Stream.of(copy.id()), copies(copy.id())));
    }

    List<Column> inheritedFrom(Column column) {
        return schema().inParents(requireNonNull(schema().table(column.table())), column.name());
    }

    /** The columns and members of a table; nothing for any other id. */
    public Stream<ObjectId> parts(ObjectId id) {
        return schema().get(id) instanceof Table table
                ? Stream.concat(table.columns().stream(), schema().members(table.name()).stream())
                        .map(SchemaObject::id)
                : Stream.empty();
    }
}

package dev.pista.engine.sync;

import dev.pista.engine.catalog.ServerInfo;
import dev.pista.engine.mapping.SchemaMap;
import dev.pista.engine.model.Declarations;
import dev.pista.engine.model.Dependencies;
import dev.pista.engine.model.Schema;
import java.util.List;
import java.util.function.Supplier;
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
}

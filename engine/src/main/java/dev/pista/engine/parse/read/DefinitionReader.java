package dev.pista.engine.parse.read;

import dev.pista.engine.model.Definition;

/** Reads the kinds that share the shape of a {@link Definition}. */
final class DefinitionReader {
    private DefinitionReader() {}

    static void read(DefinitionStatement statement) {
        statement.unsupported();
    }
}

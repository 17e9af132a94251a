package dev.pista.engine.sql;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.model.Definition;
import java.util.List;
import java.util.Locale;

/** The statements for the kinds that share the shape of a {@link Definition}. */
public final class DefinitionDdl {
    private DefinitionDdl() {}

    /** The statement that creates it, then any that complete it. */
    public static List<String> create(Definition definition) {
        String attributes = definition.attributes().values().entrySet().stream()
                .map(attribute -> attribute.getKey().toUpperCase(Locale.ROOT)
                        + (attribute.getValue().isEmpty() ? "" : " = " + attribute.getValue()))
                .collect(joining(",\n    ", " (\n    ", "\n);"));
        return List.of("CREATE " + Designations.of(definition) + attributes);
    }

    /** The statements that change it in place; none if it must be dropped and created. */
    public static List<String> alter(Definition before, Definition after) {
        return List.of();
    }

    /** What follows the keyword in {@code DROP}, {@code ALTER} and {@code COMMENT ON}. */
    static String identity(Definition definition) {
        return definition.id().label();
    }
}

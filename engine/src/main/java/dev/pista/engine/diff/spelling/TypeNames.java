package dev.pista.engine.diff.spelling;

import dev.pista.engine.schema.BuiltInTypes;
import dev.pista.engine.schema.TypeRef;
import java.util.Set;

/** Tells the types that every server has. */
final class TypeNames {
    /** The first words of the types that keywords spell, where {@code pg_type} has another name. */
    private static final Set<String> KEYWORDS = Set.of("character", "double", "national", "nchar", "unknown");

    private TypeNames() {}

    /** Whether the word starts the name of a built-in type. */
    static boolean isBuiltIn(String word) {
        return KEYWORDS.contains(word)
                || (BuiltInTypes.printed(BuiltInTypes.unalias(word)) != null && !word.equals("any"));
    }

    static boolean isBuiltIn(TypeRef type) {
        return type.name().schema().isEmpty() && isBuiltIn(type.name().name().split(" ", 2)[0]);
    }
}

package dev.pista.engine.diff.spelling;

import java.util.HashSet;
import java.util.Set;

/** How a query over stand-ins differs from the declared one, and so which of the server's errors may be our own. */
final class Doubts {
    /** Some value has another type than it will have, so only errors about names count. */
    boolean types;

    /** Some relation or value has columns that we do not know, so no error counts. */
    boolean columns;

    /** A stand-in has no primary key, on which the other columns of a grouped table could depend. */
    boolean grouping;

    /** Scopes were merged, so a name may have become ambiguous. */
    boolean scopes;

    /** Names that the stand-ins lack although they will exist. */
    final Set<String> names = new HashSet<>();

    void addAll(Doubts other) {
        types |= other.types;
        columns |= other.columns;
        names.addAll(other.names);
    }
}

package dev.pista.engine.plan.steps;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What an object's definition refers to.
 *
 * @param possible what a word in its text may or may not stand for
 * @param wholeRows the relations whose every column it takes
 * @param wholeValues the tables and types whose values it builds or takes apart, and so needs in their final shape
 * @param absent the columns, relations and types that are not there, and that a bare name in it would mean if they were
 * @param called the names that the routines which it calls could have
 * @param unknown the names that a relation which it reads, and which is not there, could have
 */
record Uses(
        Set<ObjectId> certain,
        Set<ObjectId> possible,
        Set<Name> wholeRows,
        Set<Name> wholeValues,
        Set<ObjectId> absent,
        Set<Name> called,
        Set<Name> unknown) {
    static Uses none() {
        return new Uses(
                new LinkedHashSet<>(),
                new LinkedHashSet<>(),
                new LinkedHashSet<>(),
                new LinkedHashSet<>(),
                new LinkedHashSet<>(),
                new LinkedHashSet<>(),
                new LinkedHashSet<>());
    }

    /** What it uses or may use. */
    List<ObjectId> all() {
        return Stream.concat(certain.stream(), possible.stream()).toList();
    }
}

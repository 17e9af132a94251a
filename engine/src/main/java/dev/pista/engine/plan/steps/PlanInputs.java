package dev.pista.engine.plan.steps;

import static java.util.stream.Collectors.toCollection;

import dev.pista.engine.database.catalog.ServerFacts;
import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.database.catalog.TypeFacts;
import dev.pista.engine.diff.Alignment;
import dev.pista.engine.diff.AnnotationEquivalence;
import dev.pista.engine.diff.Departures;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.schema.Dependencies;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a plan is made from, and that stays the same while it is being made.
 *
 * @param dependencies of the database, under the names that objects have after the renames
 */
record PlanInputs(
        Snapshot snapshot,
        Alignment alignment,
        PlanOptions options,
        ServerFacts facts,
        Dependencies dependencies,
        References references) {
    PlanInputs {
        dependencies = Departures.completed(dependencies, alignment);
    }

    TypeFacts types() {
        return facts.types();
    }

    AnnotationEquivalence annotations() {
        return new AnnotationEquivalence(
                alignment.current(), alignment.declared().schema(), snapshot.server());
    }

    int majorVersion() {
        return snapshot.majorVersion();
    }

    /** The role that will own what the plan creates; null without a server. */
    @Nullable
    String user() {
        return snapshot.server() == null ? null : snapshot.server().user();
    }

    /** The name that an object has before the plan's renames. */
    Name nameInDatabase(ObjectId id) {
        return alignment.renames().inverse().apply(id).qualifiedName();
    }

    /** What depends on an object or on its columns. A column of a view or composite type counts as its whole. */
    Set<ObjectId> dependents(ObjectId id) {
        Schema current = alignment.current();
        return Stream.concat(Stream.of(id), current.columnIds(id))
                .flatMap(part -> dependencies.dependents(part).stream())
                .map(dependent -> dependent.kind() == Kind.COLUMN && !current.has(dependent)
                        ? current.relationId(dependent.parentName())
                        : dependent)
                .filter(dependent -> !dependent.equals(id))
                // What a rename has moved to another schema no longer needs its old one.
                .filter(dependent -> id.kind() != Kind.SCHEMA
                        || dependent.schema().isEmpty()
                        || dependent.schema().equals(id.name()))
                .collect(toCollection(LinkedHashSet::new));
    }

    /** Whether a column of a table holds values of the type, directly or inside another type. */
    boolean isStored(ObjectId type) {
        return dependents(type).stream()
                .anyMatch(dependent ->
                        dependent.kind() == Kind.COLUMN || (dependent.kind() == Kind.TYPE && isStored(dependent)));
    }
}

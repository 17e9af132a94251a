package dev.pista.engine.workflow.review;

import dev.pista.engine.schema.ObjectId;

/** What can be left out of a plan. It stays the same while the files are edited and the plan is made again. */
public sealed interface Change {
    /** All that differs in one object. A table that comes or goes takes its indexes and constraints along. */
    record OfObject(ObjectId id) implements Change {}

    /** A statement under {@code -- pista:execute}. */
    record Execute(String sql) implements Change {}
}

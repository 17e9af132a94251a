package dev.pista.engine.schema;

/**
 * The shape that the rarer kinds share: aggregates, operators with their classes and families, casts, collations,
 * text search objects, event triggers, foreign servers and their wrappers.
 *
 * @param attributes by lower-case name, leaving out what is at its default. Each value is SQL in one canonical spelling,
 *     with every name that is not built in qualified, so equal definitions have equal attributes; a flag's is empty
 */
public record Definition(ObjectId id, Options attributes) implements SchemaObject {}

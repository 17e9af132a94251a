package dev.pista.engine.schema;

/** What PostgreSQL calls a schema. */
public record Namespace(String name) implements SchemaObject {
    @Override
    public ObjectId id() {
        return ObjectId.global(Kind.SCHEMA, name);
    }
}

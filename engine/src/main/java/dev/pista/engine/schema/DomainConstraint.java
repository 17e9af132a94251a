package dev.pista.engine.schema;

public record DomainConstraint(Name domain, String name, Expression check, boolean valid) implements SchemaObject {
    @Override
    public ObjectId id() {
        return ObjectId.member(Kind.DOMAIN_CONSTRAINT, domain, name);
    }
}

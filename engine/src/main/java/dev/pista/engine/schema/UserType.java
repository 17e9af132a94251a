package dev.pista.engine.schema;

/** A type made with {@code CREATE TYPE} or {@code CREATE DOMAIN}. */
public sealed interface UserType extends SchemaObject permits EnumType, Domain, CompositeType, RangeType {
    Name name();

    @Override
    default ObjectId id() {
        return ObjectId.of(Kind.TYPE, name());
    }
}

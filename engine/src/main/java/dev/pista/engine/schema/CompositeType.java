package dev.pista.engine.schema;

import java.util.List;

public record CompositeType(Name name, List<Attribute> attributes) implements UserType {
    public CompositeType {
        attributes = List.copyOf(attributes);
    }
}

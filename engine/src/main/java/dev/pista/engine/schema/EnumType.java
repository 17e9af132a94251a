package dev.pista.engine.schema;

import java.util.List;

public record EnumType(Name name, List<String> values) implements UserType {
    public EnumType {
        values = List.copyOf(values);
    }
}

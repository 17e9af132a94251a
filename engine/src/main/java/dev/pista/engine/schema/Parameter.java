package dev.pista.engine.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A parameter of a routine or aggregate. Its name is empty if it has none. */
public record Parameter(
        Mode mode, String name, TypeRef type, @Nullable Expression defaultValue) {
    public enum Mode {
        IN,
        OUT,
        INOUT,
        VARIADIC,
        /** A column of {@code RETURNS TABLE}. */
        TABLE
    }

    public boolean isInput() {
        return mode != Mode.OUT && mode != Mode.TABLE;
    }

    public boolean isOutput() {
        return mode != Mode.IN && mode != Mode.VARIADIC;
    }

    public static List<TypeRef> inputTypes(List<Parameter> parameters) {
        return parameters.stream()
                .filter(Parameter::isInput)
                .map(Parameter::type)
                .toList();
    }
}

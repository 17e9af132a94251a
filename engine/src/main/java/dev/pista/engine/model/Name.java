package dev.pista.engine.model;

import static dev.pista.engine.text.Quoting.quote;

/**
 * A schema-qualified name. The schema is empty for what is built in ({@code pg_catalog}), and for a bare name in a
 * file that nothing resolves.
 */
public record Name(String schema, String name) implements Comparable<Name> {
    public static Name bare(String name) {
        return new Name("", name);
    }

    public Name sibling(String other) {
        return new Name(schema, other);
    }

    public String sql() {
        return schema.isEmpty() ? quote(name) : quote(schema) + "." + quote(name);
    }

    @Override
    public int compareTo(Name other) {
        int bySchema = schema.compareTo(other.schema);
        return bySchema != 0 ? bySchema : name.compareTo(other.name);
    }

    @Override
    public String toString() {
        return sql();
    }
}

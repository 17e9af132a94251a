package dev.pista.engine.schema;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.text.syntax.QualifiedName;
import org.jspecify.annotations.Nullable;

/**
 * A schema-qualified name. The schema is empty for what is built in ({@code pg_catalog}), and for a bare name in a
 * file that nothing resolves.
 */
public record Name(String schema, String name) implements Comparable<Name> {
    /** Combines hash codes. With the 31 that strings use, numbered names such as {@code s1.t20} and {@code s2.t10} collide. */
    static final int SPREAD = 1_000_003;

    public static Name bare(String name) {
        return new Name("", name);
    }

    /** The name as a text has it, with an empty schema if it is bare. */
    public static Name of(QualifiedName written) {
        return new Name(written.qualifier(), written.name());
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

    /** Written out for speed, as in {@link ObjectId}. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Name that && name.equals(that.name) && schema.equals(that.schema);
    }

    @Override
    public int hashCode() {
        return schema.hashCode() * SPREAD + name.hashCode();
    }
}

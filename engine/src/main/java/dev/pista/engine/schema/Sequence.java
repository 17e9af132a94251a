package dev.pista.engine.schema;

import static dev.pista.engine.text.Quoting.literal;

import dev.pista.engine.text.Quoting;
import org.jspecify.annotations.Nullable;

/**
 * A sequence, free or owned by a column. A serial column is a plain column with such a sequence and a default that
 * reads it. The sequence of an identity column is part of that column instead.
 *
 * @param owner the column that owns it
 */
public record Sequence(
        Name name,
        SequenceOptions options,
        boolean unlogged,
        @Nullable ObjectId owner) implements SchemaObject {
    @Override
    public ObjectId id() {
        return ObjectId.of(Kind.SEQUENCE, name);
    }

    /** The default of a serial column, as the server prints it when no schema is on the search path. */
    public Expression nextValue() {
        String qualified = Quoting.quoteLikeServer(name.schema()) + "." + Quoting.quoteLikeServer(name.name());
        return new Expression("nextval(" + literal(qualified) + "::regclass)");
    }
}

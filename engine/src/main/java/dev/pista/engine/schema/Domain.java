package dev.pista.engine.schema;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A domain. Its checks are {@link DomainConstraint}s; the collation is null when it is the base type's.
 *
 * @param dropsBaseDefault whether it goes without the default of its base type, which {@code CREATE DOMAIN} copies
 */
public record Domain(
        Name name,
        TypeRef base,
        @Nullable Name collation,
        @Nullable Expression defaultValue,
        boolean notNull,
        boolean dropsBaseDefault)
        implements UserType {

    public Domain(
            Name name, TypeRef base, @Nullable Name collation, @Nullable Expression defaultValue, boolean notNull) {
        this(name, base, collation, defaultValue, notNull, false);
    }

    /** With this default or, for null, with none at all. */
    public Domain withDefault(@Nullable Expression value) {
        return new Domain(name, base, collation, value, notNull, value == null);
    }

    /** Its own default, or else the one that it takes from the domains under it. */
    public @Nullable Expression effectiveDefault(Function<Name, @Nullable SchemaObject> types) {
        Domain source = this;
        Set<Name> seen = new HashSet<>();
        while (source.defaultValue == null
                && !source.dropsBaseDefault
                && !source.base.array()
                && types.apply(source.base.name()) instanceof Domain under
                && seen.add(under.name)) {
            source = under;
        }
        return source.defaultValue;
    }
}

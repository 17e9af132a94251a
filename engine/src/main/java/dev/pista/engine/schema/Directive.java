package dev.pista.engine.schema;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a directive, or a way of writing a statement, says about how to reach an object's declared state. */
public sealed interface Directive {
    /** The schema is empty unless the directive names one. */
    record RenamedFrom(Name old) implements Directive {}

    /**
     * A name that the object had before an {@code ALTER} in the files renamed or moved it. Unlike the name in a directive,
     * the database need never have had it. The latest comes last.
     */
    record FormerName(Name old) implements Directive {}

    /** The same for a value, on its enum type. */
    record FormerValue(String old, String value) implements Directive {}

    /** On an id that is not declared: its {@link RenamedFrom} holds all the same, so that the old name is free before the drop. */
    record SetAside() implements Directive {}

    /** On an enum type. */
    record ValueRenamedFrom(String old, String value) implements Directive {}

    /** The chain is null unless the expression does nothing but cast one column. */
    record RetypeUsing(Expression expression, @Nullable CastChain chain) implements Directive {}

    /** A column, and the types that an expression casts it to in turn. */
    record CastChain(String column, List<TypeRef> types) {}

    /** Binds the column's {@link RetypeUsing} to one source type. */
    record RetypeFrom(TypeRef type) implements Directive {}

    /** On a function. Each fingerprint stands for one change from an old definition to a new one. */
    record ResultsUnchanged(List<String> fingerprints) implements Directive {}

    record Backfill(Expression expression) implements Directive {}

    /**
     * What a {@code REVOKE} names, even if a later {@code GRANT} gives it back. A grantable one stands for its option alone.
     *
     * @param undeclared whether only the database has the object
     */
    record Revoked(List<Grant> grants, boolean undeclared) implements Directive {}

    /**
     * On an extension: a {@code GRANT} or {@code REVOKE} that reaches its members, whose names files cannot know.
     *
     * @param byDefault whether it changes the default privileges that the extension is created under
     * @param schema empty for every schema
     * @param grants all for one role, and all grantable or none. In a {@code REVOKE}, a grantable one stands for its option
     * @param except the names of objects about which a later statement says the opposite
     */
    record MemberPrivileges(
            boolean byDefault,
            String schema,
            ObjectClass objects,
            boolean grant,
            List<Grant> grants,
            List<String> except)
            implements Directive {
        public String role() {
            return grants.get(0).grantee();
        }

        public void applyTo(Set<Grant> held) {
            grants.forEach(named -> named.change(held, grant));
        }

        public MemberPrivileges withGrants(List<Grant> others) {
            return new MemberPrivileges(byDefault, schema, objects, grant, others, except);
        }

        public MemberPrivileges without(String name) {
            List<String> names =
                    Stream.concat(except.stream(), Stream.of(name)).distinct().toList();
            return new MemberPrivileges(byDefault, schema, objects, grant, grants, names);
        }

        public MemberPrivileges withoutExceptions() {
            return new MemberPrivileges(byDefault, schema, objects, grant, grants, List.of());
        }
    }

    /** The lint rules that pass over the object. None stands for all of them. */
    record LintIgnore(List<String> rules) implements Directive {}

    record RefuseHazards(List<Hazard> hazards) implements Directive {}

    /** On a key declared {@code USING INDEX}: that index, which is no object of its own. Its flags are the key's. */
    record UsingIndex(Index index) implements Directive {}

    enum Flag implements Directive {
        /** By directive or inline. */
        CONCURRENTLY,
        NOT_NULL_VIA_CHECK,
        /** Take the low-lock way to an index or constraint, or to a column's {@code NOT NULL} and inline constraints. */
        ONLINE,
        BULK_ALTER,
        IGNORE
    }
}

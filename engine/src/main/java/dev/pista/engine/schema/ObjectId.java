package dev.pista.engine.schema;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What identifies an object in files and catalog alike. Parts that do not apply are empty.
 *
 * @param parent the relation or type that a column, default, constraint, trigger, rule or policy belongs to; the
 *     access method of an operator class or family; the role of default privileges
 * @param arguments the input types of a routine, the operands of an operator (one if it is prefix), or the source and
 *     target of a cast; without modifiers
 */
public record ObjectId(Kind kind, String schema, String parent, String name, List<TypeRef> arguments)
        implements Comparable<ObjectId> {
    private static final Set<Kind> MEMBERS = EnumSet.of(
            Kind.COLUMN, Kind.DEFAULT, Kind.CONSTRAINT, Kind.DOMAIN_CONSTRAINT, Kind.TRIGGER, Kind.RULE, Kind.POLICY);

    public ObjectId {
        arguments = List.copyOf(arguments);
    }

    public static ObjectId of(Kind kind, Name name) {
        return new ObjectId(kind, name.schema(), "", name.name(), List.of());
    }

    /** An object that lives in no schema: a schema, extension, server, publication or event trigger. */
    public static ObjectId global(Kind kind, String name) {
        return new ObjectId(kind, "", "", name, List.of());
    }

    public static ObjectId member(Kind kind, Name parent, String name) {
        return new ObjectId(kind, parent.schema(), parent.name(), name, List.of());
    }

    public static ObjectId routine(Name name, List<TypeRef> inputs) {
        return new ObjectId(Kind.ROUTINE, name.schema(), "", name.name(), inputs);
    }

    /** Whether the name is unique only within {@link #parentName()}. */
    public boolean isMember() {
        return MEMBERS.contains(kind);
    }

    public Name qualifiedName() {
        return new Name(schema, name);
    }

    public Name parentName() {
        return new Name(schema, parent);
    }

    public ObjectId withKind(Kind other) {
        return new ObjectId(other, schema, parent, name, arguments);
    }

    public ObjectId withName(String other) {
        return new ObjectId(kind, schema, parent, other, arguments);
    }

    /** The arguments in parentheses, as SQL. */
    public String argumentList() {
        return arguments.stream().map(TypeRef::sql).collect(joining(", ", "(", ")"));
    }

    /** The name for people: {@code public.users.email}, {@code public.f(text)}. */
    public String label() {
        if (isMember()) {
            return parentName().sql() + "." + quote(name);
        }
        return switch (kind) {
            case ROUTINE -> qualifiedName().sql() + argumentList();
            case OPERATOR -> quote(schema) + "." + name + argumentList();
            case CAST ->
                "(" + arguments.get(0).sql() + " AS " + arguments.get(1).sql() + ")";
            case DEFAULT_PRIVILEGES ->
                name.toLowerCase(Locale.ROOT) + " of " + quote(parent)
                        + (schema.isEmpty() ? "" : " in " + quote(schema));
            default -> qualifiedName().sql();
        };
    }

    @Override
    public int compareTo(ObjectId other) {
        int order = schema.compareTo(other.schema);
        order = order != 0 ? order : parent.compareTo(other.parent);
        order = order != 0 ? order : name.compareTo(other.name);
        order = order != 0 ? order : kind.compareTo(other.kind);
        return order != 0 ? order : argumentList().compareTo(other.argumentList());
    }

    @Override
    public String toString() {
        return kind.label() + " " + label();
    }

    /**
     * Written out, since ids are looked up all the time. A record's own methods go through method handles, which are slow
     * to link and, without the optimizing compiler that the command line forgoes, slow to run.
     */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ObjectId that
                && kind == that.kind
                && name.equals(that.name)
                && parent.equals(that.parent)
                && schema.equals(that.schema)
                && (arguments.isEmpty() ? that.arguments.isEmpty() : arguments.equals(that.arguments));
    }

    @Override
    public int hashCode() {
        return ((schema.hashCode() * Name.SPREAD + parent.hashCode()) * Name.SPREAD + name.hashCode()) * Name.SPREAD
                + kind.name().hashCode()
                + (arguments.isEmpty() ? 0 : arguments.hashCode());
    }
}

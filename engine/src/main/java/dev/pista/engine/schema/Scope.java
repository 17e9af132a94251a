package dev.pista.engine.schema;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which objects a plan, dump or comparison is about.
 *
 * @param schemas the first one qualifies bare names
 * @param include patterns for bare names: {@code *} and {@code ?}, or {@code /regex/}; none means all
 * @param enable types of object as {@code --enable} spells them; if there are any, {@code disable} does not count
 */
public record Scope(
        List<String> schemas,
        Set<Managed> managed,
        List<String> include,
        List<String> exclude,
        List<String> enable,
        List<String> disable,
        boolean skipPartitions) {
    /** What is dropped and dumped, or compared at all, only on request. */
    public enum Managed {
        ROUTINES,
        STORAGE_PARAMETERS,
        /** Grants, default privileges and declared owners. */
        GRANTS,
        /** Schemas, extensions, rules and the other kinds that no flag of its own names. */
        OTHER_KINDS
    }

    public Scope {
        schemas = List.copyOf(schemas);
        managed = Set.copyOf(managed);
        include = List.copyOf(include);
        exclude = List.copyOf(exclude);
        enable = List.copyOf(enable);
        disable = List.copyOf(disable);
    }

    public static Scope of(List<String> schemas, Set<Managed> managed) {
        return new Scope(schemas, managed, List.of(), List.of(), List.of(), List.of(), false);
    }

    public Scope withSchemas(List<String> others) {
        return new Scope(others, managed, include, exclude, enable, disable, skipPartitions);
    }

    public Scope managingAll() {
        return new Scope(schemas, EnumSet.allOf(Managed.class), include, exclude, enable, disable, skipPartitions);
    }

    public boolean manages(Managed what) {
        return managed.contains(what);
    }

    /** The path that files are read and steps are run under, unless a file sets its own. */
    public List<String> searchPath() {
        return Stream.concat(schemas.stream(), Stream.of("public")).distinct().toList();
    }
}

package dev.pista.engine.workflow.dump;

import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.mapping.SchemaMap;
import java.util.List;
import java.util.Set;

/**
 * What to dump, and how.
 *
 * @param scope in the database's names
 * @param searchPath what this reaches is printed without its schema inside definitions
 */
public record DumpOptions(Scope scope, List<String> searchPath, SchemaMap schemaMap, Set<Switch> switches) {
    /** Each is the flag of the same name. */
    public enum Switch {
        OMIT_SCHEMA,
        EXPLAIN,
        OMIT_PARTITION_CHILD_INDEX,
        SORT_BY_DEPS
    }

    public DumpOptions {
        searchPath = List.copyOf(searchPath);
        switches = Set.copyOf(switches);
    }

    /** As {@code pista dump} without further flags. */
    public static DumpOptions of(Scope scope) {
        return new DumpOptions(scope, List.of("public"), SchemaMap.NONE, Set.of());
    }

    public boolean has(Switch wanted) {
        return switches.contains(wanted);
    }
}

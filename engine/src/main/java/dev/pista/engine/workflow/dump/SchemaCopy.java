package dev.pista.engine.workflow.dump;

import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.View;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to build all that a snapshot holds in an empty database.
 *
 * @param statements one each, to be run in order in one session. Materialized views are left unfilled
 * @param creations the statement with which each object that stands alone comes into being
 * @param refreshes fill those that were populated, which fails if a query cannot cope with empty tables
 * @param roles that the statements name, and so must exist
 * @param tablespaces likewise
 */
public record SchemaCopy(
        List<String> statements,
        Map<String, ObjectId> creations,
        List<String> refreshes,
        Set<String> roles,
        Set<String> tablespaces) {

    /** The snapshot must have been read for planning. */
    public static SchemaCopy of(Snapshot snapshot) {
        Schema schema = snapshot.schema();
        Schema unfilled = schema.withObjects(
                schema.objects().stream().map(SchemaCopy::unfilled).toList());
        Set<ObjectId> all = schema.objects().stream().map(SchemaObject::id).collect(Collectors.toSet());
        List<DumpBlock> entries = LoadOrder.entries(
                new Contents(unfilled, all, true, snapshot.dependencies(), Map.of(), snapshot.server()), false);

        // The server prints every name with its schema, but has no way to do so for the operator behind NULLIF or IS
        // DISTINCT FROM.
        List<String> path = Stream.concat(
                        Stream.of("public"),
                        schema.all(Extension.class).stream().map(Extension::schema))
                .filter(name -> name != null && !name.equals("pg_catalog"))
                .distinct()
                .toList();
        List<String> statements = new ArrayList<>(List.of(Dumper.setSearchPath(path), Dumper.UNCHECKED_BODIES));
        Map<String, ObjectId> creations = new HashMap<>();
        List<String> refreshes = new ArrayList<>();
        for (DumpBlock entry : entries) {
            entry.lines().stream().filter(line -> !line.isEmpty()).forEach(statements::add);
            if (entry.heading() != null) {
                creations.put(entry.lines().get(0), entry.subject().id());
            }
            if (entry.heading() != null
                    && schema.get(entry.subject().id()) instanceof View view
                    && view.materialized()
                    && view.populated()) {
                refreshes.add("REFRESH MATERIALIZED VIEW " + view.name() + ";");
            }
        }
        return new SchemaCopy(
                List.copyOf(statements),
                Map.copyOf(creations),
                List.copyOf(refreshes),
                roles(schema),
                tablespaces(schema));
    }

    private static SchemaObject unfilled(SchemaObject object) {
        return object instanceof View view && view.materialized() ? view.withPopulated(false) : object;
    }

    private static Set<String> roles(Schema schema) {
        Set<String> roles = new TreeSet<>(schema.owners().values());
        schema.grants().values().forEach(grants -> grants.forEach(grant -> roles.add(grant.grantee())));
        schema.all(Policy.class).forEach(policy -> roles.addAll(policy.roles()));
        for (DefaultPrivileges privileges : schema.all(DefaultPrivileges.class)) {
            roles.add(privileges.role());
            privileges.grants().forEach(grant -> roles.add(grant.grantee()));
        }
        roles.removeIf(role -> role.equals(Grant.PUBLIC) || role.startsWith("pg_"));
        return Collections.unmodifiableSet(roles);
    }

    private static Set<String> tablespaces(Schema schema) {
        Set<String> tablespaces = new TreeSet<>();
        for (SchemaObject object : schema.objects()) {
            String tablespace = tablespace(object);
            if (tablespace != null && !tablespace.startsWith("pg_")) {
                tablespaces.add(tablespace);
            }
        }
        return Collections.unmodifiableSet(tablespaces);
    }

    private static @Nullable String tablespace(SchemaObject object) {
        if (object instanceof Table table) {
            return table.storage().tablespace();
        }
        if (object instanceof View view) {
            return view.storage().tablespace();
        }
        Index index = Indexes.of(object);
        return index == null ? null : index.shape().tablespace();
    }
}

package dev.pista.engine.model;

import java.util.List;

/**
 * What others get on the objects that a role creates.
 *
 * @param schema empty for the whole database, where the grants replace {@link Grant#builtIn}; in a schema they add to it
 * @param objects {@code TABLE}, {@code SEQUENCE}, {@code ROUTINE}, {@code TYPE} or {@code SCHEMA}
 * @param grants sorted, without the role's own
 */
public record DefaultPrivileges(String role, String schema, Kind objects, List<Grant> grants) implements SchemaObject {
    public DefaultPrivileges {
        grants = List.copyOf(grants);
    }

    /** The id's name is the word that {@code ALTER DEFAULT PRIVILEGES} uses. */
    @Override
    public ObjectId id() {
        String word = objects == Kind.ROUTINE ? "FUNCTIONS" : objects.name() + "S";
        return new ObjectId(Kind.DEFAULT_PRIVILEGES, schema, role, word, List.of());
    }
}

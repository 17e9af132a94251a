package dev.pista.engine.schema;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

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

    /** What others get on an object when the role creates it in a database. */
    public static List<Grant> grantsOnNew(ObjectId id, String role, Schema database) {
        Kind kind = id.kind() == Kind.VIEW ? Kind.TABLE : id.kind();
        Function<String, Optional<List<Grant>>> inSchema =
                schema -> Optional.ofNullable(database.get(new DefaultPrivileges(role, schema, kind, List.of()).id()))
                        .map(defaults -> ((DefaultPrivileges) defaults).grants());
        Stream<Grant> added =
                id.schema().isEmpty() ? Stream.empty() : inSchema.apply(id.schema()).orElse(List.of()).stream();
        return Stream.concat(inSchema.apply("").orElse(Grant.builtIn(kind)).stream(), added)
                .distinct()
                .sorted()
                .toList();
    }

    /** The entry with this id, without grants. */
    public static DefaultPrivileges empty(ObjectId id) {
        return Stream.of(Kind.TABLE, Kind.SEQUENCE, Kind.ROUTINE, Kind.TYPE, Kind.SCHEMA)
                .map(kind -> new DefaultPrivileges(id.parent(), id.schema(), kind, List.of()))
                .filter(entry -> entry.id().equals(id))
                .findFirst()
                .orElseThrow();
    }

    /** The id's name is the word that {@code ALTER DEFAULT PRIVILEGES} uses. */
    @Override
    public ObjectId id() {
        String word = objects == Kind.ROUTINE ? "FUNCTIONS" : objects.name() + "S";
        return new ObjectId(Kind.DEFAULT_PRIVILEGES, schema, role, word, List.of());
    }
}

package dev.pista.engine.catalog;

import dev.pista.engine.model.Name;
import dev.pista.engine.model.TypeRef;
import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a server knows about the types that files use without declaring them. It is asked once, when first needed. */
public final class TypeFacts {
    /** The easiest way from one type to another. */
    public enum Cast {
        /** PostgreSQL converts by itself when it stores a value. */
        ASSIGNMENT,
        EXPLICIT,
        NONE
    }

    private static final String TYPE_NAME = """
            CASE WHEN %1$s.typnamespace <> 'pg_catalog'::regnamespace
                 THEN ARRAY[(SELECT nspname FROM pg_namespace WHERE oid = %1$s.typnamespace), %1$s.typname]::text[]
                 ELSE ARRAY['', trim('"' FROM format_type(%1$s.oid, NULL))] END""";
    private static final String QUERY = """
            SELECT %s, t.typstorage, t.typcategory, %s, c.castcontext,
                   (SELECT spcname FROM pg_tablespace s JOIN pg_database d ON s.oid = d.dattablespace
                    WHERE datname = current_database())
            FROM pg_type t LEFT JOIN pg_cast c ON c.castsource = t.oid LEFT JOIN pg_type u ON u.oid = c.casttarget
            WHERE t.typtype IN ('b', 'r', 'm', 'e') AND t.typcategory <> 'A'""".formatted(TYPE_NAME.formatted("t"), TYPE_NAME.formatted("u"));

    private static final Set<String> STRINGS = Set.of("text", "character varying", "character", "name");
    private static final List<Set<String>> FAMILIES = List.of(
            Set.of("smallint", "integer", "bigint", "numeric", "real", "double precision"),
            Set.of("date", "timestamp without time zone", "timestamp with time zone"),
            Set.of("time without time zone", "time with time zone"),
            Set.of("json", "jsonb"),
            Set.of("inet", "cidr"),
            Set.of("bit", "bit varying"));
    private static final Set<String> FIXED_LENGTH = Set.of(
            "smallint",
            "integer",
            "bigint",
            "real",
            "double precision",
            "boolean",
            "uuid",
            "money",
            "oid",
            "date",
            "interval",
            "timestamp without time zone",
            "timestamp with time zone",
            "time without time zone",
            "time with time zone");

    private record Loaded(
            Map<Name, String> storage, Set<Name> strings, Map<List<Name>, Cast> casts, String tablespace) {}

    private final @Nullable Connection connection;
    private @Nullable Loaded loaded;

    private TypeFacts(@Nullable Connection connection) {
        this.connection = connection;
    }

    public static TypeFacts of(Connection connection) {
        return new TypeFacts(connection);
    }

    /** What can be said of the common built-in types without a server. */
    public static TypeFacts builtIn() {
        return new TypeFacts(null);
    }

    /** Neither type may be a domain. */
    public Cast cast(TypeRef from, TypeRef to) {
        if (from.array() != to.array()) {
            return from.array()
                    ? (isString(to.name()) ? Cast.ASSIGNMENT : Cast.NONE)
                    : isString(from.name()) ? Cast.EXPLICIT : Cast.NONE;
        }
        Cast listed = loaded().casts().get(List.of(from.name(), to.name()));
        if (listed != null) {
            return listed;
        }
        if (from.name().equals(to.name())
                || isString(to.name())
                || (connection == null
                        && FAMILIES.stream()
                                .anyMatch(family -> family.contains(from.name().name())
                                        && family.contains(to.name().name())))) {
            return Cast.ASSIGNMENT;
        }
        return isString(from.name()) ? Cast.EXPLICIT : Cast.NONE;
    }

    /** The storage mode that a column of the type has unless it is told otherwise. */
    public String storage(TypeRef type) {
        String name = type.name().name();
        return loaded().storage()
                .getOrDefault(
                        type.name(),
                        FIXED_LENGTH.contains(name)
                                ? "PLAIN"
                                : Set.of("numeric", "inet", "cidr").contains(name) ? "MAIN" : "EXTENDED");
    }

    public String defaultTablespace() {
        return loaded().tablespace();
    }

    private boolean isString(Name type) {
        return loaded().strings().contains(type) || (type.schema().isEmpty() && STRINGS.contains(type.name()));
    }

    private Loaded loaded() {
        if (loaded == null) {
            loaded = connection == null ? new Loaded(Map.of(), Set.of(), Map.of(), "pg_default") : load(connection);
        }
        return loaded;
    }

    private static Loaded load(Connection connection) {
        Map<Name, String> storage = new HashMap<>();
        Set<Name> strings = new HashSet<>();
        Map<List<Name>, Cast> casts = new HashMap<>();
        String tablespace = "pg_default";
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(QUERY)) {
            while (rows.next()) {
                Name type = name(rows, 1);
                storage.put(
                        type,
                        switch (rows.getString(2)) {
                            case "p" -> "PLAIN";
                            case "m" -> "MAIN";
                            case "e" -> "EXTERNAL";
                            default -> "EXTENDED";
                        });
                if (rows.getString(3).equals("S")) {
                    strings.add(type);
                }
                if (rows.getString(5) != null) {
                    casts.put(
                            List.of(type, name(rows, 4)),
                            rows.getString(5).equals("e") ? Cast.EXPLICIT : Cast.ASSIGNMENT);
                }
                tablespace = rows.getString(6);
            }
        } catch (SQLException e) {
            throw new PistaException("failed to read the server's types: " + e.getMessage(), e);
        }
        return new Loaded(storage, strings, casts, tablespace);
    }

    private static Name name(ResultSet rows, int column) throws SQLException {
        String[] parts = (String[]) rows.getArray(column).getArray();
        return new Name(parts[0], parts[1]);
    }
}

package dev.pista.engine.catalog;

import dev.pista.engine.model.Attribute;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.TypeRef;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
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

    private static final String TYPES = """
            SELECT format_type(oid, NULL) AS type, typstorage, typcategory = 'S' AS string FROM pg_type
            WHERE typtype IN ('b', 'r', 'm', 'e') AND typcategory <> 'A'""";

    private static final String CASTS = """
            SELECT format_type(castsource, NULL) AS source, format_type(casttarget, NULL) AS target, castcontext FROM pg_cast""";

    private static final String TABLESPACE = """
            SELECT spcname FROM pg_tablespace s JOIN pg_database d ON s.oid = d.dattablespace WHERE datname = current_database()""";

    /** The snapshot holds only the types of the schemas that were read, and none of an extension. */
    private static final String PARTS = """
            SELECT format_type(t.oid, NULL) AS type, coalesce(a.attname, '') AS attribute,
                   coalesce(format_type(a.atttypid, a.atttypmod), format_type(t.typbasetype, t.typtypmod)) AS part
            FROM pg_type t
            LEFT JOIN pg_class c ON c.oid = t.typrelid
            LEFT JOIN pg_attribute a ON c.relkind = 'c' AND a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
            WHERE t.typtype = 'd' OR a.attname IS NOT NULL
            ORDER BY a.attnum""";

    /** A zone that only happens to be at UTC now, such as London in winter, does not count. */
    private static final String ALWAYS_UTC = """
            SELECT bool_and(extract(timezone FROM moment) = 0) AS utc
            FROM generate_series(timestamptz '1800-01-01 Z', timestamptz '2040-01-01 Z', interval '2400 hours') AS moment""";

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
            Map<Name, String> storage,
            Set<Name> strings,
            Map<List<TypeRef>, Cast> casts,
            Map<Name, List<Attribute>> parts,
            String tablespace) {}

    private final @Nullable Connection connection;
    private @Nullable Loaded loaded;
    private @Nullable Boolean alwaysUtc;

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
        Cast listed = loaded().casts().get(List.of(from.withoutModifier(), to.withoutModifier()));
        if (listed != null) {
            return listed;
        }
        if (from.array() && to.array()) {
            return cast(from.element(), to.element());
        }
        // Any value can be stored as its text, and any text can be read as a value on request.
        if (from.withoutModifier().equals(to.withoutModifier())
                || isString(to)
                || (connection == null && areKin(from, to))) {
            return Cast.ASSIGNMENT;
        }
        return isString(from) ? Cast.EXPLICIT : Cast.NONE;
    }

    private static boolean areKin(TypeRef one, TypeRef other) {
        return FAMILIES.stream()
                .anyMatch(family -> family.stream().anyMatch(one::isBuiltIn)
                        && family.stream().anyMatch(other::isBuiltIn));
    }

    /** The storage mode that a column of the type has unless it is told otherwise. */
    public String storage(TypeRef type) {
        String known = type.array() ? "EXTENDED" : loaded().storage().get(type.name());
        if (known != null) {
            return known;
        }
        if (FIXED_LENGTH.stream().anyMatch(type::isBuiltIn)) {
            return "PLAIN";
        }
        return Stream.of("numeric", "inet", "cidr").anyMatch(type::isBuiltIn) ? "MAIN" : "EXTENDED";
    }

    public String defaultTablespace() {
        return loaded().tablespace();
    }

    /** Whether {@code pg_cast} has a cast between the two. */
    public boolean listsCast(TypeRef from, TypeRef to) {
        return loaded().casts().containsKey(List.of(from.withoutModifier(), to.withoutModifier()));
    }

    /** The type right under a domain of the server; null for any other type. */
    public @Nullable TypeRef domainBase(Name type) {
        List<Attribute> parts = parts(type);
        return parts.size() == 1 && parts.get(0).name().isEmpty() ? parts.get(0).type() : null;
    }

    /** The attributes of a composite type of the server; null for any other type. */
    public @Nullable List<Attribute> attributes(Name type) {
        return parts(type).isEmpty() || domainBase(type) != null ? null : parts(type);
    }

    private List<Attribute> parts(Name type) {
        return type.schema().isEmpty() ? List.of() : loaded().parts().getOrDefault(type, List.of());
    }

    /** Whether {@code timestamp} and {@code timestamptz} store the same bytes in this session's time zone. */
    public boolean isTimeZoneAlwaysUtc() {
        if (alwaysUtc == null && connection != null) {
            Batch.ask(connection, "the time zone", List.of(new Query(ALWAYS_UTC, row -> alwaysUtc = row.flag("utc"))));
        }
        return Boolean.TRUE.equals(alwaysUtc);
    }

    public boolean isString(TypeRef type) {
        return (!type.array() && loaded().strings().contains(type.name()))
                || STRINGS.stream().anyMatch(type::isBuiltIn);
    }

    private Loaded loaded() {
        if (loaded == null) {
            loaded = connection == null
                    ? new Loaded(Map.of(), Set.of(), Map.of(), Map.of(), "pg_default")
                    : load(connection);
        }
        return loaded;
    }

    private static Loaded load(Connection connection) {
        Map<Name, String> storage = new HashMap<>();
        Set<Name> strings = new HashSet<>();
        Map<List<TypeRef>, Cast> casts = new HashMap<>();
        List<String> tablespace = new ArrayList<>();
        Query types = new Query(TYPES, row -> {
            Name type = Printed.type(row.text("type")).name();
            storage.put(type, ColumnReader.storageMode(row.code("typstorage")));
            if (row.flag("string")) {
                strings.add(type);
            }
        });
        Query listedCasts = new Query(
                CASTS,
                row -> casts.put(
                        List.of(Printed.type(row.text("source")), Printed.type(row.text("target"))),
                        row.code("castcontext") == 'e' ? Cast.EXPLICIT : Cast.ASSIGNMENT));
        Map<Name, List<Attribute>> parts = new HashMap<>();
        Query typeParts = new Query(
                PARTS,
                row -> parts.computeIfAbsent(Printed.type(row.text("type")).name(), type -> new ArrayList<>())
                        .add(new Attribute(row.text("attribute"), Printed.type(row.text("part")), null)));
        Batch.ask(
                connection,
                "the server's types",
                List.of(
                        types,
                        listedCasts,
                        typeParts,
                        new Query(TABLESPACE, row -> tablespace.add(row.text("spcname")))));
        return new Loaded(storage, strings, casts, parts, tablespace.get(0));
    }
}

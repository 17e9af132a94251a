package dev.pista.engine.catalog;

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
            Map<Name, String> storage, Set<Name> strings, Map<List<TypeRef>, Cast> casts, String tablespace) {}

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

    private boolean isString(TypeRef type) {
        return (!type.array() && loaded().strings().contains(type.name()))
                || STRINGS.stream().anyMatch(type::isBuiltIn);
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
        Batch.ask(
                connection,
                "the server's types",
                List.of(types, listedCasts, new Query(TABLESPACE, row -> tablespace.add(row.text("spcname")))));
        return new Loaded(storage, strings, casts, tablespace.get(0));
    }
}

package dev.pista.engine.database.catalog;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.TypeRef;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of {@link ServerFacts} that is about types and casts. The server is asked once, when first needed. */
public final class TypeFacts {
    /** The easiest way from one type to another. */
    public enum Cast {
        /** PostgreSQL converts by itself when it stores a value. */
        ASSIGNMENT,
        EXPLICIT,
        NONE
    }

    /**
     * A type of the server. The snapshot holds only those of the schemas that were read, and none of an extension.
     *
     * @param checks how many constraints a domain has
     */
    public record Described(char typtype, @Nullable Domain domain, int checks) {}

    /** @param indexMethods those that have a default operator class for the type */
    private record Traits(
            Described described, String storage, boolean string, boolean preferred, List<String> indexMethods) {}

    private record ListedCast(char context, boolean binary) {}

    /** No arrays, of which only two vector types have plain storage, and no row types of users' tables. */
    private static final String TYPES = """
            SELECT format_type(t.oid, NULL) AS type, typname, typtype, typstorage, typispreferred, typnotnull,
                   typcategory = 'S' AND typtype <> 'd' AS string,
                   CASE WHEN typtype = 'd' THEN format_type(typbasetype, typtypmod) END AS base,
                   CASE WHEN typtype = 'd' THEN pg_get_expr(typdefaultbin, 0) END AS default_value,
                   CASE WHEN typtype = 'd' THEN (SELECT count(*) FROM pg_constraint WHERE contypid = t.oid) END AS checks,
                   CASE WHEN typtype = 'd' THEN typcollation::regcollation END AS collation,
                   CASE WHEN typtype = 'b' THEN ARRAY(SELECT amname::text FROM pg_opclass JOIN pg_am a ON a.oid = opcmethod
                                                      WHERE opcintype = t.oid AND opcdefault) END AS methods
            FROM pg_type t LEFT JOIN pg_class c ON c.oid = t.typrelid
            WHERE (typcategory <> 'A' OR typtype = 'd' OR typstorage = 'p') AND t.oid <> 'record[]'::regtype
              AND (c.oid IS NULL OR c.relkind = 'c' OR t.oid < 16384)""";

    /** Every table has one, and hardly any is used. */
    private static final String ROW_TYPES =
            "SELECT nspname, typname FROM pg_type JOIN pg_namespace n ON n.oid = typnamespace WHERE typrelid <> 0";

    private static final String CASTS = """
            SELECT format_type(castsource, NULL) AS source, format_type(casttarget, NULL) AS target, castcontext,
                   castmethod = 'b' AS is_binary
            FROM pg_cast""";

    private static final String TABLESPACE = """
            SELECT spcname FROM pg_tablespace s JOIN pg_database d ON s.oid = d.dattablespace WHERE datname = current_database()""";

    private static final String ATTRIBUTES = """
            SELECT format_type(c.reltype, NULL) AS type, attname, format_type(atttypid, atttypmod) AS part
            FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
            WHERE c.relkind = 'c' ORDER BY attnum""";

    /** A zone that only happens to be at UTC now, such as London in winter, does not count. */
    private static final String ALWAYS_UTC = """
            (SELECT bool_and(extract(timezone FROM moment) = 0)
             FROM generate_series(timestamptz '1800-01-01 Z', timestamptz '2040-01-01 Z', interval '2400 hours') AS moment)""";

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

    private static final class Loaded {
        final Map<Name, Traits> types = new HashMap<>();
        final Map<String, Name> builtInAliases = new HashMap<>();
        final Map<List<TypeRef>, ListedCast> casts = new LinkedHashMap<>();
        final Map<Name, List<Attribute>> attributes = new HashMap<>();
        String tablespace = "pg_default";
    }

    private static final Loaded NOTHING = new Loaded();

    private final ServerFacts server;
    private @Nullable Loaded loaded;

    TypeFacts(ServerFacts server) {
        this.server = server;
    }

    /** Null if the server has no such type. */
    public @Nullable Described describe(Name type) {
        Traits traits = loaded().types.get(type);
        return traits != null
                ? traits.described()
                : server.ask(
                                "the server's types",
                                ROW_TYPES,
                                row -> Map.entry(
                                        new Name(row.text("nspname"), row.text("typname")),
                                        new Described('c', null, 0)))
                        .get(type);
    }

    /** The model's name for a built-in type that is spelt as in {@code pg_type}, such as {@code int4}. */
    public @Nullable Name builtIn(String internalName) {
        return loaded().builtInAliases.get(internalName);
    }

    /** Neither type may be a domain. */
    public Cast cast(TypeRef from, TypeRef to) {
        ListedCast listed = listed(from, to);
        if (listed != null) {
            return listed.context() == 'e' ? Cast.EXPLICIT : Cast.ASSIGNMENT;
        }
        if (from.array() && to.array()) {
            return cast(from.element(), to.element());
        }
        // Any value can be stored as its text, and any text can be read as a value on request.
        if (from.withoutModifier().equals(to.withoutModifier())
                || isString(to)
                || (server.isOffline() && areKin(from, to))) {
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
        if (type.array()) {
            return "EXTENDED";
        }
        Traits known = loaded().types.get(type.name());
        if (known != null) {
            return known.storage();
        }
        if (FIXED_LENGTH.stream().anyMatch(type::isBuiltIn)) {
            return "PLAIN";
        }
        return Stream.of("numeric", "inet", "cidr").anyMatch(type::isBuiltIn) ? "MAIN" : "EXTENDED";
    }

    public String defaultTablespace() {
        return loaded().tablespace;
    }

    /** Whether a cast between the two leaves the bytes as they are. */
    public boolean isBinaryCoercible(Name from, Name to) {
        ListedCast listed = listed(new TypeRef(from, "", false), new TypeRef(to, "", false));
        return listed != null && listed.binary();
    }

    /** The type whose default operator class an index takes for a column: {@code text} for a {@code varchar}. */
    public Name indexedAs(Name type, String method) {
        if (hasClass(type, method)) {
            return type;
        }
        return loaded().casts.entrySet().stream()
                .filter(cast -> cast.getValue().equals(new ListedCast('i', true))
                        && cast.getKey().get(0).name().equals(type))
                .map(cast -> cast.getKey().get(1).name())
                .filter(other -> hasClass(other, method))
                .max(Comparator.comparing(
                        other -> requireNonNull(loaded().types.get(other)).preferred()))
                .orElse(type);
    }

    /** The type right under a domain of the server; null for any other type. */
    public @Nullable TypeRef domainBase(Name type) {
        Traits traits = type.schema().isEmpty() ? null : loaded().types.get(type);
        Domain domain = traits == null ? null : traits.described().domain();
        return domain == null ? null : domain.base();
    }

    /** The attributes of a composite type of the server; null for any other type. */
    public @Nullable List<Attribute> attributes(Name type) {
        return type.schema().isEmpty() ? null : loaded().attributes.get(type);
    }

    /** Whether {@code timestamp} and {@code timestamptz} store the same bytes in this session's time zone. */
    public boolean isTimeZoneAlwaysUtc() {
        return server.holds("the time zone", ALWAYS_UTC);
    }

    public boolean isString(TypeRef type) {
        Traits traits = type.array() ? null : loaded().types.get(type.name());
        return traits != null ? traits.string() : STRINGS.stream().anyMatch(type::isBuiltIn);
    }

    private boolean hasClass(Name type, String method) {
        Traits traits = loaded().types.get(type);
        return traits != null && traits.indexMethods().contains(method);
    }

    private @Nullable ListedCast listed(TypeRef from, TypeRef to) {
        return loaded().casts.get(List.of(from.withoutModifier(), to.withoutModifier()));
    }

    private Loaded loaded() {
        if (loaded == null) {
            loaded = server.isOffline() ? NOTHING : load();
        }
        return loaded;
    }

    private Loaded load() {
        Loaded found = new Loaded();
        Query types = new Query(TYPES, row -> {
            Name name = type(row, "type").name();
            found.types.put(name, traits(name, row));
            if (name.schema().isEmpty()) {
                found.builtInAliases.put(row.text("typname"), name);
            }
        });
        Query casts = new Query(
                CASTS,
                row -> found.casts.put(
                        List.of(type(row, "source"), type(row, "target")),
                        new ListedCast(row.code("castcontext"), row.flag("is_binary"))));
        Query attributes = new Query(
                ATTRIBUTES,
                row -> found.attributes
                        .computeIfAbsent(type(row, "type").name(), type -> new ArrayList<>())
                        .add(new Attribute(row.text("attname"), type(row, "part"), null)));
        Query tablespace = new Query(TABLESPACE, row -> found.tablespace = row.text("spcname"));
        Batch.ask(server.connection(), "the server's types", List.of(types, casts, attributes, tablespace));
        return found;
    }

    private static Traits traits(Name name, Row row) throws SQLException {
        Domain domain = row.code("typtype") != 'd'
                ? null
                : new Domain(
                        name,
                        type(row, "base"),
                        row.optionalName("collation"),
                        row.optionalExpression("default_value"),
                        row.flag("typnotnull"));
        return new Traits(
                new Described(row.code("typtype"), domain, row.integer("checks")),
                ColumnReader.storageMode(row.code("typstorage")),
                row.flag("string"),
                row.flag("typispreferred"),
                row.texts("methods"));
    }

    private static TypeRef type(Row row, String column) throws SQLException {
        return Printed.type(row.text(column));
    }
}

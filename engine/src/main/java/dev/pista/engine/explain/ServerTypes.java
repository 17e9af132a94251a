package dev.pista.engine.explain;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.model.Domain;
import dev.pista.engine.model.Expression;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.TypeRef;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The server's types, the casts between them that change no bytes, and the types that indexes have a class for. */
final class ServerTypes {
    static final ServerTypes NONE = new ServerTypes();

    /** A type. A domain comes with its definition and the number of its checks. */
    record Described(
            KnownType.Form form,
            boolean preferred,
            @Nullable Domain domain,
            int checks) {}

    private static final String QUERY = """
            WITH named AS MATERIALIZED (
              SELECT t.oid, CASE WHEN n.nspname = 'pg_catalog'
                                 THEN ARRAY['', trim('"' FROM format_type(t.oid, NULL))]
                                 ELSE ARRAY[n.nspname, t.typname]::text[] END AS name
              FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace
              WHERE t.typcategory <> 'A' OR t.typtype = 'd')
            SELECT named.name, t.typname, t.typtype, t.typispreferred, t.typnotnull,
                   base.name AS base, b.typcategory = 'A' AND b.typtype <> 'd' AS base_is_array,
                   CASE WHEN t.typtypmod >= 0 THEN format_type(base.oid, t.typtypmod) END AS base_spelt,
                   CASE WHEN t.typtype = 'd' THEN pg_get_expr(t.typdefaultbin, 0) END AS default_value,
                   CASE WHEN t.typtype = 'd' THEN (SELECT count(*) FROM pg_constraint WHERE contypid = t.oid) END AS checks,
                   (SELECT ARRAY[CASE WHEN n.nspname = 'pg_catalog' THEN '' ELSE n.nspname END, collname]::text[]
                    FROM pg_collation c JOIN pg_namespace n ON n.oid = c.collnamespace
                    WHERE t.typtype = 'd' AND c.oid = t.typcollation) AS collation,
                   t.oid,
                   CASE WHEN t.typtype = 'b' THEN
                     ARRAY(SELECT casttarget::int8 FROM pg_cast WHERE castsource = t.oid AND castmethod = 'b') END AS relabels,
                   CASE WHEN t.typtype = 'b' THEN
                     ARRAY(SELECT casttarget::int8 FROM pg_cast
                           WHERE castsource = t.oid AND castmethod = 'b' AND castcontext = 'i') END AS implicit_relabels,
                   CASE WHEN t.typtype = 'b' THEN
                     ARRAY(SELECT amname::text FROM pg_opclass JOIN pg_am a ON a.oid = opcmethod
                           WHERE opcintype = t.oid AND opcdefault) END AS methods
            FROM named JOIN pg_type t ON t.oid = named.oid
            LEFT JOIN pg_type b ON b.oid = t.typbasetype
            LEFT JOIN named base
              ON base.oid = CASE WHEN b.typcategory = 'A' AND b.typtype <> 'd' THEN b.typelem ELSE b.oid END
            WHERE (t.typrelid <> 0 AND t.oid >= 16384) = %s""";

    static final String WITHOUT_ROW_TYPES = QUERY.formatted(false);

    /** Every table has one, and hardly any is used. */
    static final String ROW_TYPES = QUERY.formatted(true);

    private static final Pattern MODIFIER = Pattern.compile("(?<=^interval).*|\\([^()]*\\)");

    private final Map<Name, Described> types = new HashMap<>();
    private final Map<String, Name> builtInAliases = new HashMap<>();
    private final Map<Long, Name> byOid = new HashMap<>();
    private final Map<Name, List<Long>> relabels = new HashMap<>();
    private final Map<Name, List<Long>> implicitRelabels = new HashMap<>();
    private final Map<Name, List<String>> indexMethods = new HashMap<>();

    private ServerTypes() {}

    static ServerTypes read(ResultSet rows) throws SQLException {
        ServerTypes types = new ServerTypes();
        while (rows.next()) {
            types.add(rows);
        }
        return types;
    }

    @Nullable
    Described type(Name name) {
        return types.get(name);
    }

    /** The model's name for a built-in type that is spelt as in {@code pg_type}, such as {@code int4}. */
    @Nullable
    Name builtIn(String internalName) {
        return builtInAliases.get(internalName);
    }

    boolean isBinaryCoercible(Name from, Name to) {
        return relabels.getOrDefault(from, List.of()).stream().map(byOid::get).anyMatch(to::equals);
    }

    /** The type whose default operator class an index takes for a column: {@code text} for a {@code varchar}. */
    Name indexedAs(Name type, String method) {
        if (hasClass(type, method)) {
            return type;
        }
        return implicitRelabels.getOrDefault(type, List.of()).stream()
                .map(byOid::get)
                .filter(other -> other != null && hasClass(other, method))
                .max(Comparator.comparing(
                        other -> requireNonNull(types.get(other)).preferred()))
                .orElse(type);
    }

    private boolean hasClass(Name type, String method) {
        return indexMethods.getOrDefault(type, List.of()).contains(method);
    }

    private void add(ResultSet row) throws SQLException {
        Name name = requireNonNull(name(row, "name"));
        KnownType.Form form = switch (row.getString("typtype")) {
            case "d" -> KnownType.Form.DOMAIN;
            case "c" -> KnownType.Form.COMPOSITE;
            case "e", "r", "m" -> KnownType.Form.ENUM_OR_RANGE;
            default -> KnownType.Form.PLAIN;
        };
        Domain domain = form == KnownType.Form.DOMAIN ? domain(name, row) : null;
        types.put(name, new Described(form, row.getBoolean("typispreferred"), domain, row.getInt("checks")));
        byOid.put(row.getLong("oid"), name);
        if (name.schema().isEmpty()) {
            builtInAliases.put(row.getString("typname"), name);
        }
        Array methods = row.getArray("methods");
        if (methods != null) {
            indexMethods.put(name, List.of((String[]) methods.getArray()));
            relabels.put(name, List.of((Long[]) row.getArray("relabels").getArray()));
            implicitRelabels.put(
                    name, List.of((Long[]) row.getArray("implicit_relabels").getArray()));
        }
    }

    private static Domain domain(Name name, ResultSet row) throws SQLException {
        Matcher modifier = MODIFIER.matcher(Objects.toString(row.getString("base_spelt"), ""));
        TypeRef base = new TypeRef(
                Objects.requireNonNullElse(name(row, "base"), TypeRef.TEXT.name()),
                modifier.find() ? modifier.group() : "",
                row.getBoolean("base_is_array"));
        String value = row.getString("default_value");
        return new Domain(
                name,
                base,
                name(row, "collation"),
                value == null ? null : new Expression(value),
                row.getBoolean("typnotnull"));
    }

    private static @Nullable Name name(ResultSet row, String column) throws SQLException {
        Array array = row.getArray(column);
        if (array == null) {
            return null;
        }
        String[] parts = (String[]) array.getArray();
        return new Name(parts[0], parts[1]);
    }
}

package dev.pista.engine.schema;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.syntax.Node;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The types that every supported server has, so that their names need no look-up. */
public final class BuiltInTypes {
    /** From the names in {@code pg_type} to those that {@code format_type} prints, where they differ. */
    private static final Map<String, String> PRINTED = Map.ofEntries(
            Map.entry("int2", "smallint"),
            Map.entry("int4", "integer"),
            Map.entry("int8", "bigint"),
            Map.entry("float4", "real"),
            Map.entry("float8", "double precision"),
            Map.entry("bool", "boolean"),
            Map.entry("bpchar", "character"),
            Map.entry("varchar", "character varying"),
            Map.entry("varbit", "bit varying"),
            Map.entry("time", "time without time zone"),
            Map.entry("timetz", "time with time zone"),
            Map.entry("timestamp", "timestamp without time zone"),
            Map.entry("timestamptz", "timestamp with time zone"));

    private static final Map<String, String> STORED =
            PRINTED.keySet().stream().collect(toMap(PRINTED::get, name -> name));

    private static final Set<String> OTHERS = Keywords.words("""
            aclitem any anyarray anycompatible anycompatiblearray anycompatiblemultirange anycompatiblenonarray
            anycompatiblerange anyelement anyenum anymultirange anynonarray anyrange bit box bytea char cid cidr circle
            cstring date datemultirange daterange event_trigger fdw_handler inet int2vector int4multirange int4range
            int8multirange int8range internal interval json jsonb jsonpath line lseg macaddr macaddr8 money name numeric
            nummultirange numrange oid oidvector path pg_lsn pg_snapshot point polygon record refcursor regclass
            regcollation regconfig regdictionary regnamespace regoper regoperator regproc regprocedure regrole regtype
            text tid trigger tsmultirange tsquery tsrange tstzmultirange tstzrange tsvector txid_snapshot uuid void xid
            xid8 xml""");

    private static final Map<String, String> SERIALS = Map.of(
            "serial",
            "integer",
            "serial4",
            "integer",
            "bigserial",
            "bigint",
            "serial8",
            "bigint",
            "smallserial",
            "smallint",
            "serial2",
            "smallint");

    private BuiltInTypes() {}

    /** The name in {@code pg_type} for an unquoted word. */
    public static String unalias(String word) {
        return requireNonNullElse(Keywords.typeName(word), word);
    }

    /** The printed name for a name in {@code pg_type}; null if it is not one of these. */
    public static @Nullable String printed(String name) {
        return OTHERS.contains(name) ? name : PRINTED.get(name);
    }

    /** The type that a text names. The function resolves a name that is not built in. */
    public static TypeRef read(Node.Type type, UnaryOperator<Name> resolve) {
        Name written = type.written() == null ? new Name("pg_catalog", type.name()) : Name.of(type.written());
        String printed = printed(type.name());
        // A table may have a built-in type's name, but that type comes first on every search path.
        boolean builtIn = written.schema().isEmpty()
                ? printed != null || type.name().equals("unknown")
                : written.schema().equals("pg_catalog");
        Name name = builtIn ? Name.bare(requireNonNullElse(printed, type.name())) : resolve.apply(written);
        return new TypeRef(name, type.modifier(), type.array());
    }

    /** The name in {@code pg_type} for a printed name. */
    public static String stored(String printed) {
        return STORED.getOrDefault(printed, printed);
    }

    /** The integer type behind a serial pseudo-type, or null. */
    public static @Nullable String serial(String name) {
        return SERIALS.get(name);
    }
}

package dev.pista.engine.text;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keywords of PostgreSQL 14 to 18 that restrict names, as {@code pg_get_keywords()} classes them. */
public final class Keywords {
    private static final Set<String> RESERVED = words("""
            all analyse analyze and any array as asc asymmetric authorization binary both case cast check collate
            collation column concurrently constraint create cross current_catalog current_date current_role
            current_schema current_time current_timestamp current_user default deferrable desc distinct do else end
            except false fetch for foreign freeze from full grant group having ilike in initially inner intersect
            into is isnull join lateral leading left like limit localtime localtimestamp natural not notnull null
            offset on only or order outer overlaps placing primary references returning right select session_user
            similar some symmetric system_user table tablesample then to trailing true union unique user using
            variadic verbose when where window with""");

    private static final Set<String> COLUMN_NAME_ONLY = words("""
            between bigint bit boolean char character coalesce dec decimal exists extract float greatest grouping
            inout int integer interval json json_array json_arrayagg json_exists json_object json_objectagg
            json_query json_scalar json_serialize json_table json_value least merge_action national nchar none
            normalize nullif numeric out overlay position precision real row setof smallint substring time
            timestamp treat trim values varchar xmlattributes xmlconcat xmlelement xmlexists xmlforest
            xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable""");

    private static final Set<String> VALUES = words("""
            null true false default current_date current_time current_timestamp localtime localtimestamp current_user
            current_role session_user system_user user current_schema current_catalog""");

    /** From the one-word types of SQL to their names in {@code pg_type}. */
    private static final Map<String, String> TYPES = Map.ofEntries(
            Map.entry("int", "int4"),
            Map.entry("integer", "int4"),
            Map.entry("smallint", "int2"),
            Map.entry("bigint", "int8"),
            Map.entry("real", "float4"),
            Map.entry("float", "float8"),
            Map.entry("boolean", "bool"),
            Map.entry("dec", "numeric"),
            Map.entry("decimal", "numeric"),
            Map.entry("numeric", "numeric"));

    private Keywords() {}

    /** Whether the lower-case word needs quotes to name a table or a column. */
    public static boolean isReserved(String word) {
        return RESERVED.contains(word);
    }

    /** Whether the lower-case word may name a table or a column, but needs quotes to name a function or a type. */
    public static boolean isColumnNameOnly(String word) {
        return COLUMN_NAME_ONLY.contains(word);
    }

    /** Whether the lower-case word stands for a value by itself, as {@code current_date} does. */
    public static boolean isValue(String word) {
        return VALUES.contains(word);
    }

    /** The name in {@code pg_type} of the type that the lower-case keyword spells; null for any other word. */
    public static @Nullable String typeName(String word) {
        return TYPES.get(word);
    }

    /** A set of words, written with one space or line break between each two. */
    public static Set<String> words(String text) {
        return Set.of(text.replace('\n', ' ').split(" ", -1));
    }
}

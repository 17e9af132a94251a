package dev.pista.engine.text;

import java.util.Set;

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

    private Keywords() {}

    /** Whether the lower-case word needs quotes to name a table or a column. */
    public static boolean isReserved(String word) {
        return RESERVED.contains(word);
    }

    /** Whether the lower-case word may name a table or a column, but needs quotes to name a function or a type. */
    public static boolean isColumnNameOnly(String word) {
        return COLUMN_NAME_ONLY.contains(word);
    }

    private static Set<String> words(String text) {
        return Set.of(text.replace('\n', ' ').split(" ", -1));
    }
}

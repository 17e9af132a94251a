package dev.pista.engine.catalog;

import dev.pista.engine.text.Diagnostic;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds what the model cannot hold, so that it is never passed over in silence. */
final class UnreadObjects {
    /** Each branch gives an object and, unless all of it is left out, what about it is. */
    private static final String OBJECTS = """
            SELECT pg_describe_object(catalog, oid, part) AS object, aspect FROM (
                SELECT tableoid, oid, 0, NULL FROM pg_type WHERE typnamespace = :asked AND typtype IN ('b', 'p') AND typelem = 0
                UNION ALL SELECT tableoid, oid, 0, NULL FROM pg_conversion WHERE connamespace = :asked
                UNION ALL SELECT tableoid, oid, 0, NULL FROM pg_language WHERE oid >= 16384
                UNION ALL SELECT tableoid, oid, 0, NULL FROM pg_am WHERE oid >= 16384
                UNION ALL SELECT tableoid, oid, 0, NULL FROM pg_transform
                UNION ALL SELECT 'pg_user_mapping'::regclass, umid, 0, NULL FROM pg_user_mappings
                UNION ALL SELECT tableoid, oid, 0, NULL FROM pg_default_acl WHERE defaclobjtype NOT IN ('r', 'S', 'f', 'T', 'n')
                UNION ALL SELECT tableoid, oid, 0, 'the TRANSFORM clause' FROM pg_proc WHERE pronamespace = :asked AND protrftypes IS NOT NULL
                UNION ALL SELECT classoid, objoid, objsubid, 'the security label' FROM pg_seclabel
                UNION ALL SELECT tableoid, oid, 0, CASE WHEN convalidated THEN 'NO INHERIT' ELSE 'the unvalidated NOT NULL' END
                    FROM pg_constraint WHERE connamespace = :asked AND contype = 'n' AND (connoinherit OR NOT convalidated)
                UNION ALL SELECT t.tableoid, t.oid, 0, 'the enabled state'
                    FROM pg_trigger t JOIN pg_trigger parent ON parent.oid = t.tgparentid JOIN pg_class c ON c.oid = t.tgrelid
                    WHERE c.relnamespace = :asked AND t.tgparentid <> 0 AND t.tgenabled <> parent.tgenabled
                UNION ALL SELECT c.tableoid, c.oid, 0, 'the statistics target'
                    FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
                    WHERE c.relnamespace = :asked AND i.indexprs IS NOT NULL
                      AND EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attstattarget >= 0)
                UNION ALL SELECT tableoid, oid, 0, 'a privilege withheld from the owner'
                    FROM pg_class WHERE relnamespace = :asked AND relacl IS NOT NULL
                    AND NOT relacl @> (acldefault(CASE relkind WHEN 'S' THEN 's' ELSE 'r' END::"char", relowner))[1]
                UNION ALL SELECT tableoid, oid, 0, 'the grantor of a privilege'
                    FROM pg_class WHERE relnamespace = :asked AND cardinality(relacl) > 0
                    AND EXISTS (SELECT FROM aclexplode(relacl) WHERE grantor <> relowner)
                UNION ALL SELECT c.tableoid, c.oid, a.attnum, 'the statistics target'
                    FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
                    WHERE c.relnamespace = :asked AND c.relkind = 'm' AND a.attnum > 0 AND a.attstattarget >= 0
            ) unread(catalog, oid, part, aspect)
            WHERE NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid) = (catalog, unread.oid) AND deptype IN ('e', 'i'))
            UNION ALL SELECT 'subscription ' || subname, NULL FROM pg_subscription
                WHERE subdbid = (SELECT oid FROM pg_database WHERE datname = current_database())
            ORDER BY 1, 2""";

    private final List<Diagnostic> warnings = new ArrayList<>();

    Query query(Set<Long> askedSchemas) {
        return new Query(OBJECTS.replace(":asked", Reading.anyOf(askedSchemas)), row -> {
            String aspect = row.optionalText("aspect");
            String subject = (aspect == null ? "" : aspect + " of ") + row.text("object");
            warnings.add(Diagnostic.warning(subject + " is not supported: it is neither compared nor dumped", null));
        });
    }

    List<Diagnostic> warnings() {
        return List.copyOf(warnings);
    }
}

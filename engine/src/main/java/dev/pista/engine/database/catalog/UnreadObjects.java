package dev.pista.engine.database.catalog;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds what the model cannot hold, so that it is never passed over in silence. */
final class UnreadObjects {
    /** Whatever has had a {@code GRANT} or {@code REVOKE}, with the privileges that it would have without one. */
    private static final String GRANTED = """
            WITH granted AS MATERIALIZED (
                SELECT *, acldefault(kind::"char", owner) AS usual FROM (
                    SELECT tableoid, oid, 0, relnamespace, relowner, relacl, CASE relkind WHEN 'S' THEN 's' ELSE 'r' END FROM pg_class
                    UNION ALL SELECT c.tableoid, c.oid, a.attnum, c.relnamespace, c.relowner, a.attacl, 'c'
                        FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid WHERE NOT a.attisdropped
                    UNION ALL SELECT tableoid, oid, 0, pronamespace, proowner, proacl, 'f' FROM pg_proc
                    UNION ALL SELECT tableoid, oid, 0, typnamespace, typowner, typacl, 'T' FROM pg_type
                    UNION ALL SELECT tableoid, oid, 0, oid, nspowner, nspacl, 'n' FROM pg_namespace
                    UNION ALL SELECT tableoid, oid, 0, 'pg_catalog'::regnamespace::oid, lanowner, lanacl, 'l' FROM pg_language
                    UNION ALL SELECT tableoid, oid, 0, 0, fdwowner, fdwacl, 'F' FROM pg_foreign_data_wrapper
                    UNION ALL SELECT tableoid, oid, 0, 0, srvowner, srvacl, 'S' FROM pg_foreign_server
                    UNION ALL SELECT tableoid, oid, 0, 0, defaclrole, defaclacl, replace(defaclobjtype::text, 'S', 's')
                        FROM pg_default_acl WHERE defaclnamespace = 0
                ) object(catalog, oid, part, schema, owner, acl, kind)
                WHERE acl IS NOT NULL AND (schema = :asked OR schema IN (0, 'pg_catalog'::regnamespace::oid)))
            """;

    /** Each branch gives an object and, unless all of it is left out, what about it is. */
    private static final String OBJECTS = """
            SELECT tableoid, oid, 0, NULL FROM pg_type
                WHERE typnamespace = :asked AND typtype IN ('b', 'p') AND (typelem = 0 OR typarray <> 0)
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
            UNION ALL SELECT k.tableoid, k.oid, 0, 'the comment'
                FROM pg_description d JOIN pg_constraint k ON k.oid = d.objoid AND d.classoid = 'pg_constraint'::regclass
                WHERE k.connamespace = :asked
                  AND (k.contype = 't' OR k.contype IN ('c', 'n') AND NOT k.conislocal OR k.contype = 'f' AND k.conparentid <> 0
                       OR k.contype = 'n' AND (k.conrelid = 0 OR NOT k.convalidated
                           OR right(rtrim(k.conname, '0123456789'), 9) = '_not_null'
                           OR EXISTS (SELECT FROM pg_class c WHERE c.oid = k.conrelid AND c.relispartition)))
            UNION ALL SELECT t.tableoid, t.oid, 0, aspect
                FROM pg_trigger t JOIN pg_trigger parent ON parent.oid = t.tgparentid JOIN pg_class c ON c.oid = t.tgrelid,
                LATERAL (SELECT 'the enabled state' WHERE t.tgenabled <> parent.tgenabled
                         UNION ALL SELECT 'the comment' FROM pg_description WHERE (objoid, classoid) = (t.oid, t.tableoid)) own(aspect)
                WHERE c.relnamespace = :asked AND t.tgparentid <> 0
            UNION ALL SELECT c.tableoid, c.oid, 0, 'the statistics target'
                FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
                WHERE c.relnamespace = :asked AND i.indisexclusion
                  AND EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attstattarget >= 0)
            UNION ALL SELECT d.classid, d.objid, 0, 'DEPENDS ON EXTENSION ' || quote_ident(e.extname)
                FROM pg_extension e JOIN pg_depend d ON (d.refclassid, d.refobjid) = ('pg_extension'::regclass, e.oid)
                WHERE d.deptype = 'x'
            UNION ALL SELECT c.tableoid, c.oid, 0, CASE WHEN h.inhdetachpending THEN 'the unfinished DETACH' ELSE 'the access method' END
                FROM pg_inherits h JOIN pg_class c ON c.oid = h.inhrelid JOIN pg_class parent ON parent.oid = h.inhparent
                WHERE c.relnamespace = :asked AND parent.relkind = 'p'
                  AND (h.inhdetachpending OR parent.relam >= 16384 AND c.relam < 16384 AND c.relkind <> 'f')
            UNION ALL SELECT catalog, oid, part, 'a privilege withheld from the owner' FROM granted
                WHERE schema <> 'pg_catalog'::regnamespace AND part = 0 AND NOT acl @> usual[array_upper(usual, 1)]
            UNION ALL SELECT catalog, oid, part, 'the grantor of a privilege' FROM granted
                WHERE schema <> 'pg_catalog'::regnamespace AND cardinality(acl) > 0
                  AND EXISTS (SELECT FROM aclexplode(acl) WHERE grantor <> owner)
            UNION ALL SELECT catalog, oid, part, 'a privilege' FROM granted WHERE schema = :asked AND part < 0
            """;

    /**
     * An identity's sequence is internal to its column, so it needs a branch of its own. Before PostgreSQL 15 it was
     * always logged.
     */
    private static final String IDENTITY_LOGGING = """
            UNION ALL SELECT 'the ' || CASE s.relpersistence WHEN 'u' THEN 'UNLOGGED' ELSE 'LOGGED' END || ' setting of '
                             || pg_describe_object(s.tableoid, s.oid, 0), s.tableoid, s.oid, 0, false
                FROM pg_class s JOIN pg_depend d ON (d.classid, d.objid) = ('pg_class'::regclass, s.oid) AND d.deptype = 'i'
                JOIN pg_class c ON c.oid = d.refobjid
                WHERE s.relnamespace = :asked AND s.relkind = 'S' AND s.relpersistence <> c.relpersistence
                  AND EXISTS (SELECT FROM pg_class WHERE relpersistence = 'u')
            """;

    /** As in {@code pg_dump}, only what differs from the installed state counts. One grant can reach a thousand functions. */
    private static final String OUTSIDE_PRIVILEGES = """
            UNION ALL SELECT 'a change to the privileges on ' || min(pg_describe_object(g.catalog, g.oid, g.part))
                             || CASE count(*) WHEN 1 THEN '' ELSE ' and on ' || count(*) - 1 || ' more' END
                             || coalesce(' of extension ' || quote_ident(e.extname), ''),
                             'pg_extension'::regclass, e.oid, 0, true
                FROM granted g
                LEFT JOIN pg_init_privs i ON (i.classoid, i.objoid, i.objsubid) = (g.catalog, g.oid, g.part)
                LEFT JOIN (pg_extension e JOIN pg_depend d ON (d.refclassid, d.refobjid) = ('pg_extension'::regclass, e.oid) AND d.deptype = 'e')
                    ON (d.classid, d.objid) = (g.catalog, g.oid)
                WHERE (e.oid IS NOT NULL OR g.schema = 'pg_catalog'::regnamespace)
                  AND NOT (g.acl @> coalesce(i.initprivs, g.usual) AND g.acl <@ coalesce(i.initprivs, g.usual))
                GROUP BY e.oid, e.extname
            """;

    /** A partition's copy of a trigger or foreign key comes and goes with the original, which is then its holder. */
    private static final String QUERY = GRANTED + """
            SELECT coalesce(aspect || ' of ', '') || pg_describe_object(catalog, oid, part) AS what, catalog,
                   coalesce((SELECT min(refobjid) FROM pg_depend
                             WHERE (classid, objid, refclassid) = (catalog, unread.oid, catalog) AND deptype = 'P'
                               AND catalog <> 'pg_class'::regclass), oid) AS oid,
                   part, false AS outside
            FROM (%s) unread(catalog, oid, part, aspect)
            WHERE NOT EXISTS (
                SELECT FROM pg_depend WHERE (classid, objid) = (catalog, unread.oid) AND objsubid = 0
                AND (deptype = 'e' OR deptype = 'i' AND aspect IS NULL))
            UNION ALL SELECT 'subscription ' || subname, 0, 0, 0, false FROM pg_subscription
                WHERE subdbid = (SELECT oid FROM pg_database WHERE datname = current_database())
            """.formatted(OBJECTS) + OUTSIDE_PRIVILEGES;

    private record Found(String what, CatalogContents.Part place, boolean outside) {}

    private final CatalogContents reading;
    private final List<Found> found = new ArrayList<>();

    UnreadObjects(CatalogContents reading) {
        this.reading = reading;
    }

    Query query(Set<Long> askedSchemas) {
        String sql = QUERY + reading.since(15, IDENTITY_LOGGING, "") + "ORDER BY 1";
        return new Query(sql.replace(":asked", CatalogContents.anyOf(askedSchemas)), this::read);
    }

    private void read(Row row) throws SQLException {
        Address address = new Address(row.number("catalog"), row.number("oid"));
        found.add(new Found(
                row.text("what"), new CatalogContents.Part(address, row.integer("part")), row.flag("outside")));
    }

    /** Once all objects have been read. */
    List<Unread> all() {
        return found.stream()
                .map(one -> new Unread(one.what(), reading.id(one.place()), one.outside()))
                .toList();
    }
}

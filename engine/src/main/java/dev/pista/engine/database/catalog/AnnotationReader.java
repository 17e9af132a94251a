package dev.pista.engine.database.catalog;

import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.ddl.PrivilegeDdl;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads comments, owners, grants and default privileges, once all other objects are known. */
final class AnnotationReader {
    /** Each grant is three items in a row. A privilege that several roles granted counts once. */
    private static final String GRANTS = """
            CASE WHEN acl IS NOT NULL THEN ARRAY(
                SELECT unnest(ARRAY[CASE WHEN grantee = 0 THEN 'public' ELSE pg_get_userbyid(grantee)::text END, privilege_type, grantable::text])
                FROM (SELECT grantee, privilege_type, bool_or(is_grantable) AS grantable
                      FROM aclexplode(CASE WHEN cardinality(acl) > 0 THEN acl END) WHERE grantee <> owner GROUP BY 1, 2) held)
            END AS grants""";

    private static final String ACCESS = """
            SELECT catalog, oid, part, pg_get_userbyid(owner) AS role, acl IS NOT NULL AS has_grants, %s FROM (
                SELECT tableoid, oid, 0, relowner, relacl FROM pg_class
                    WHERE relnamespace = :schemas AND relkind IN ('r', 'p', 'f', 'v', 'm', 'S')
                UNION ALL SELECT c.tableoid, c.oid, a.attnum, c.relowner, a.attacl FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid
                    WHERE c.relnamespace = :schemas AND a.attacl IS NOT NULL AND a.attnum > 0 AND NOT a.attisdropped
                UNION ALL SELECT tableoid, oid, 0, typowner, typacl FROM pg_type
                    WHERE typnamespace = :schemas AND (typtype IN ('e', 'd', 'r') OR typrelid IN (SELECT oid FROM pg_class WHERE relkind = 'c'))
                UNION ALL SELECT tableoid, oid, 0, proowner, proacl FROM pg_proc WHERE pronamespace = :schemas
                UNION ALL SELECT tableoid, oid, 0, nspowner, coalesce(nspacl, '{}') FROM pg_namespace
                UNION ALL SELECT tableoid, oid, 0, fdwowner, fdwacl FROM pg_foreign_data_wrapper
                UNION ALL SELECT tableoid, oid, 0, srvowner, srvacl FROM pg_foreign_server
                UNION ALL SELECT tableoid, oid, 0, stxowner, NULL FROM pg_statistic_ext WHERE stxnamespace = :schemas
                UNION ALL SELECT tableoid, oid, 0, collowner, NULL FROM pg_collation WHERE collnamespace = :schemas
                UNION ALL SELECT tableoid, oid, 0, oprowner, NULL FROM pg_operator WHERE oprnamespace = :schemas
                UNION ALL SELECT tableoid, oid, 0, opcowner, NULL FROM pg_opclass WHERE opcnamespace = :schemas
                UNION ALL SELECT tableoid, oid, 0, opfowner, NULL FROM pg_opfamily WHERE opfnamespace = :schemas
                UNION ALL SELECT tableoid, oid, 0, dictowner, NULL FROM pg_ts_dict WHERE dictnamespace = :schemas
                UNION ALL SELECT tableoid, oid, 0, cfgowner, NULL FROM pg_ts_config WHERE cfgnamespace = :schemas
                UNION ALL SELECT tableoid, oid, 0, evtowner, NULL FROM pg_event_trigger
                UNION ALL SELECT tableoid, oid, 0, pubowner, NULL FROM pg_publication
            ) object(catalog, oid, part, owner, acl)""".formatted(GRANTS);

    private static final String DEFAULT_PRIVILEGES = """
            SELECT oid, pg_get_userbyid(owner) AS role, schema, objects, %s
            FROM (SELECT oid, defaclrole, defaclnamespace, defaclobjtype, defaclacl FROM pg_default_acl) d(oid, owner, schema, objects, acl)
            WHERE (schema = 0 OR schema = :schemas) AND objects IN ('r', 'S', 'f', 'T', 'n')
            ORDER BY role, schema::regnamespace::text COLLATE "C", objects""".formatted(GRANTS);

    private static final String COMMENTS = """
            SELECT classoid AS catalog, objoid AS oid, objsubid AS part, description FROM pg_description
            WHERE objoid >= 16384 OR classoid IN ('pg_namespace'::regclass, 'pg_extension'::regclass)""";

    private final CatalogContents reading;
    private final Map<CatalogContents.Part, String> comments = new LinkedHashMap<>();
    private final Map<CatalogContents.Part, String> owners = new LinkedHashMap<>();
    private final Map<CatalogContents.Part, List<Grant>> grants = new LinkedHashMap<>();

    AnnotationReader(CatalogContents reading) {
        this.reading = reading;
    }

    List<Query> queries() {
        return List.of(
                reading.query(DEFAULT_PRIVILEGES, this::defaultPrivileges),
                reading.query(ACCESS, this::access),
                reading.query(COMMENTS, row -> comments.put(part(row), row.text("description"))));
    }

    /** All that has been read. */
    Schema schema(Map<ObjectId, String> moreComments) {
        Map<ObjectId, String> allComments = byId(comments);
        allComments.putAll(moreComments);
        Map<ObjectId, List<Grant>> unusual = byId(grants);
        unusual.entrySet()
                .removeIf(held ->
                        held.getValue().equals(Grant.builtIn(held.getKey().kind()))
                                && !BuiltIns.isBuiltIn(held.getKey()));
        return new Schema(reading.objects(), allComments, byId(owners), unusual);
    }

    /** In the order of the ids, so that it does not depend on where the rows happen to be stored. */
    private <T> Map<ObjectId, T> byId(Map<CatalogContents.Part, T> byPart) {
        Map<ObjectId, T> byId = new TreeMap<>();
        byPart.forEach((part, value) -> {
            ObjectId id = reading.id(part);
            if (id != null) {
                byId.put(id, value);
            }
        });
        return byId;
    }

    private void access(Row row) throws SQLException {
        CatalogContents.Part part = part(row);
        if (part.column() == 0) {
            owners.put(part, row.identifier("role"));
        }
        if (row.flag("has_grants")) {
            grants.put(part, grants(row));
        }
    }

    private void defaultPrivileges(Row row) throws SQLException {
        Kind objects = switch (row.code("objects")) {
            case 'r' -> Kind.TABLE;
            case 'S' -> Kind.SEQUENCE;
            case 'f' -> Kind.ROUTINE;
            case 'T' -> Kind.TYPE;
            default -> Kind.SCHEMA;
        };
        DefaultPrivileges privileges = new DefaultPrivileges(
                row.identifier("role"), reading.schema(row.number("schema")), objects, grants(row));
        if (!privileges.equals(PrivilegeDdl.builtIn(privileges))) {
            reading.add(SystemCatalog.PG_DEFAULT_ACL.row(row.number("oid")), privileges);
        }
    }

    private static CatalogContents.Part part(Row row) throws SQLException {
        return new CatalogContents.Part(new Address(row.number("catalog"), row.number("oid")), row.integer("part"));
    }

    private static List<Grant> grants(Row row) throws SQLException {
        List<String> items = row.texts("grants");
        List<Grant> held = new ArrayList<>();
        for (int i = 0; i < items.size(); i += 3) {
            held.add(new Grant(items.get(i), items.get(i + 1), Boolean.parseBoolean(items.get(i + 2))));
        }
        return held.stream().sorted().toList();
    }
}

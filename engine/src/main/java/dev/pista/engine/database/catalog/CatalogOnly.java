package dev.pista.engine.database.catalog;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.Quoting;
import java.sql.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * What a catalog says about its objects beyond their definitions.
 *
 * @param oids of relations, types, constraints and routines
 * @param typeStorage for each column of a table, the storage that its type has by default, in lower case
 */
public record CatalogOnly(Map<ObjectId, Long> oids, Map<ObjectId, String> typeStorage) {
    public static final CatalogOnly NONE = new CatalogOnly(Map.of(), Map.of());

    private static final String OBJECTS = """
            SELECT o.*, n.nspname FROM (
                SELECT CASE WHEN relkind IN ('v', 'm') THEN 'VIEW' WHEN relkind IN ('i', 'I') THEN 'INDEX'
                            WHEN relkind = 'S' THEN 'SEQUENCE' ELSE 'TABLE' END AS kind,
                       oid, relnamespace AS schema, '' AS parent, relname AS name, NULL::text[] AS arguments
                FROM pg_class
                UNION ALL SELECT 'TYPE', oid, typnamespace, '', typname, NULL FROM pg_type
                UNION ALL SELECT 'ROUTINE', oid, pronamespace, '', proname, %s FROM pg_proc
                UNION ALL SELECT 'CONSTRAINT', k.oid, c.relnamespace, c.relname::text, k.conname, NULL
                FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid
            ) o JOIN pg_namespace n ON n.oid = o.schema WHERE n.nspname IN (%s)""";
    private static final String COLUMNS = """
            SELECT n.nspname, c.relname, a.attname,
                   CASE t.typstorage WHEN 'p' THEN 'plain' WHEN 'm' THEN 'main' WHEN 'e' THEN 'external'
                        ELSE 'extended' END AS storage
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 JOIN pg_type t ON t.oid = a.atttypid
            WHERE c.relkind IN ('r', 'p', 'f') AND n.nspname IN (%s)""";

    public static CatalogOnly read(Connection connection, List<String> schemas) {
        String names = schemas.stream().map(Quoting::literal).collect(joining(", "));
        CatalogOnly found = new CatalogOnly(new HashMap<>(), new HashMap<>());
        Query objects = new Query(OBJECTS.formatted(Query.types("proargtypes"), names), row -> {
            List<TypeRef> arguments =
                    row.texts("arguments").stream().map(Printed::type).toList();
            found.oids.put(
                    new ObjectId(
                            Kind.valueOf(row.text("kind")),
                            row.text("nspname"),
                            row.text("parent"),
                            row.text("name"),
                            arguments),
                    row.number("oid"));
        });
        Query columns = new Query(COLUMNS.formatted(names), row -> {
            Name table = new Name(row.text("nspname"), row.text("relname"));
            found.typeStorage.put(ObjectId.member(Kind.COLUMN, table, row.text("attname")), row.text("storage"));
        });
        Batch.ask(connection, "the catalog", List.of(objects, columns));
        return found;
    }

    /** The same under other names. */
    public CatalogOnly mapped(UnaryOperator<ObjectId> rename) {
        CatalogOnly mapped = new CatalogOnly(new HashMap<>(), new HashMap<>());
        oids.forEach((id, oid) -> mapped.oids.put(rename.apply(id), oid));
        typeStorage.forEach((id, storage) -> mapped.typeStorage.put(rename.apply(id), storage));
        return mapped;
    }
}

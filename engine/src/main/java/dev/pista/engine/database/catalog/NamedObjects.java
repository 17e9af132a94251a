package dev.pista.engine.database.catalog;

import static dev.pista.engine.text.Quoting.literal;
import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.schema.BuiltInTypes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.TypeRef;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The ids of objects that a snapshot leaves out: those that are built in, and the members of extensions. */
final class NamedObjects {
    /** Each argument is three items in a row. */
    private static final String OBJECTS = """
            SELECT kind, n.nspname, name, ARRAY(
                SELECT unnest(ARRAY[tn.nspname, coalesce(e.typname, t.typname), (e.oid IS NOT NULL)::text]::text[])
                FROM unnest(o.arguments) WITH ORDINALITY a(type, place)
                JOIN pg_type t ON t.oid = a.type
                JOIN pg_namespace tn ON tn.oid = t.typnamespace
                LEFT JOIN pg_type e ON e.oid = t.typelem AND e.typarray = t.oid
                ORDER BY place) AS arguments
            FROM (
              SELECT tableoid, oid, 'ROUTINE', pronamespace, proname, proargtypes::oid[] FROM pg_proc
              UNION ALL SELECT tableoid, oid, 'OPERATOR', oprnamespace, oprname, ARRAY[oprleft, oprright] FROM pg_operator
              UNION ALL SELECT tableoid, oid, 'TYPE', typnamespace, typname, NULL FROM pg_type
              UNION ALL SELECT tableoid, oid, CASE WHEN relkind IN ('v', 'm') THEN 'VIEW' ELSE 'TABLE' END, relnamespace,
                relname, NULL FROM pg_class WHERE relkind IN ('r', 'p', 'f', 'v', 'm')
              UNION ALL SELECT tableoid, oid, 'OPERATOR_CLASS', opcnamespace, opcname, NULL FROM pg_opclass
              UNION ALL SELECT tableoid, oid, 'COLLATION', collnamespace, collname, NULL FROM pg_collation
              UNION ALL SELECT tableoid, oid, 'TEXT_SEARCH_TEMPLATE', tmplnamespace, tmplname, NULL FROM pg_ts_template
              UNION ALL SELECT tableoid, oid, 'TEXT_SEARCH_DICTIONARY', dictnamespace, dictname, NULL FROM pg_ts_dict
              UNION ALL SELECT tableoid, oid, 'TEXT_SEARCH_CONFIGURATION', cfgnamespace, cfgname, NULL FROM pg_ts_config
            ) o(catalog, oid, kind, schema, name, arguments)
            JOIN pg_namespace n ON n.oid = o.schema
            WHERE\s""";

    private NamedObjects() {}

    /** What {@code pg_catalog} has of one kind under one name. */
    static List<ObjectId> builtIn(ServerFacts facts, Kind kind, String name) {
        return !facts.has(kind, Name.bare(name))
                ? List.of()
                : read(
                        facts,
                        "n.nspname = 'pg_catalog' AND o.kind = " + literal(kind.name()) + " AND o.name = "
                                + literal(name));
    }

    static List<ObjectId> membersOf(ServerFacts facts, String extension) {
        return read(
                facts,
                "(o.catalog, o.oid) IN (SELECT classid, objid FROM pg_depend JOIN pg_extension x ON x.oid = refobjid"
                        + " WHERE deptype = 'e' AND extname = " + literal(extension) + ")");
    }

    private static List<ObjectId> read(ServerFacts facts, String condition) {
        return facts
                .ask("the names in the database", OBJECTS + condition, row -> Map.entry(id(row), true))
                .keySet()
                .stream()
                .sorted()
                .toList();
    }

    private static ObjectId id(Row row) throws SQLException {
        List<String> items = row.texts("arguments");
        List<TypeRef> arguments = new ArrayList<>();
        for (int i = 0; i < items.size(); i += 3) {
            String type = items.get(i + 1);
            Name name = items.get(i).equals("pg_catalog")
                    ? Name.bare(requireNonNullElse(BuiltInTypes.printed(type), type))
                    : new Name(items.get(i), type);
            arguments.add(new TypeRef(name, "", Boolean.parseBoolean(items.get(i + 2))));
        }
        return new ObjectId(Kind.valueOf(row.text("kind")), row.text("nspname"), "", row.text("name"), arguments);
    }
}

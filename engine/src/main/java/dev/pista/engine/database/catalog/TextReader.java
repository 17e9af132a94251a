package dev.pista.engine.database.catalog;

import dev.pista.engine.schema.Attributes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads collations and the objects of text search. */
final class TextReader {
    private static final String COLLATIONS = """
            SELECT oid, collnamespace AS schema, collname AS name, collprovider, collisdeterministic, collcollate, collctype,
                   %s AS locale, %s AS rules FROM pg_collation WHERE %s ORDER BY collname""";

    private static final String PARSERS = """
            SELECT oid, prsnamespace AS schema, prsname AS name, prsstart, prstoken, prsend, prslextype, prsheadline
            FROM pg_ts_parser WHERE prsnamespace = :schemas ORDER BY prsname""";

    private static final String TEMPLATES = """
            SELECT oid, tmplnamespace AS schema, tmplname AS name, tmplinit, tmpllexize
            FROM pg_ts_template WHERE tmplnamespace = :schemas ORDER BY tmplname""";

    private static final String DICTIONARIES = """
            SELECT d.oid, d.dictnamespace AS schema, d.dictname AS name, t.tmplnamespace, t.tmplname, d.dictinitoption
            FROM pg_ts_dict d JOIN pg_ts_template t ON t.oid = d.dicttemplate WHERE d.dictnamespace = :schemas ORDER BY d.dictname""";

    /** The two arrays run in step. */
    private static final String CONFIGURATIONS = """
            SELECT c.oid, c.cfgnamespace AS schema, c.cfgname AS name, p.prsnamespace, p.prsname, map.*
            FROM pg_ts_config c JOIN pg_ts_parser p ON p.oid = c.cfgparser, LATERAL (
                SELECT array_agg(t.alias ORDER BY m.maptokentype, m.mapseqno) AS token_types,
                       array_agg(m.mapdict::regdictionary::text ORDER BY m.maptokentype, m.mapseqno) AS dictionaries
                FROM pg_ts_config_map m JOIN ts_token_type(c.cfgparser) t ON t.tokid = m.maptokentype WHERE m.mapcfg = c.oid) map
            WHERE %s ORDER BY c.cfgname""";

    private final CatalogContents reading;

    TextReader(CatalogContents reading) {
        this.reading = reading;
    }

    List<Query> queries() {
        return List.of(
                collations("collnamespace = :schemas"),
                reading.query(PARSERS, this::parser),
                reading.query(TEMPLATES, this::template),
                reading.query(DICTIONARIES, this::dictionary),
                configurations("c.cfgnamespace = :schemas"));
    }

    Query collations(String condition) {
        String stored = reading.since(17, "colllocale", reading.since(15, "colliculocale", "NULL"));
        // In the language tags that the server makes, only older versions of ICU spell out that a switch is on.
        String locale = reading.since(16, "replace(" + stored + ", '-true', '')", stored);
        return reading.query(
                COLLATIONS.formatted(locale, reading.since(16, "collicurules", "NULL"), condition), this::collation);
    }

    Query configurations(String condition) {
        return reading.query(CONFIGURATIONS.formatted(condition), this::configuration);
    }

    private void collation(Row row) throws SQLException {
        String provider = switch (row.code("collprovider")) {
            case 'i' -> "icu";
            case 'b' -> "builtin";
            default -> null;
        };
        Attributes attributes = new Attributes()
                .put("provider", provider)
                .put("deterministic", row.flag("collisdeterministic") ? null : "false")
                .text("locale", row.optionalText("locale"))
                .text("rules", row.optionalText("rules"));
        if (row.optionalText("collcollate") != null) {
            attributes.locales(row.text("collcollate"), row.text("collctype"));
        }
        add(SystemCatalog.PG_COLLATION, Kind.COLLATION, row, attributes);
    }

    private void parser(Row row) throws SQLException {
        Attributes attributes = new Attributes()
                .name("start", row.name("prsstart"))
                .name("gettoken", row.name("prstoken"))
                .name("end", row.name("prsend"))
                .name("lextypes", row.name("prslextype"))
                .name("headline", row.optionalName("prsheadline"));
        add(SystemCatalog.PG_TS_PARSER, Kind.TEXT_SEARCH_PARSER, row, attributes);
    }

    private void template(Row row) throws SQLException {
        Attributes attributes =
                new Attributes().name("init", row.optionalName("tmplinit")).name("lexize", row.name("tmpllexize"));
        add(SystemCatalog.PG_TS_TEMPLATE, Kind.TEXT_SEARCH_TEMPLATE, row, attributes);
    }

    private void dictionary(Row row) throws SQLException {
        Attributes attributes = new Attributes()
                .name("template", new Name(reading.schema(row.number("tmplnamespace")), row.text("tmplname")));
        attributes.dictionaryOptions(Attributes.readDictionaryOptions(row.optionalText("dictinitoption")));
        add(SystemCatalog.PG_TS_DICT, Kind.TEXT_SEARCH_DICTIONARY, row, attributes);
    }

    private void configuration(Row row) throws SQLException {
        Attributes attributes = new Attributes()
                .name("parser", new Name(reading.schema(row.number("prsnamespace")), row.text("prsname")));
        List<String> tokenTypes = row.texts("token_types");
        List<String> dictionaries = row.texts("dictionaries");
        Map<String, List<Name>> mappings = new TreeMap<>();
        for (int i = 0; i < tokenTypes.size(); i++) {
            mappings.computeIfAbsent(tokenTypes.get(i), type -> new ArrayList<>())
                    .add(Printed.name(dictionaries.get(i)));
        }
        mappings.forEach(attributes::mapping);
        add(SystemCatalog.PG_TS_CONFIG, Kind.TEXT_SEARCH_CONFIGURATION, row, attributes);
    }

    private void add(SystemCatalog catalog, Kind kind, Row row, Attributes attributes) throws SQLException {
        reading.add(catalog.row(row.number("oid")), attributes.of(ObjectId.of(kind, reading.name(row))));
    }
}

package dev.pista.engine.database.catalog;

import dev.pista.engine.schema.Attributes;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Firing;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Namespace;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Publication;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads the objects that live in no schema, casts aside. */
final class GlobalReader {
    private static final String EXTENSIONS = """
            SELECT e.oid, e.extname, n.nspname, e.extversion
            FROM pg_extension e JOIN pg_namespace n ON n.oid = e.extnamespace ORDER BY e.extname""";

    private static final String WRAPPERS = """
            SELECT oid, fdwname, fdwhandler::regproc AS handler, fdwvalidator::regproc AS validator, fdwoptions
            FROM pg_foreign_data_wrapper ORDER BY fdwname""";

    private static final String SERVERS = """
            SELECT s.oid, s.srvname, w.fdwname, s.srvtype, s.srvversion, s.srvoptions
            FROM pg_foreign_server s JOIN pg_foreign_data_wrapper w ON w.oid = s.srvfdw ORDER BY s.srvname""";

    private static final String EVENT_TRIGGERS = """
            SELECT oid, evtname, evtevent, evttags, evtfoid::regproc AS function, evtenabled FROM pg_event_trigger ORDER BY evtname""";

    private static final String PUBLISHED_TABLES = """
            SELECT r.oid, r.prpubid, c.relnamespace AS schema, c.relname AS name, %s AS filter,
                   ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum = ANY (%s)) AS columns
            FROM pg_publication_rel r JOIN pg_class c ON c.oid = r.prrelid""";

    private static final String PUBLICATIONS = """
            SELECT oid, pubname, puballtables, pubviaroot, %s AS generated_columns,
                   concat_ws(', ', CASE WHEN pubinsert THEN 'insert' END, CASE WHEN pubupdate THEN 'update' END,
                             CASE WHEN pubdelete THEN 'delete' END, CASE WHEN pubtruncate THEN 'truncate' END) AS publish
            FROM pg_publication ORDER BY pubname""";

    private final CatalogContents reading;
    private final Map<String, String> extensionComments = new HashMap<>();
    private final Map<Long, List<Publication.Published>> publishedTables = new HashMap<>();
    private final Map<Long, List<String>> publishedSchemas = new HashMap<>();

    GlobalReader(CatalogContents reading) {
        this.reading = reading;
    }

    List<Query> queries() {
        List<Query> queries = new ArrayList<>(List.of(
                new Query("SELECT oid FROM pg_namespace ORDER BY nspname", this::namespace),
                new Query(EXTENSIONS, this::extension),
                new Query(
                        "SELECT name, comment FROM pg_available_extensions() WHERE comment IS NOT NULL",
                        row -> extensionComments.put(row.text("name"), row.text("comment"))),
                new Query(WRAPPERS, this::wrapper),
                new Query(SERVERS, this::server),
                new Query(EVENT_TRIGGERS, this::eventTrigger),
                new Query(
                        PUBLISHED_TABLES.formatted(
                                reading.since(15, Query.expression("r.prqual", "c.oid"), "NULL"),
                                reading.since(15, "r.prattrs::int2[]", "NULL::int2[]")),
                        this::publishedTable)));
        if (reading.majorVersion() >= 15) {
            queries.add(new Query("SELECT oid, pnpubid, pnnspid FROM pg_publication_namespace", this::publishedSchema));
        }
        queries.add(
                new Query(PUBLICATIONS.formatted(reading.since(18, "pubgencols = 's'", "false")), this::publication));
        return queries;
    }

    Map<String, String> extensionComments() {
        return extensionComments;
    }

    private void namespace(Row row) throws SQLException {
        long oid = row.number("oid");
        if (!reading.schema(oid).isEmpty()) {
            reading.add(SystemCatalog.PG_NAMESPACE.row(oid), new Namespace(reading.schema(oid)));
        }
    }

    private void extension(Row row) throws SQLException {
        reading.add(
                SystemCatalog.PG_EXTENSION.row(row.number("oid")),
                new Extension(row.text("extname"), row.text("nspname"), row.text("extversion"), false));
    }

    private void wrapper(Row row) throws SQLException {
        Attributes attributes = new Attributes()
                .name("handler", row.optionalName("handler"))
                .name("validator", row.optionalName("validator"))
                .options(row.options("fdwoptions"));
        reading.add(
                SystemCatalog.PG_FOREIGN_DATA_WRAPPER.row(row.number("oid")),
                attributes.of(ObjectId.global(Kind.FOREIGN_DATA_WRAPPER, row.text("fdwname"))));
    }

    private void server(Row row) throws SQLException {
        Attributes attributes = new Attributes()
                .name("wrapper", Name.bare(row.text("fdwname")))
                .text("type", row.optionalText("srvtype"))
                .text("version", row.optionalText("srvversion"))
                .options(row.options("srvoptions"));
        reading.add(
                SystemCatalog.PG_FOREIGN_SERVER.row(row.number("oid")),
                attributes.of(ObjectId.global(Kind.SERVER, row.text("srvname"))));
    }

    private void eventTrigger(Row row) throws SQLException {
        Attributes attributes = new Attributes()
                .put("event", row.text("evtevent"))
                .tags(row.texts("evttags"))
                .name("function", row.name("function"))
                .unless(
                        Firing.ENABLED.sql(),
                        "firing",
                        MemberReader.firing(row.code("evtenabled")).sql());
        reading.add(
                SystemCatalog.PG_EVENT_TRIGGER.row(row.number("oid")),
                attributes.of(ObjectId.global(Kind.EVENT_TRIGGER, row.text("evtname"))));
    }

    private void publishedTable(Row row) throws SQLException {
        long publication = row.number("prpubid");
        addPart(SystemCatalog.PG_PUBLICATION_REL.row(row.number("oid")), publication);
        publishedTables
                .computeIfAbsent(publication, oid -> new ArrayList<>())
                .add(new Publication.Published(
                        reading.name(row),
                        row.texts("columns").stream().sorted().toList(),
                        row.optionalExpression("filter")));
    }

    private void publishedSchema(Row row) throws SQLException {
        long publication = row.number("pnpubid");
        addPart(SystemCatalog.PG_PUBLICATION_NAMESPACE.row(row.number("oid")), publication);
        publishedSchemas
                .computeIfAbsent(publication, oid -> new ArrayList<>())
                .add(reading.schema(row.number("pnnspid")));
    }

    private void addPart(Address part, long publication) {
        reading.addPart(part, new CatalogContents.Part(SystemCatalog.PG_PUBLICATION.row(publication), 0));
    }

    private void publication(Row row) throws SQLException {
        long oid = row.number("oid");
        Map<String, String> options = new TreeMap<>();
        if (!row.text("publish").equals("insert, update, delete, truncate")) {
            options.put("publish", row.text("publish"));
        }
        if (row.flag("pubviaroot")) {
            options.put("publish_via_partition_root", "true");
        }
        if (row.flag("generated_columns")) {
            options.put("publish_generated_columns", "stored");
        }
        reading.add(
                SystemCatalog.PG_PUBLICATION.row(oid),
                new Publication(
                        row.text("pubname"),
                        row.flag("puballtables"),
                        publishedTables.getOrDefault(oid, List.of()).stream()
                                .sorted(Comparator.comparing(Publication.Published::table))
                                .toList(),
                        publishedSchemas.getOrDefault(oid, List.of()).stream()
                                .sorted()
                                .toList(),
                        Options.of(options)));
    }
}

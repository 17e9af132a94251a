package dev.pista.engine.catalog;

import static dev.pista.engine.text.Quoting.literal;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.model.Definition;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Schema;
import dev.pista.engine.model.Surroundings;
import java.sql.Connection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers from a snapshot where it can, and otherwise asks the server: once for all names, and only when needed. */
public final class DatabaseSurroundings implements Surroundings {
    private static final String NAMES = """
            SELECT kind, n.nspname, array_agg(DISTINCT name::text) AS names FROM (
                SELECT 'TYPE', typnamespace, typname FROM pg_type
                UNION ALL SELECT 'TABLE', relnamespace, relname FROM pg_class WHERE relkind NOT IN ('i', 'I', 't')
                UNION ALL SELECT 'ROUTINE', pronamespace, proname FROM pg_proc
                UNION ALL SELECT 'OPERATOR', oprnamespace, oprname FROM pg_operator
                UNION ALL SELECT 'COLLATION', collnamespace, collname FROM pg_collation
                UNION ALL SELECT 'OPERATOR_CLASS', opcnamespace, opcname FROM pg_opclass
                UNION ALL SELECT 'OPERATOR_FAMILY', opfnamespace, opfname FROM pg_opfamily
                UNION ALL SELECT 'TEXT_SEARCH_PARSER', prsnamespace, prsname FROM pg_ts_parser
                UNION ALL SELECT 'TEXT_SEARCH_TEMPLATE', tmplnamespace, tmplname FROM pg_ts_template
                UNION ALL SELECT 'TEXT_SEARCH_DICTIONARY', dictnamespace, dictname FROM pg_ts_dict
                UNION ALL SELECT 'TEXT_SEARCH_CONFIGURATION', cfgnamespace, cfgname FROM pg_ts_config
            ) object(kind, schema, name) JOIN pg_namespace n ON n.oid = schema
            WHERE n.nspname !~ '^pg_(toast|temp)' GROUP BY 1, 2""";

    private record Place(Kind kind, String schema) {}

    private final Connection connection;
    private final Snapshot snapshot;
    private final ServerInfo server;
    private final Map<Place, Set<String>> names = new HashMap<>();
    private final Map<String, Schema> otherSchemas = new HashMap<>();
    private final Map<ObjectId, Optional<Definition>> definitions = new HashMap<>();
    private @Nullable Schema everything;

    public DatabaseSurroundings(Connection connection, Snapshot snapshot) {
        this.connection = connection;
        this.snapshot = snapshot;
        server = requireNonNull(snapshot.server());
    }

    @Override
    public boolean has(Kind kind, Name name) {
        if (snapshot.schema().has(ObjectId.of(kind, name))) {
            return true;
        }
        if (names.isEmpty()) {
            Batch.ask(
                    connection,
                    "the names in the database",
                    List.of(new Query(
                            NAMES,
                            row -> names.put(
                                    new Place(Kind.valueOf(row.text("kind")), row.text("nspname")),
                                    new HashSet<>(row.texts("names"))))));
        }
        return names.getOrDefault(new Place(kind, schemaOf(name)), Set.of()).contains(name.name());
    }

    @Override
    public Schema schema() {
        if (everything == null) {
            everything = server.unreadSchemas().isEmpty()
                    ? snapshot.schema()
                    : CatalogReader.read(connection, CatalogReader.schemaNames(connection))
                            .schema();
        }
        return everything;
    }

    @Override
    public Schema schema(String namespace) {
        return server.unreadSchemas().contains(namespace)
                ? otherSchemas.computeIfAbsent(
                        namespace,
                        name -> CatalogReader.read(connection, List.of(name)).schema())
                : snapshot.schema();
    }

    @Override
    public @Nullable Definition textSearchConfiguration(Name name) {
        return definition(
                ObjectId.of(Kind.TEXT_SEARCH_CONFIGURATION, name),
                reader -> reader.configurations(isNamed("c.cfgnamespace", "c.cfgname", name)));
    }

    @Override
    public @Nullable Definition collation(Name name) {
        return definition(
                ObjectId.of(Kind.COLLATION, name),
                reader -> reader.collations(isNamed("collnamespace", "collname", name)
                        + " AND collencoding IN (-1, pg_char_to_encoding(getdatabaseencoding()))"));
    }

    @Override
    public String currentUser() {
        return server.user();
    }

    @Override
    public int majorVersion() {
        return server.majorVersion();
    }

    private @Nullable Definition definition(ObjectId id, Function<TextReader, Query> query) {
        return definitions
                .computeIfAbsent(id, missing -> {
                    Reading reading = new Reading(Survey.ofSchemaNames(connection), false);
                    Batch.ask(connection, id.toString(), List.of(query.apply(new TextReader(reading))));
                    return reading.objects().stream()
                            .map(Definition.class::cast)
                            .findFirst();
                })
                .orElse(null);
    }

    private static String isNamed(String schemaColumn, String nameColumn, Name name) {
        return schemaColumn + " = (SELECT oid FROM pg_namespace WHERE nspname = " + literal(schemaOf(name)) + ") AND "
                + nameColumn + " = " + literal(name.name());
    }

    private static String schemaOf(Name name) {
        return name.schema().isEmpty() ? "pg_catalog" : name.schema();
    }
}

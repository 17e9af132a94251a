package dev.pista.engine.database.catalog;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Surroundings;
import dev.pista.engine.schema.TypeRef;
import java.sql.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers from a snapshot where it can, and otherwise asks the server: once for all names, and only when needed. */
public final class DatabaseSurroundings implements Surroundings {

    private final Connection connection;
    private final Snapshot snapshot;
    private final ServerInfo server;
    private final ServerFacts facts;
    private final Function<List<String>, Snapshot> reader;
    private final Map<String, Schema> otherSchemas = new HashMap<>();
    private @Nullable Schema everything;

    public DatabaseSurroundings(ServerFacts facts, Snapshot snapshot) {
        this(facts, snapshot, schemas -> CatalogReader.read(facts.connection(), schemas));
    }

    /** The reader gives the schemas that the snapshot leaves out. */
    public DatabaseSurroundings(ServerFacts facts, Snapshot snapshot, Function<List<String>, Snapshot> reader) {
        this.reader = reader;
        this.facts = facts;
        connection = facts.connection();
        this.snapshot = snapshot;
        server = requireNonNull(snapshot.server());
    }

    @Override
    public boolean has(Kind kind, Name name) {
        return snapshot.schema().has(ObjectId.of(kind, name)) || facts.has(kind, name);
    }

    @Override
    public List<List<TypeRef>> builtInSignatures(Kind kind, String name) {
        return NamedObjects.builtIn(facts, kind, name).stream()
                .map(ObjectId::arguments)
                .toList();
    }

    @Override
    public Schema schema() {
        if (everything == null) {
            everything = server.unreadSchemas().isEmpty()
                    ? snapshot.schema()
                    : reader.apply(CatalogReader.schemaNames(connection)).schema();
        }
        return everything;
    }

    @Override
    public Schema schema(String namespace) {
        return server.unreadSchemas().contains(namespace)
                ? otherSchemas.computeIfAbsent(
                        namespace, name -> reader.apply(List.of(name)).schema())
                : snapshot.schema();
    }

    @Override
    public @Nullable Definition textSearchConfiguration(Name name) {
        return facts.textSearchConfiguration(name);
    }

    @Override
    public @Nullable Definition collation(Name name) {
        return facts.collation(name);
    }

    @Override
    public String currentUser() {
        return server.user();
    }

    @Override
    public int majorVersion() {
        return server.majorVersion();
    }
}

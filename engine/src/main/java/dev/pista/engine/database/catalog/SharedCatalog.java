package dev.pista.engine.database.catalog;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.connect.DaemonThreads;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * One reading of many schemas of a database, from which each gets the snapshot that it would have had alone. Reading
 * them one by one would go through the whole of {@code pg_depend} each time. For one thread at a time.
 */
public final class SharedCatalog {
    /** What a snapshot holds of one schema, or under the empty name of none. */
    private static final class Part {
        final List<Integer> objects = new ArrayList<>();
        final Map<ObjectId, String> comments = new LinkedHashMap<>();
        final Map<ObjectId, String> owners = new LinkedHashMap<>();
        final Map<ObjectId, List<Grant>> grants = new LinkedHashMap<>();
    }

    private final Connection connection;
    private final ServerFacts facts;
    private final Set<String> asked;
    private final Map<String, Part> parts = new HashMap<>();
    private final CompletableFuture<Survey> ties;
    private CatalogReader.Divisible whole;
    private List<SchemaObject> objects = List.of();

    /**
     * Reads the schemas. The connection is in autocommit mode.
     *
     * @param schemas if they are all that the database has, the reading need not wait to learn which they are tied to
     */
    public SharedCatalog(Connection connection, Collection<String> schemas) {
        this.connection = connection;
        facts = new ServerFacts(connection);
        asked = new LinkedHashSet<>(schemas);
        whole = CatalogReader.readDivisible(connection, List.copyOf(asked), TextStyle.EXACT);
        ties = CompletableFuture.supplyAsync(
                () -> Survey.ofTies(connection), work -> DaemonThreads.start("pista-ties", work));
        divide();
    }

    /** The schemas in which another session holds, or waits for, a lock that keeps readers out. */
    public static Set<String> lockedSchemas(Connection connection) {
        Set<String> locked = new HashSet<>();
        String sql = """
                SELECT DISTINCT n.nspname
                FROM pg_locks l JOIN pg_class c ON c.oid = l.relation JOIN pg_namespace n ON n.oid = c.relnamespace
                WHERE l.mode = 'AccessExclusiveLock'
                  AND l.database = (SELECT oid FROM pg_database WHERE datname = current_database())""";
        Batch.ask(connection, "who holds a lock", List.of(new Query(sql, row -> locked.add(row.text("nspname")))));
        return locked;
    }

    public ServerFacts facts() {
        return facts;
    }

    /** The objects of one schema and nothing else, with their comments, owners and grants and those of the schema. */
    public Schema contents(String schema) {
        return schemaOf(List.of(part(schema)));
    }

    /** One schema, those that depend on it, the further ones, and what all these need. */
    public Snapshot snapshot(String schema, Collection<String> further) {
        Set<String> names = new LinkedHashSet<>(List.of(""));
        names.addAll(ties().tiedTo(schema, further));
        if (asked.addAll(
                names.stream().filter(server().unreadSchemas()::contains).toList())) {
            whole = CatalogReader.readDivisible(connection, List.copyOf(asked), TextStyle.EXACT);
            divide();
        }
        Set<String> unread = new HashSet<>(ties().schemas().values());
        unread.removeAll(names);
        return new Snapshot(
                schemaOf(names.stream().map(this::part).toList()),
                whole.dependencies().within(whole.snapshot().schema(), names),
                whole.snapshot().sizes(),
                whole.snapshot().indexesBeingBuilt(),
                whole.snapshot().unread().stream()
                        .filter(one -> one.holder() == null
                                || names.contains(one.holder().schema()))
                        .toList(),
                server().withUnreadSchemas(unread));
    }

    private Survey ties() {
        try {
            return ties.join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }

    private ServerInfo server() {
        return requireNonNull(whole.snapshot().server());
    }

    private void divide() {
        Schema schema = whole.snapshot().schema();
        parts.clear();
        objects = List.copyOf(schema.objects());
        for (int i = 0; i < objects.size(); i++) {
            part(objects.get(i).id().schema()).objects.add(i);
        }
        schema.comments().forEach((id, comment) -> part(home(id)).comments.put(id, comment));
        schema.owners().forEach((id, owner) -> part(home(id)).owners.put(id, owner));
        schema.grants().forEach((id, grants) -> part(home(id)).grants.put(id, grants));
    }

    private static String home(ObjectId id) {
        return id.kind() == Kind.SCHEMA ? id.name() : id.schema();
    }

    private Part part(String schema) {
        return parts.computeIfAbsent(schema, name -> new Part());
    }

    /** The objects keep the order of the catalog, on which the order of a plan's steps depends. */
    private Schema schemaOf(List<Part> chosen) {
        Part sum = new Part();
        for (Part part : chosen) {
            sum.objects.addAll(part.objects);
            sum.comments.putAll(part.comments);
            sum.owners.putAll(part.owners);
            sum.grants.putAll(part.grants);
        }
        return new Schema(
                sum.objects.stream().sorted().map(objects::get).toList(), sum.comments, sum.owners, sum.grants);
    }
}

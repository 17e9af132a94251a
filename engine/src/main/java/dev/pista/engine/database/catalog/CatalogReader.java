package dev.pista.engine.database.catalog;

import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.TableSize;
import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a database in one read-only transaction and, unless it has many schemas, two round trips. It needs no privilege, and works on a standby. */
public final class CatalogReader {
    private static final int OLDEST_VERSION = 14;
    private static final int ATTEMPTS = 10;

    /** From this many schemas on, the rows are so many that further round trips pay, which let both ends work at once. */
    private static final int MANY_SCHEMAS = 30;

    private static final int QUERIES_IN_A_PART = 3;

    /**
     * What the server raises when an object goes while it is printed: a failed cache lookup; an undefined table,
     * object, function or column; a deadlock; a conflict with recovery.
     */
    private static final Set<String> CONCURRENT_CHANGE =
            Set.of("XX000", "42P01", "42704", "42883", "42703", "40P01", "40001");

    private CatalogReader() {}

    /** The snapshot for planning and comparing. */
    public static Snapshot read(Connection connection, List<String> schemas) {
        return read(connection, schemas, TextStyle.EXACT);
    }

    /**
     * Reads the schemas. A wait for a locked table lasts as long as the connection's {@code lock_timeout}, or five
     * seconds if it has none.
     *
     * @param connection in autocommit mode; it is left as it was found
     */
    public static Snapshot read(Connection connection, List<String> schemas, TextStyle style) {
        return readDivisible(connection, schemas, style).snapshot();
    }

    /** A snapshot, with the reader that can give the dependencies of a part of it. */
    record Divisible(Snapshot snapshot, DependencyReader dependencies) {}

    static Divisible readDivisible(Connection connection, List<String> schemas, TextStyle style) {
        try {
            return readUntilUndisturbed(connection, schemas, style);
        } catch (SQLException e) {
            throw new PistaException("failed to read the catalog: " + ServerErrors.describe(e), e);
        }
    }

    /** The names of all schemas but the system's. */
    public static List<String> schemaNames(Connection connection) {
        return List.copyOf(Survey.ofSchemaNames(connection).schemas().values());
    }

    private static Divisible readUntilUndisturbed(Connection connection, List<String> schemas, TextStyle style)
            throws SQLException {
        LockWait lockWait = new LockWait(connection);
        String disturbance = "";
        int failures = 0;
        while (failures < ATTEMPTS) {
            Survey survey = new Survey(schemas);
            Batch.begin().queries(survey.queries(), List.of()).run(connection);
            try {
                return readObjects(connection, survey, style);
            } catch (CatalogChanged e) {
                disturbance = String.valueOf(e.getMessage());
                failures++;
            } catch (SQLException e) {
                if (LockWait.isTimeout(e)) {
                    lockWait.await(survey);
                } else if (CONCURRENT_CHANGE.contains(String.valueOf(e.getSQLState()))) {
                    disturbance = ServerErrors.describe(e);
                    failures++;
                } else {
                    throw e;
                }
            }
        }
        throw new PistaException("failed to read the catalog: another session changed the schema during each of "
                + ATTEMPTS + " attempts (" + disturbance + "); try again when it has finished");
    }

    private static Divisible readObjects(Connection connection, Survey survey, TextStyle style) throws SQLException {
        if (survey.majorVersion() < OLDEST_VERSION) {
            new Batch().command("COMMIT").run(connection);
            throw new PistaException("PostgreSQL " + survey.majorVersion() + " is not supported: the oldest version is "
                    + OLDEST_VERSION);
        }
        CatalogContents reading = new CatalogContents(survey, style.pretty());
        Map<Name, TableSize> sizes = new HashMap<>();
        DependencyReader dependencies = new DependencyReader(reading);
        GlobalReader globals = new GlobalReader(reading);
        ColumnReader columns = new ColumnReader(reading);
        IndexKeys keys = new IndexKeys(reading);
        IndexReader indexes = new IndexReader(reading, keys, sizes);
        AnnotationReader annotations = new AnnotationReader(reading);
        UnreadObjects unread = new UnreadObjects(reading);

        // Each reader builds on those before it.
        List<Query> queries = new ArrayList<>(List.of(dependencies.query(), reading.collationNames()));
        queries.addAll(globals.queries());
        queries.addAll(new TextReader(reading).queries());
        queries.addAll(columns.queries());
        queries.addAll(new TypeReader(reading).queries());
        queries.addAll(new RoutineReader(reading).queries());
        queries.addAll(new OperatorReader(reading).queries());
        queries.addAll(keys.queries());
        queries.addAll(indexes.queries());
        queries.add(new ConstraintReader(reading, indexes).query());
        queries.addAll(new TableReader(reading, indexes, keys, sizes).queries());
        queries.addAll(new MemberReader(reading).queries());
        queries.addAll(annotations.queries());
        queries.addAll(survey.helperQueries());
        queries.add(unread.query(survey.askedSchemas()));

        // Whoever holds a lock is changing something, so the wait for it is outside the snapshot, which then starts
        // anew.
        List<Batch> batches = new ArrayList<>(List.of(new Batch().command("SET LOCAL lock_timeout = 1")));
        if (survey.askedSchemas().size() < MANY_SCHEMAS || !style.searchPath().isEmpty()) {
            batches.get(0)
                    .queries(queries, style.searchPath())
                    .command("COMMIT")
                    .run(connection);
        } else {
            for (int i = 0; i < queries.size(); i += QUERIES_IN_A_PART) {
                batches.get(batches.size() - 1)
                        .queries(queries.subList(i, Math.min(queries.size(), i + QUERIES_IN_A_PART)), List.of());
                batches.add(new Batch());
            }
            batches.get(batches.size() - 1).command("COMMIT");
            Batch.runOverlapping(connection, batches);
        }
        columns.finish();
        Schema schema = annotations.schema(columns.notNullComments());
        Snapshot snapshot = new Snapshot(
                schema,
                dependencies.dependencies(schema),
                Collections.unmodifiableMap(sizes),
                indexes.beingBuilt(),
                unread.all(),
                survey.server(globals.extensionComments()));
        return new Divisible(snapshot, dependencies);
    }
}

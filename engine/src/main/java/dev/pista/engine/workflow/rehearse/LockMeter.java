package dev.pista.engine.workflow.rehearse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.database.catalog.UnfinishedRewrite;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.CancelledException;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Rows;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Work;
import dev.pista.engine.schema.Name;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Runs statements and reads from the server what they did: locks from {@code pg_locks}, a rewrite from a changed file,
 * and a scan from the transaction's own counters.
 */
final class LockMeter {
    private static final String RELATIONS = """
            SELECT c.oid, n.nspname, c.relname, c.relkind IN ('r', 'p', 'm', 'f'), c.relkind IN ('r', 'm'), c.relfilenode,
                   ARRAY(SELECT inhparent::int8 FROM pg_catalog.pg_inherits WHERE inhrelid = c.oid)
            FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            WHERE c.oid >= 16384 AND c.relkind <> 't' AND n.nspname <> 'pg_toast'""";

    /** Each table or index that has been scanned, with the table that it counts for. A scan of some pages counts only its rows. */
    private static final String SCANS = """
            SELECT coalesce(i.indrelid, c.oid), c.oid, scans
            FROM pg_catalog.pg_class c LEFT JOIN pg_catalog.pg_index i ON i.indexrelid = c.oid, LATERAL (VALUES
              (pg_catalog.pg_stat_get_xact_numscans(c.oid) + pg_catalog.pg_stat_get_xact_tuples_returned(c.oid))) counted (scans)
            WHERE c.oid >= 16384 AND scans > 0""";

    private static final String LOCKS =
            "SELECT relation, mode FROM pg_catalog.pg_locks WHERE relation >= 16384 AND mode <> 'SIReadLock'";

    private static final Duration POLL = Duration.ofMillis(5);

    private record State(Name name, boolean table, boolean hasRows, long file, List<Long> parents) {}

    private record Counter(long table, long relation, long scans) {}

    private final Connection connection;
    private final Target database;
    private final Cancellation cancellation;
    private final int pid;
    private final Map<Long, State> states;
    private final Set<Long> existed;
    /** The name that each relation had before it moved to another schema. */
    private final Map<Long, Name> formerNames = new HashMap<>();

    /** The connection is to the database, and in autocommit mode. */
    LockMeter(Connection connection, Target database, Cancellation cancellation) throws SQLException {
        this.connection = connection;
        this.database = database;
        this.cancellation = cancellation;
        pid = Integer.parseInt(Rows.firstColumn(connection, "SELECT pg_catalog.pg_backend_pid()")
                .get(0));
        states = read(RELATIONS);
        existed = new HashSet<>(states.keySet());
    }

    /** Takes note of what statements have done that were not measured. */
    void catchUp() throws SQLException {
        states.putAll(read(RELATIONS));
    }

    /** Runs the statement in a transaction of its own, and commits it. */
    List<Measurement> run(String sql) throws SQLException {
        Connections.execute(connection, "BEGIN");
        try {
            // The counters may still hold the scans of earlier transactions.
            Set<Counter> before = counters();
            Connections.execute(connection, sql);
            Map<Long, LockMode> locks = locks(connection);
            Set<Long> scanned = counters().stream()
                    .filter(counter -> !before.contains(counter))
                    .map(Counter::table)
                    .collect(toSet());
            return measurements(locks, scanned::contains);
        } finally {
            // After an error this is a rollback.
            if (!connection.isClosed()) {
                Connections.execute(connection, "COMMIT");
            }
        }
    }

    /**
     * Runs a {@code CONCURRENTLY} statement, which cannot be in a transaction. It waits for older readers of its
     * tables, so a second connection poses as one and looks at its locks while it waits.
     */
    List<Measurement> runConcurrently(String sql, List<Name> tables) throws SQLException {
        FutureTask<Boolean> running = new FutureTask<>(() -> {
            Connections.execute(connection, sql);
            return true;
        });
        Map<Long, LockMode> locks;
        List<String> building;
        try (Connection reader = Connections.open(database, false, cancellation)) {
            Connections.execute(reader, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
            for (Name table : tables) {
                Connections.execute(reader, "EXPLAIN SELECT FROM ONLY " + table);
            }
            new Thread(running, "pista-rehearsal-index").start();
            String waiting = "SELECT 1 WHERE pg_backend_pid() = ANY (pg_blocking_pids(" + pid + "))";
            while (!running.isDone() && Rows.firstColumn(reader, waiting).isEmpty()) {
                cancellation.await(POLL);
                cancellation.throwIfRequested();
            }
            locks = locks(reader);
            building = Rows.firstColumn(reader, "SELECT relid FROM pg_stat_progress_create_index WHERE pid = " + pid);
        }
        await(running);
        List<Measurement> measured = measurements(locks, oid -> building.contains(oid.toString()));
        catchUp();
        return measured;
    }

    private List<Measurement> measurements(Map<Long, LockMode> locks, Predicate<Long> scanned) throws SQLException {
        String oids = locks.keySet().stream().map(String::valueOf).collect(joining(",", "'{", "}'::oid[]"));
        Map<Long, State> now = read(RELATIONS + " AND c.oid = ANY (" + oids + ")");
        List<Measurement> measurements = new ArrayList<>();
        Map<Long, Name> replaced = replaced(locks);
        locks.forEach((oid, lock) -> {
            State before = states.getOrDefault(oid, now.get(oid));
            if (before != null) {
                State after = now.getOrDefault(oid, before);
                if (!after.name().schema().equals(before.name().schema())) {
                    formerNames.put(oid, before.name());
                }
                List<Long> line = ancestors(oid);
                boolean copied = scanned.test(oid)
                        && (replaced.containsKey(oid) || line.stream().anyMatch(replaced::containsKey));
                Work work = copied || after.file() != before.file()
                        ? Work.REWRITE
                        : scanned.test(oid) ? Work.SCAN : Work.NONE;
                measurements.add(new Measurement(
                        Stream.of(replaced.getOrDefault(oid, before.name()), before.name(), after.name())
                                .distinct()
                                .toList(),
                        before.table(),
                        existed.contains(oid),
                        line.stream()
                                .map(parent -> replaced.getOrDefault(
                                        parent,
                                        requireNonNull(states.get(parent)).name()))
                                .toList(),
                        lock,
                        before.hasRows() ? work : Work.NONE));
            }
        });
        boolean moved = measurements.stream()
                .anyMatch(measured ->
                        measured.names().stream().map(Name::schema).distinct().count() > 1);
        // A table takes its indexes to another schema without locking them.
        if (now.values().stream().anyMatch(state -> isRetired(state.name()))) {
            now.forEach(this::followSwap);
        }
        states.putAll(moved ? read(RELATIONS) : now);
        return measurements;
    }

    /** After the swap of an online rewrite, clients wait for the new table and no longer for the old one. */
    private void followSwap(long oid, State now) {
        State before = states.get(oid);
        if (isRetired(now.name())) {
            existed.remove(oid);
            formerNames.remove(oid);
        } else if (before != null
                && UnfinishedRewrite.isHelperSchema(before.name().schema())) {
            existed.add(oid);
        }
    }

    private static boolean isRetired(Name table) {
        return table.schema().startsWith(UnfinishedRewrite.SCHEMA_PREFIX)
                && !UnfinishedRewrite.isHelperSchema(table.schema());
    }

    /** The tables that were set aside, where the statement writes to a new table of their former name. */
    private Map<Long, Name> replaced(Map<Long, LockMode> locks) {
        Set<Name> written = new HashSet<>();
        locks.forEach((oid, lock) -> {
            State state = states.get(oid);
            if (state != null && !existed.contains(oid) && lock == LockMode.ROW_EXCLUSIVE) {
                written.add(state.name());
            }
        });
        Map<Long, Name> replaced = new HashMap<>(formerNames);
        replaced.values().retainAll(written);
        return replaced;
    }

    private List<Long> ancestors(long relation) {
        List<Long> line = new ArrayList<>(List.of(relation));
        for (int i = 0; i < line.size(); i++) {
            Stream.ofNullable(states.get(line.get(i)))
                    .flatMap(state -> state.parents().stream())
                    .filter(states::containsKey)
                    .forEach(line::add);
        }
        return line.subList(1, line.size());
    }

    private Map<Long, State> read(String sql) throws SQLException {
        Map<Long, State> found = new HashMap<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                Name name = new Name(rows.getString(2), rows.getString(3));
                List<Long> parents = List.of((Long[]) rows.getArray(7).getArray());
                found.put(
                        rows.getLong(1),
                        new State(name, rows.getBoolean(4), rows.getBoolean(5), rows.getLong(6), parents));
            }
        }
        return found;
    }

    private Set<Counter> counters() throws SQLException {
        Set<Counter> counters = new HashSet<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(SCANS)) {
            while (rows.next()) {
                counters.add(new Counter(rows.getLong(1), rows.getLong(2), rows.getLong(3)));
            }
        }
        return counters;
    }

    private Map<Long, LockMode> locks(Connection reader) throws SQLException {
        Map<Long, LockMode> locks = new TreeMap<>();
        try (Statement statement = reader.createStatement();
                ResultSet rows = statement.executeQuery(LOCKS + " AND pid = " + pid)) {
            while (rows.next()) {
                locks.merge(
                        rows.getLong(1),
                        LockMode.ofServerName(rows.getString(2)),
                        BinaryOperator.maxBy(Comparator.naturalOrder()));
            }
        }
        return locks;
    }

    private static void await(FutureTask<Boolean> running) throws SQLException {
        try {
            running.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancelledException();
        }
    }
}

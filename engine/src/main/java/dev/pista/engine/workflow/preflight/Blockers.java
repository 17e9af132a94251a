package dev.pista.engine.workflow.preflight;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Renames;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds the sessions that steps would wait for if they ran now. */
final class Blockers {
    /**
     * Each lock of another session on a relation, once for the relation and once for each of its ancestors; then, with
     * no relation, each snapshot that a concurrent index build would have to outlast.
     */
    private static final String QUERY = """
            WITH RECURSIVE held AS (
              SELECT pid, mode, granted, relation, relation AS reached FROM pg_catalog.pg_locks
              WHERE locktype = 'relation' AND mode <> 'SIReadLock' AND relation >= 16384
                AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())
                AND pid IS DISTINCT FROM pg_backend_pid()
              UNION
              SELECT pid, mode, granted, relation, inhparent FROM held JOIN pg_catalog.pg_inherits ON inhrelid = reached),
            found AS (
              SELECT pid, mode, granted, n.nspname, c.relname, rn.nspname AS reached_schema, r.relname AS reached_name
              FROM held
              JOIN pg_catalog.pg_class c ON c.oid = relation JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
              JOIN pg_catalog.pg_class r ON r.oid = reached JOIN pg_catalog.pg_namespace rn ON rn.oid = r.relnamespace
              UNION ALL
              SELECT pid, NULL, NULL, NULL, NULL, NULL, NULL FROM pg_catalog.pg_stat_activity
              WHERE datname = current_database() AND backend_xmin IS NOT NULL AND pid <> pg_backend_pid()
                AND backend_type IS DISTINCT FROM 'autovacuum worker')
            SELECT found.*, coalesce(usename, '') AS role, coalesce(nullif(application_name, ''), backend_type, '') AS application,
                   CASE WHEN pid IS NULL THEN 'prepared transaction' ELSE coalesce(state, '') END AS state,
                   (extract(epoch FROM clock_timestamp() - xact_start) * 1000)::int8 AS age,
                   nullif(query, '<insufficient privilege>') AS query
            FROM found LEFT JOIN pg_catalog.pg_stat_activity USING (pid)
            WHERE backend_type IS DISTINCT FROM 'parallel worker'
            ORDER BY xact_start, pid, nspname, relname, mode""";

    private static final int MOST_RELATIONS = 3;

    /** A lock that a step asks for, or with {@code CONCURRENTLY} behaves as if it did. */
    private record Want(int step, LockMode lock, boolean reachesDescendants) {}

    /** Each reason, such as "holds SHARE", comes with the relations that it is true of. */
    private record Found(PreflightReport.Blocker session, Map<String, Set<Name>> reasons, SortedSet<Integer> steps) {}

    private final Map<Name, List<Want>> wants = new HashMap<>();
    private final List<Integer> concurrentBuilds = new ArrayList<>();
    private final Map<Integer, Found> found = new LinkedHashMap<>();
    private final Renames renames;

    private Blockers(Plan plan, Renames renames) {
        this.renames = renames;
        for (int i = 0; i < plan.steps().size(); i++) {
            addWants(i, plan.steps().get(i));
        }
    }

    /** The oldest transaction comes first. */
    static List<PreflightReport.Blocker> find(Connection connection, Plan plan, Renames renames) throws SQLException {
        Blockers blockers = new Blockers(plan, renames);
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(QUERY)) {
            while (rows.next()) {
                blockers.consider(rows);
            }
        }
        return blockers.found.values().stream().map(Blockers::summed).toList();
    }

    /** A concurrent build waits for writers and for older snapshots, and a concurrent drop for every user of the table. */
    private void addWants(int index, Step step) {
        boolean concurrent = step.role() == Step.Role.CONCURRENT_INDEX;
        boolean builds = step.impact().heaviestWork() != Work.NONE;
        if (concurrent && builds) {
            concurrentBuilds.add(index);
        }
        for (Effect effect : step.impact().effects()) {
            LockMode lock =
                    !concurrent ? effect.lock() : builds ? LockMode.SHARE_ROW_EXCLUSIVE : LockMode.ACCESS_EXCLUSIVE;
            want(effect.table(), new Want(index, lock, effect.partitions() + effect.children() > 0));
        }
        step.impact().otherLocks().forEach(other -> want(other.relation(), new Want(index, other.lock(), false)));
    }

    private void want(Name relation, Want want) {
        wants.computeIfAbsent(relation, name -> new ArrayList<>()).add(want);
    }

    private void consider(ResultSet row) throws SQLException {
        if (row.getString("mode") == null) {
            note(row, "has a snapshot that a concurrent index build must outlast", List.of(), concurrentBuilds);
            return;
        }
        LockMode held = LockMode.ofServerName(row.getString("mode"));
        Name relation = new Name(row.getString("nspname"), row.getString("relname"));
        Name reached = new Name(row.getString("reached_schema"), row.getString("reached_name"));
        List<Integer> steps = Stream.of(reached, renames.relationOrType(reached), renames.apply(Kind.INDEX, reached))
                .distinct()
                .flatMap(name -> wants.getOrDefault(name, List.of()).stream())
                .filter(want ->
                        want.lock().conflictsWith(held) && (want.reachesDescendants() || reached.equals(relation)))
                .map(Want::step)
                .toList();
        note(row, (row.getBoolean("granted") ? "holds " : "waits for ") + held.label(), List.of(relation), steps);
    }

    private void note(ResultSet row, String reason, List<Name> relations, List<Integer> steps) throws SQLException {
        if (steps.isEmpty()) {
            return;
        }
        Long age = row.getObject("age", Long.class);
        PreflightReport.Blocker session = new PreflightReport.Blocker(
                row.getInt("pid"),
                row.getString("role"),
                row.getString("application"),
                row.getString("state"),
                age == null ? null : Duration.ofMillis(age),
                row.getString("query"),
                "",
                List.of());
        Found entry =
                found.computeIfAbsent(session.pid(), pid -> new Found(session, new LinkedHashMap<>(), new TreeSet<>()));
        entry.reasons().computeIfAbsent(reason, key -> new LinkedHashSet<>()).addAll(relations);
        entry.steps().addAll(steps);
    }

    private static String on(Set<Name> relations) {
        int more = relations.size() - MOST_RELATIONS;
        return relations.isEmpty()
                ? ""
                : relations.stream()
                        .limit(MOST_RELATIONS)
                        .map(Name::sql)
                        .collect(joining(", ", " on ", more > 0 ? " and " + more + " more" : ""));
    }

    private static PreflightReport.Blocker summed(Found found) {
        String reason = found.reasons().entrySet().stream()
                .map(entry -> entry.getKey() + on(entry.getValue()))
                .collect(joining("; "));
        PreflightReport.Blocker session = found.session();
        return new PreflightReport.Blocker(
                session.pid(),
                session.user(),
                session.application(),
                session.state(),
                session.transactionAge(),
                session.query(),
                reason,
                List.copyOf(found.steps()));
    }
}

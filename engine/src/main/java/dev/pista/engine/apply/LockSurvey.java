package dev.pista.engine.apply;

import static dev.pista.engine.text.Quoting.literal;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.pista.engine.database.connect.Rows;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.Name;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The tables and views that the labels of some steps name, and the locks that other sessions have on them now. It takes
 * no lock itself. A relation that does not exist yet is left out.
 *
 * @param needs in the order of the steps, a parent before its partitions; a relation comes once for each label
 */
record LockSurvey(List<Need> needs, Map<Long, List<Rival>> rivals) {
    private static final String RELATIONS = """
            WITH RECURSIVE found (label, oid, depth, family) AS (
                SELECT label, c.oid, 0, family FROM (VALUES %s) labels (label, schema, name, family)
                JOIN pg_catalog.pg_namespace n ON n.nspname = schema::name
                JOIN pg_catalog.pg_class c ON c.relnamespace = n.oid AND c.relname = name::name
                WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm')
                UNION SELECT label, inhrelid, depth + 1, family
                FROM found JOIN pg_catalog.pg_inherits ON inhparent = found.oid WHERE family)
            SELECT label, c.oid, n.nspname, c.relname, c.relkind, c.reltoastrelid,
                   pg_catalog.has_schema_privilege(n.oid, 'USAGE') AND pg_catalog.pg_has_role(c.relowner, 'USAGE'),
                   pg_catalog.has_schema_privilege(n.oid, 'USAGE') AND c.relkind IN ('r', 'p')
                       AND coalesce(pg_catalog.has_table_privilege(c.oid, 'UPDATE, DELETE, TRUNCATE'), false)
            FROM (SELECT label, oid, min(depth) AS depth FROM found GROUP BY 1, 2) f
            JOIN pg_catalog.pg_class c ON c.oid = f.oid JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            ORDER BY label, depth, c.oid""";
    /** Any role can see that an autovacuum worker has no user. */
    private static final String RIVALS = """
            WITH locks AS (SELECT * FROM pg_catalog.pg_lock_status())
            SELECT relation, mode,
                   CASE WHEN granted AND pid IN (SELECT pid FROM locks WHERE NOT granted)
                        THEN pg_catalog.pg_backend_pid() = ANY (pg_catalog.pg_blocking_pids(pid)) ELSE false END,
                   CASE WHEN granted AND mode = 'ShareUpdateExclusiveLock' AND pid IS NOT NULL
                        THEN EXISTS (SELECT FROM pg_catalog.pg_stat_get_activity(locks.pid) WHERE usesysid IS NULL)
                        ELSE false END
            FROM locks
            WHERE locktype = 'relation' AND mode <> 'SIReadLock' AND relation = ANY ('{%s}'::oid[])
              AND pid IS DISTINCT FROM pg_catalog.pg_backend_pid()
              AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = pg_catalog.current_database())""";

    /**
     * A lock that a step will take.
     *
     * @param toast the OID of its TOAST table, or 0
     * @param lockable whether {@code LOCK TABLE} takes this relation alone, and the role may use it
     */
    record Need(long oid, Name name, LockMode mode, Kind kind, long toast, boolean owned, boolean lockable) {
        boolean view() {
            return kind != Kind.TABLE;
        }
    }

    enum Kind {
        TABLE,
        VIEW,
        MATERIALIZED_VIEW
    }

    /** Another session's lock, granted or not. */
    record Rival(LockMode mode, boolean waitsForUs, boolean autovacuum) {}

    private record Label(Name name, LockMode mode, int descendants) {}

    /** The further needs come before those of the steps. */
    static LockSurvey of(Connection connection, List<Step> steps, List<Need> further) throws SQLException {
        Stream<Label> first = further.stream().map(need -> new Label(need.name(), need.mode(), 0));
        List<Need> needs = needs(
                connection,
                Stream.concat(first, steps.stream().flatMap(LockSurvey::labels))
                        .distinct()
                        .toList());
        if (needs.isEmpty()) {
            return new LockSurvey(needs, Map.of());
        }
        String oids =
                needs.stream().map(need -> need.oid() + "," + need.toast()).collect(joining(","));
        return new LockSurvey(
                needs,
                Rows.of(connection, RIVALS.formatted(oids)).stream()
                        .collect(groupingBy(row -> Long.valueOf(row.get(0)), mapping(LockSurvey::rival, toList()))));
    }

    /** The sessions that the lock would have to wait for. */
    Stream<Rival> inTheWayOf(Need need) {
        return rivals.getOrDefault(need.oid(), List.of()).stream()
                .filter(rival -> rival.mode().conflictsWith(need.mode()));
    }

    boolean isVacuumed(long relation) {
        return rivals.getOrDefault(relation, List.of()).stream().anyMatch(Rival::autovacuum);
    }

    private static Stream<Label> labels(Step step) {
        return Stream.concat(
                        step.impact().otherLocks().stream().map(lock -> new Label(lock.relation(), lock.lock(), 0)),
                        step.impact().effects().stream()
                                .map(effect -> new Label(
                                        effect.table(), effect.lock(), effect.partitions() + effect.children())))
                .filter(label -> label.mode().compareTo(LockMode.SHARE_UPDATE_EXCLUSIVE) >= 0);
    }

    private static List<Need> needs(Connection connection, List<Label> labels) throws SQLException {
        if (labels.isEmpty()) {
            return List.of();
        }
        String values = IntStream.range(0, labels.size())
                .mapToObj(number -> row(number, labels.get(number)))
                .collect(joining(", "));
        Map<Integer, List<List<String>>> found = Rows.of(connection, RELATIONS.formatted(values)).stream()
                .collect(groupingBy(row -> Integer.valueOf(row.get(0))));
        List<Need> needs = new ArrayList<>();
        for (int number = 0; number < labels.size(); number++) {
            Label label = labels.get(number);
            List<List<String>> family = found.getOrDefault(number, List.of());
            // A label that reaches only some of the partitions does not say which.
            family.stream()
                    .limit(family.size() - 1 <= label.descendants() ? family.size() : 1)
                    .forEach(row -> needs.add(need(row, label.mode())));
        }
        return needs;
    }

    private static String row(int number, Label label) {
        return "(" + number + ", " + literal(label.name().schema()) + ", "
                + literal(label.name().name()) + ", " + (label.descendants() > 0) + ")";
    }

    private static Need need(List<String> row, LockMode mode) {
        return new Need(
                Long.parseLong(row.get(1)),
                new Name(row.get(2), row.get(3)),
                mode,
                switch (row.get(4)) {
                    case "v" -> Kind.VIEW;
                    case "m" -> Kind.MATERIALIZED_VIEW;
                    default -> Kind.TABLE;
                },
                Long.parseLong(row.get(5)),
                row.get(6).equals("t"),
                row.get(7).equals("t"));
    }

    private static Rival rival(List<String> row) {
        return new Rival(
                LockMode.ofServerName(row.get(1)),
                row.get(2).equals("t"),
                row.get(3).equals("t"));
    }
}

package dev.pista.engine.database.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.text.Quoting;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What is asked first: the server, its schemas, and which of them lean on which. */
final class Survey {
    private static final String SESSION = """
            SELECT current_setting('server_version_num')::int / 10000 AS major, current_setting('server_version') AS version,
                   current_database() AS database, current_user AS role, pg_is_in_recovery() AS standby,
                   (SELECT spcname FROM pg_database d JOIN pg_tablespace s ON s.oid = d.dattablespace
                    WHERE datname = current_database()) AS tablespace,
                   extract(epoch FROM current_setting('lock_timeout')::interval) * 1000 AS lock_timeout""";

    private static final String IS_USER_SCHEMA = "nspname !~ '^pg_' AND nspname <> 'information_schema'";

    /** The last condition spares the whole join where there is no other schema. */
    private static final String TIES = """
            WITH home(catalog, object, schema) AS (
                SELECT tableoid, oid, relnamespace FROM pg_class WHERE relkind <> 't'
                UNION ALL SELECT tableoid, oid, typnamespace FROM pg_type
                UNION ALL SELECT tableoid, oid, pronamespace FROM pg_proc
                UNION ALL SELECT tableoid, oid, connamespace FROM pg_constraint
                UNION ALL SELECT tableoid, oid, oprnamespace FROM pg_operator
                UNION ALL SELECT tableoid, oid, opcnamespace FROM pg_opclass
                UNION ALL SELECT tableoid, oid, opfnamespace FROM pg_opfamily
                UNION ALL SELECT tableoid, oid, collnamespace FROM pg_collation
                UNION ALL SELECT tableoid, oid, stxnamespace FROM pg_statistic_ext
                UNION ALL SELECT tableoid, oid, cfgnamespace FROM pg_ts_config
                UNION ALL SELECT tableoid, oid, dictnamespace FROM pg_ts_dict
                UNION ALL SELECT tableoid, oid, prsnamespace FROM pg_ts_parser
                UNION ALL SELECT tableoid, oid, tmplnamespace FROM pg_ts_template
                UNION ALL SELECT m.catalog, m.oid, c.relnamespace FROM (
                    SELECT tableoid, oid, ev_class FROM pg_rewrite
                    UNION ALL SELECT tableoid, oid, tgrelid FROM pg_trigger WHERE NOT tgisinternal
                    UNION ALL SELECT tableoid, oid, polrelid FROM pg_policy
                    UNION ALL SELECT tableoid, oid, adrelid FROM pg_attrdef
                ) m(catalog, oid, relation) JOIN pg_class c ON c.oid = m.relation)
            SELECT DISTINCT a.schema AS dependent, b.schema AS needed
            FROM pg_depend d
            JOIN home a ON (a.catalog, a.object) = (d.classid, d.objid)
            JOIN home b ON (b.catalog, b.object) = (d.refclassid, d.refobjid)
            WHERE d.refobjid >= 16384 AND a.schema <> b.schema
              AND EXISTS (SELECT FROM pg_namespace WHERE %s AND nspname <> ALL (ARRAY[%s]::name[]))""";

    private record Session(
            int majorVersion,
            String version,
            String database,
            String user,
            String tablespace,
            boolean standby,
            Duration lockTimeout) {}

    private final List<String> asked;
    private final Map<Long, String> schemas = new LinkedHashMap<>();
    private final Map<Long, List<Long>> dependents = new HashMap<>();
    private final Map<Long, List<Long>> needs = new HashMap<>();
    private final List<UnfinishedRewrite> rewrites = new ArrayList<>();
    private boolean hasHelpers;
    private @Nullable Session session;

    Survey(List<String> asked) {
        this.asked = asked;
    }

    /** A survey in a transaction of its own, which does not look for ties. */
    static Survey ofSchemaNames(Connection connection) {
        Survey survey = new Survey(List.of());
        Batch.ask(connection, "the list of schemas", List.of(survey.sessionQuery(), survey.schemaQuery()));
        return survey;
    }

    /** A survey in a transaction of its own, of the ties between all schemas. */
    static Survey ofTies(Connection connection) {
        Survey survey = new Survey(List.of());
        Batch.ask(connection, "the ties between schemas", survey.queries());
        return survey;
    }

    private Query sessionQuery() {
        return new Query(SESSION, this::readSession);
    }

    private Query schemaQuery() {
        return new Query(
                "SELECT oid, nspname FROM pg_namespace WHERE " + IS_USER_SCHEMA + " ORDER BY nspname",
                this::readSchema);
    }

    private void readSchema(Row row) throws SQLException {
        String name = row.identifier("nspname");
        if (UnfinishedRewrite.isHelperSchema(name)) {
            hasHelpers = true;
        } else {
            schemas.put(row.number("oid"), name);
        }
    }

    /** What to ask later about the private schemas of online rewrites, which {@link #schemas} leaves out. */
    List<Query> helperQueries() {
        return hasHelpers ? List.of(UnfinishedRewrite.query(rewrites)) : List.of();
    }

    List<Query> queries() {
        String names = asked.stream().map(Quoting::literal).collect(joining(", "));
        return List.of(sessionQuery(), schemaQuery(), new Query(TIES.formatted(IS_USER_SCHEMA, names), this::readTie));
    }

    private void readSession(Row row) throws SQLException {
        session = new Session(
                row.integer("major"),
                row.text("version"),
                row.text("database"),
                row.identifier("role"),
                row.text("tablespace"),
                row.flag("standby"),
                Duration.ofMillis(row.number("lock_timeout")));
    }

    private void readTie(Row row) throws SQLException {
        long dependent = row.number("dependent");
        long needed = row.number("needed");
        if (schemas.containsKey(dependent) && schemas.containsKey(needed)) {
            dependents.computeIfAbsent(needed, oid -> new ArrayList<>()).add(dependent);
            needs.computeIfAbsent(dependent, oid -> new ArrayList<>()).add(needed);
        }
    }

    int majorVersion() {
        return requireNonNull(session).majorVersion();
    }

    /** The session's own; zero if it has none. */
    Duration lockTimeout() {
        return requireNonNull(session).lockTimeout();
    }

    /** All but the system's, by oid, in name order. */
    Map<Long, String> schemas() {
        return schemas;
    }

    Set<Long> askedSchemas() {
        return oids(Set.copyOf(asked));
    }

    /** The schema, those that depend on it, the further ones, and what all these need. */
    List<String> tiedTo(String schema, Collection<String> further) {
        Set<Long> start = closure(oids(Set.of(schema)), dependents);
        start.addAll(oids(Set.copyOf(further)));
        return closure(start, needs).stream().map(schemas::get).toList();
    }

    private Set<Long> oids(Set<String> names) {
        return schemas.entrySet().stream()
                .filter(schema -> names.contains(schema.getValue()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Those asked for, those that depend on them, and what all these need; but not the other users of the last. */
    Set<Long> schemasToRead() {
        return closure(closure(askedSchemas(), dependents), needs);
    }

    ServerInfo server(Map<String, String> extensionComments) {
        Session known = requireNonNull(session);
        Map<Long, String> unread = new HashMap<>(schemas);
        unread.keySet().removeAll(schemasToRead());
        return new ServerInfo(
                known.majorVersion(),
                known.version(),
                known.database(),
                known.user(),
                known.tablespace(),
                known.standby(),
                extensionComments,
                Set.copyOf(unread.values()),
                rewrites);
    }

    private static Set<Long> closure(Set<Long> start, Map<Long, List<Long>> edges) {
        Set<Long> reached = new TreeSet<>(start);
        Deque<Long> pending = new ArrayDeque<>(start);
        while (!pending.isEmpty()) {
            edges.getOrDefault(pending.pop(), List.of()).stream()
                    .filter(reached::add)
                    .forEach(pending::add);
        }
        return reached;
    }
}

package dev.pista.engine.workflow.preflight;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.database.connect.Rows;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renames;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** What a plan means for the servers that follow this one. */
final class Replication {
    /** A role without {@code pg_read_all_stats} sees senders and slots too, only not their details. */
    private static final String STANDBYS = """
            SELECT pg_catalog.pg_is_in_recovery()::text,
                   (SELECT count(*) FROM pg_catalog.pg_stat_replication r
                    WHERE NOT EXISTS (SELECT FROM pg_catalog.pg_replication_slots WHERE active_pid = r.pid))
                   + (SELECT count(*) FROM pg_catalog.pg_replication_slots WHERE slot_type = 'physical')""";

    private static final String PUBLISHED = """
            SELECT n.nspname, c.relname, p.pubname
            FROM pg_catalog.pg_publication p, pg_catalog.pg_get_publication_tables(p.pubname::text) AS published
            JOIN pg_catalog.pg_class c
              ON c.oid IN (published.relid, pg_catalog.pg_partition_root(published.relid))
            JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            GROUP BY 1, 2, 3 ORDER BY 3, 1, 2""";

    private Replication() {}

    static List<String> notes(Connection connection, Plan plan, List<NumberedAction> actions, Renames renames)
            throws SQLException {
        List<String> notes = new ArrayList<>();
        List<String> server = Rows.of(connection, STANDBYS).get(0);
        long standbys = Long.parseLong(server.get(1));
        boolean blocksReads = plan.steps().stream()
                .flatMap(step -> step.impact().strongestLock().stream())
                .anyMatch(LockMode::blocksReads);
        if (Boolean.parseBoolean(server.get(0))) {
            notes.add("This server is a standby, so nothing can be applied to it. Its sessions are not the primary's.");
        } else if (standbys > 0 && blocksReads) {
            notes.add("This server has " + Words.count(standbys, "standby")
                    + ". ACCESS EXCLUSIVE is replayed there, and blocks or cancels the queries on that table.");
        }
        notes.addAll(subscriberNotes(connection, actions, renames));
        return notes;
    }

    private static List<String> subscriberNotes(Connection connection, List<NumberedAction> actions, Renames renames)
            throws SQLException {
        Set<Name> reshaped = actions.stream()
                .map(NumberedAction::action)
                .flatMap(Replication::reshapedTable)
                .collect(toSet());
        Map<String, StringJoiner> tables = new LinkedHashMap<>();
        for (List<String> row : reshaped.isEmpty() ? List.<List<String>>of() : Rows.of(connection, PUBLISHED)) {
            Name table = new Name(row.get(0), row.get(1));
            if (reshaped.contains(renames.relationOrType(table))) {
                tables.computeIfAbsent(row.get(2), publication -> new StringJoiner(", "))
                        .add(table.sql());
            }
        }
        return tables.entrySet().stream()
                .map(entry -> "The publication " + quote(entry.getKey()) + " sends " + entry.getValue()
                        + ". Subscribers get no DDL: change them too, and give them a new column first.")
                .toList();
    }

    /** The table whose rows reach a subscriber in another shape after the action. */
    private static Stream<Name> reshapedTable(Action action) {
        if (action instanceof ColumnClause.AddColumn
                || action instanceof ColumnClause.DropColumn
                || action instanceof ColumnClause.ChangeType
                || action instanceof ColumnClause.DropNotNull) {
            return Stream.of(action.subject().parentName());
        }
        if (action instanceof ObjectAction.MoveRows move) {
            return Stream.of(move.to());
        }
        boolean renamedOrDropped = action instanceof ObjectAction.Rename || action instanceof ObjectAction.Drop;
        ObjectId id = action.subject();
        if (renamedOrDropped && (id.kind() == Kind.TABLE || id.kind() == Kind.COLUMN)) {
            return Stream.of(id.isMember() ? id.parentName() : id.qualifiedName());
        }
        return Stream.of();
    }
}

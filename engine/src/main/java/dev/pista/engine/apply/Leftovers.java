package dev.pista.engine.apply;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The half-finished objects of a database. Those that a run adds to them are what it has left behind. */
record Leftovers(List<Leftover> all) {
    /** The oid tells an index that was built again, and failed again, from the one that was there. */
    record Leftover(String sentence, long oid, String schema) {}

    private static final int PATIENCE_SECONDS = 3;
    /** It takes no lock on a table, which whatever stopped the run may still hold. */
    private static final String QUERY = """
            SELECT pg_catalog.format('index %I.%I is invalid; the next apply mends it', n.nspname, c.relname), c.oid, n.nspname
            FROM pg_catalog.pg_index i
            JOIN pg_catalog.pg_class c ON c.oid = i.indexrelid
            JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            WHERE NOT i.indisvalid AND NOT EXISTS (
                SELECT FROM pg_catalog.pg_stat_progress_create_index p WHERE p.index_relid = c.oid AND p.pid <> $pid)
            UNION ALL
            SELECT pg_catalog.format('constraint %I on %I.%I is NOT VALID: it holds for new rows only',
                                     k.conname, n.nspname, coalesce(c.relname, t.typname)), k.oid, n.nspname
            FROM pg_catalog.pg_constraint k
            JOIN pg_catalog.pg_namespace n ON n.oid = k.connamespace
            LEFT JOIN pg_catalog.pg_class c ON c.oid = k.conrelid
            LEFT JOIN pg_catalog.pg_type t ON t.oid = k.contypid
            WHERE NOT k.convalidated
            UNION ALL
            SELECT pg_catalog.format('partition %I.%I is half detached; the next apply finishes that', n.nspname, c.relname), c.oid, n.nspname
            FROM pg_catalog.pg_inherits h
            JOIN pg_catalog.pg_class c ON c.oid = h.inhrelid
            JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            WHERE h.inhdetachpending
            ORDER BY 1""";

    static Leftovers read(Connection connection, int workingPid) throws SQLException {
        List<Leftover> all = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(QUERY.replace("$pid", String.valueOf(workingPid)))) {
            while (rows.next()) {
                all.add(new Leftover(rows.getString(1), rows.getLong(2), rows.getString(3)));
            }
        }
        return new Leftovers(all);
    }

    /** What is there now and was not then. If the working connection is lost, a read-only one is tried. */
    List<String> addedSince(WorkingSession session, Target target, Predicate<String> inSchema) {
        try {
            return addedSince(session.connection(), session.pid(), inSchema);
        } catch (SQLException lost) {
            Target impatient = target.with(Keyword.CONNECT_TIMEOUT, String.valueOf(PATIENCE_SECONDS));
            try (Connection other = Connections.open(impatient, true, new Cancellation())) {
                other.setNetworkTimeout(Runnable::run, PATIENCE_SECONDS * 1000);
                return addedSince(other, session.pid(), inSchema);
            } catch (SQLException | PistaException unreachable) {
                return List.of("the server could not be asked what was left behind; the next plan shows it");
            }
        }
    }

    private List<String> addedSince(Connection connection, int workingPid, Predicate<String> inSchema)
            throws SQLException {
        Set<Leftover> before = Set.copyOf(all);
        return read(connection, workingPid).all().stream()
                .filter(leftover -> !before.contains(leftover) && inSchema.test(leftover.schema()))
                .map(Leftover::sentence)
                .toList();
    }
}

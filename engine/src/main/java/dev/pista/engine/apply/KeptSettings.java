package dev.pista.engine.apply;

import static dev.pista.engine.text.Quoting.literal;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.connect.Connections;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.TreeMap;

/** The settings that a run relies on. The user's SQL may set them otherwise, but {@code RESET} and {@code DISCARD} do not undo them. */
final class KeptSettings {
    private static final String SET_IN_SESSION = """
            SELECT name, setting FROM pg_catalog.pg_settings WHERE source = 'session' AND name IN (
                'standard_conforming_strings', 'check_function_bodies', 'client_min_messages', 'default_transaction_isolation',
                'lock_timeout', 'statement_timeout', 'idle_in_transaction_session_timeout', 'client_connection_check_interval',
                'tcp_user_timeout', 'tcp_keepalives_idle', 'tcp_keepalives_interval')""";

    private final WorkingSession session;
    private final Map<String, String> kept = new TreeMap<>();

    KeptSettings(WorkingSession session) {
        this.session = session;
    }

    /** Notes one that was just set. It runs no query, after which pre-SQL could not {@code SET TRANSACTION}. */
    void note(String name) throws SQLException {
        kept.put(name, Connections.value(session.connection(), "SHOW " + name));
    }

    /** Sets again those that have been reset, and notes the others as they are now. */
    void refresh() throws SQLException {
        Map<String, String> lost = new TreeMap<>(kept);
        try (Statement statement = session.connection().createStatement();
                ResultSet rows = statement.executeQuery(SET_IN_SESSION)) {
            while (rows.next()) {
                lost.remove(rows.getString(1));
                kept.put(rows.getString(1), rows.getString(2));
            }
        }
        if (!lost.isEmpty()) {
            session.execute(lost.entrySet().stream()
                    .map(setting -> "SET " + setting.getKey() + " = " + literal(setting.getValue()))
                    .collect(joining("; ")));
        }
    }
}

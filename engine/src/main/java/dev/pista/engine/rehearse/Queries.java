package dev.pista.engine.rehearse;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.connect.Connections;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Small questions to a server. */
final class Queries {
    private Queries() {}

    /** The first column of every row. */
    static List<String> strings(Connection connection, String sql) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            try (ResultSet rows = statement.executeQuery(sql)) {
                while (rows.next()) {
                    values.add(Objects.toString(rows.getString(1), ""));
                }
            }
        }
        return values;
    }

    /** Creates the role unless it exists, and says whether it did. */
    static boolean ensureRole(Connection connection, String role) throws SQLException {
        boolean missing = strings(connection, "SELECT 1 FROM pg_catalog.pg_roles WHERE rolname = " + literal(role))
                .isEmpty();
        if (missing) {
            Connections.execute(connection, "CREATE ROLE " + quote(role));
        }
        return missing;
    }
}

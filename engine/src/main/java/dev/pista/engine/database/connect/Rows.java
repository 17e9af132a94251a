package dev.pista.engine.database.connect;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Reads a small result as text. */
public final class Rows {
    private Rows() {}

    /** A null comes as an empty string. */
    public static List<List<String>> of(Connection connection, String sql) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            ResultSet result = statement.executeQuery(sql);
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(Objects.toString(result.getString(i), ""));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    public static List<String> firstColumn(Connection connection, String sql) throws SQLException {
        return of(connection, sql).stream().map(row -> row.get(0)).toList();
    }
}

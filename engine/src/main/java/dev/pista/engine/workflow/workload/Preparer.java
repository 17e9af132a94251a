package dev.pista.engine.workflow.workload;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static dev.pista.engine.text.Quoting.quoteAll;
import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Rows;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.schema.BuiltInTypes;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prepares queries in a read-only session, and asks what they would return. */
final class Preparer {
    private final Connection connection;
    private final Cancellation cancellation;
    private @Nullable List<String> searchPath;
    private int count;

    /** What the server said to a query. */
    sealed interface Answer {}

    /** Each column of the result is its name and its type. */
    record Prepared(List<String> parameterTypes, List<String> columns) implements Answer {}

    /** The offset is into the query. */
    record Refused(String error, String sqlState, int offset) implements Answer {}

    Preparer(Connection connection, Cancellation cancellation) {
        this.connection = connection;
        this.cancellation = cancellation;
    }

    /** Throws only if the session fails. */
    Answer prepare(String sql, List<String> parameterTypes, List<String> path) throws SQLException {
        cancellation.throwIfRequested();
        if (!path.equals(searchPath)) {
            Connections.setForSession(connection, "search_path", quoteAll(path));
            searchPath = path;
        }
        // The driver remembers a description by the text of its statement, so each needs a name of its own.
        String name = "pista_workload_" + ++count;
        String head = "PREPARE " + name
                + (parameterTypes.isEmpty() ? "" : " (" + String.join(", ", parameterTypes) + ")") + " AS ";
        try {
            Connections.execute(connection, head + sql);
        } catch (SQLException e) {
            cancellation.throwIfRequested();
            if (!ServerErrors.isFromServer(e) || connection.isClosed()) {
                throw e;
            }
            return new Refused(
                    ServerErrors.describe(e), String.valueOf(e.getSQLState()), ServerErrors.offset(e) - head.length());
        }
        List<String> columns = describe(name);
        List<String> types = Rows.firstColumn(
                connection,
                "SELECT pg_catalog.unnest(parameter_types) FROM pg_catalog.pg_prepared_statements WHERE name = "
                        + literal(name));
        Connections.execute(connection, "DEALLOCATE " + name);
        return new Prepared(types, columns);
    }

    /** The driver only asks for a description of this statement, and does not execute it. */
    private List<String> describe(String name) throws SQLException {
        List<String> columns = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement("EXECUTE " + name)) {
            ResultSetMetaData result = statement.getMetaData();
            for (int i = 1; result != null && i <= result.getColumnCount(); i++) {
                columns.add(quote(result.getColumnLabel(i)) + " " + typeName(result.getColumnTypeName(i)));
            }
        }
        return columns;
    }

    /** The driver gives the names of {@code pg_type}, and calls a column that has a sequence a serial. */
    private static String typeName(String fromDriver) {
        String element = fromDriver.startsWith("_") ? BuiltInTypes.printed(fromDriver.substring(1)) : null;
        String name = requireNonNullElse(BuiltInTypes.serial(fromDriver), fromDriver);
        return element != null ? element + "[]" : requireNonNullElse(BuiltInTypes.printed(name), name);
    }
}

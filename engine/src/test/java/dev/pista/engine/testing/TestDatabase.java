package dev.pista.engine.testing;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.database.connect.Target;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A test's own database. Closing it drops it, with whatever sessions are still open. */
public final class TestDatabase implements AutoCloseable {
    private final Target target;
    /** The driver closes a connection that nobody holds, at whatever moment it is collected. */
    private final List<Connection> sessions = new CopyOnWriteArrayList<>();

    private @Nullable Connection shared;

    /** For a database on a server of the test's own; {@link TestPostgres#create} makes the usual kind. */
    public TestDatabase(Target target) {
        this.target = target;
    }

    public Target target() {
        return target;
    }

    /** Logs in as a role that the test has created; this gives the role a password. */
    public Target targetAs(String role) {
        execute("ALTER ROLE " + quote(role) + " LOGIN PASSWORD 'test-password'");
        return target.with(Keyword.USER, role).withPassword("test-password");
    }

    /** A URI with the password in it. */
    public String connectionString() {
        return target.describe()
                        .replace("@", ":" + target.value(Keyword.PASSWORD).orElse("") + "@") + "?sslmode=disable";
    }

    public Connection connect() {
        return Connections.open(target, false, new Cancellation());
    }

    /** Runs a script in a session of its own, so that its settings do not last. Several statements are one transaction. */
    public void execute(String sql) {
        try (Connection connection = connect()) {
            execute(connection, sql);
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }

    /** An open session that has run the script, such as {@code BEGIN; LOCK users}. */
    public Connection session(String sql) {
        Connection connection = connect();
        sessions.add(connection);
        execute(connection, sql);
        return connection;
    }

    /** Sends the text as it is. */
    public static void execute(Connection connection, String sql) {
        try {
            Connections.execute(connection, sql);
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }

    /** The rows, with their columns joined by {@code |} and NULL as nothing, as {@code psql -At} prints them. */
    public synchronized List<String> query(String sql) {
        try {
            if (shared == null || !shared.isValid(0)) {
                shared = connect();
            }
            try (Statement statement = shared.createStatement()) {
                statement.setEscapeProcessing(false);
                return rows(statement.executeQuery(sql));
            }
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }

    /** Whether a query of one boolean gives true. */
    public boolean holds(String sql) {
        return query(sql).equals(List.of("t"));
    }

    /** Waits until a query of one boolean gives true. */
    public void await(String sql) {
        Eventually.until(sql, () -> holds(sql));
    }

    @Override
    public synchronized void close() {
        sessions.forEach(Connections::abort);
        if (shared != null) {
            Connections.close(shared);
        }
        if (target.endpoints().equals(TestPostgres.target().endpoints())) {
            TestPostgres.drop(target.database());
        }
    }

    private static List<String> rows(ResultSet result) throws SQLException {
        List<String> rows = new ArrayList<>();
        while (result.next()) {
            StringJoiner row = new StringJoiner("|");
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                row.add(Objects.requireNonNullElse(result.getString(column), ""));
            }
            rows.add(row.toString());
        }
        return rows;
    }

    private static IllegalStateException failed(SQLException failure) {
        return new IllegalStateException(ServerErrors.describeFully(failure), failure);
    }
}

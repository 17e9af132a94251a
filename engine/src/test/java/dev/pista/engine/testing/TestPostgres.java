package dev.pista.engine.testing;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.database.embedded.EmbeddedServer;
import java.sql.Connection;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import org.testcontainers.postgresql.PostgreSQLContainer;

/**
 * One real server for all the tests of a JVM, and a database for each test. {@code -Dpostgres=14} to {@code 18} picks
 * the version; {@code -Dtestcontainers} runs it in Docker instead of the embedded server.
 */
public final class TestPostgres {
    private static final AtomicInteger DATABASES = new AtomicInteger();
    private static final int KEPT_AFTER_CLOSING = 3;
    private static final Queue<String> CLOSED = new ArrayDeque<>();
    private static final Map<String, String> SETTINGS = Map.of(
            "max_connections",
            "200",
            "wal_level",
            "logical",
            "autovacuum",
            "off",
            "timezone",
            "UTC",
            "allow_in_place_tablespaces",
            "on",
            // Only a session that turns the tracking on is recorded.
            "shared_preload_libraries",
            "pg_stat_statements",
            "pg_stat_statements.track",
            "none",
            "fsync",
            "off",
            // Each look at pg_locks walks the whole lock table.
            "max_locks_per_transaction",
            "64");
    private static final TestDatabase MAINTENANCE = new TestDatabase(Target.parse(startServer(), Map.of()));

    /** Kept open, so that no test pays for two more logins. */
    private static final Connection ADMINISTRATOR = MAINTENANCE.connect();

    private static final int MAJOR_VERSION =
            Integer.parseInt(MAINTENANCE.query("SHOW server_version_num").get(0)) / 10_000;

    static {
        // The tests log in thousands of times, and by default each login hashes the password 4,096 times.
        if (MAJOR_VERSION >= 16) {
            administer("SET scram_iterations = 1; ALTER ROLE postgres PASSWORD "
                    + literal(target().value(Keyword.PASSWORD).orElseThrow()));
        }
    }

    private TestPostgres() {}

    /** A new database in which the script has run, as one transaction. */
    public static TestDatabase create(String sql) {
        String name = "test_" + DATABASES.incrementAndGet();
        // From PostgreSQL 15, the default is to write the whole template to the WAL.
        administer(
                "CREATE DATABASE " + name + " TEMPLATE template0" + (MAJOR_VERSION >= 15 ? " STRATEGY file_copy" : ""));
        TestDatabase database = new TestDatabase(target().withDatabase(name));
        if (!sql.isBlank()) {
            database.execute(sql);
        }
        return database;
    }

    /** The database {@code postgres}, as the superuser. */
    public static Target target() {
        return MAINTENANCE.target();
    }

    public static int majorVersion() {
        return MAJOR_VERSION;
    }

    /**
     * Ends the database's sessions now, and drops it a few databases later. {@code DROP DATABASE} sleeps for a tenth of
     * a second if it finds a session that is still on its way out.
     */
    static synchronized void drop(String database) {
        administer("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = " + literal(database));
        CLOSED.add(database);
        if (CLOSED.size() > KEPT_AFTER_CLOSING) {
            administer("DROP DATABASE IF EXISTS " + quote(CLOSED.remove()) + " WITH (FORCE)");
        }
    }

    private static synchronized void administer(String sql) {
        TestDatabase.execute(ADMINISTRATOR, sql);
    }

    /** Either kind of server stops by itself when the JVM ends. */
    private static String startServer() {
        if (!Boolean.getBoolean("testcontainers")) {
            return EmbeddedServer.start(SETTINGS).connectionString("postgres");
        }
        PostgreSQLContainer container = new PostgreSQLContainer("postgres:" + System.getProperty("postgres", "18"))
                .withUsername("postgres")
                .withDatabaseName("postgres")
                .withCommand("postgres"
                        + SETTINGS.entrySet().stream()
                                .map(setting -> " -c " + setting)
                                .collect(joining()));
        container.start();
        return "postgres://postgres:%s@%s:%s/postgres?sslmode=disable"
                .formatted(container.getPassword(), container.getHost(), container.getFirstMappedPort());
    }
}

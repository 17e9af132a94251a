package dev.pista.engine.testing;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.connect.Target;
import dev.pista.engine.embedded.EmbeddedServer;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.testcontainers.postgresql.PostgreSQLContainer;

/**
 * One real server for all the tests of a JVM, and a database for each test. {@code -Dpostgres=14} to {@code 18} picks
 * the version; {@code -Dtestcontainers} runs it in Docker instead of the embedded server.
 */
public final class TestPostgres {
    private static final AtomicInteger DATABASES = new AtomicInteger();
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
            "fsync",
            "off");
    private static final TestDatabase MAINTENANCE = new TestDatabase(Target.parse(startServer(), Map.of()));

    private TestPostgres() {}

    /** A new database in which the script has run, as one transaction. */
    public static TestDatabase create(String sql) {
        String name = "test_" + DATABASES.incrementAndGet();
        MAINTENANCE.execute("CREATE DATABASE " + name + " TEMPLATE template0");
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
        return Integer.parseInt(MAINTENANCE.query("SHOW server_version_num").get(0)) / 10_000;
    }

    static void drop(String database) {
        MAINTENANCE.execute("DROP DATABASE IF EXISTS " + quote(database) + " WITH (FORCE)");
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

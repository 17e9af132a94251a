package dev.pista.app.ui.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.connections.Environment;
import dev.pista.app.ui.connections.SavedConnection;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.ConnectionString;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.embedded.EmbeddedServer;
import dev.pista.engine.workflow.project.Project;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The demo's server, with a staging and a production database, and the folder of its project. All go when it closes. */
final class DemoShop implements AutoCloseable {
    static final String STAGING = "shop_staging";
    static final String PRODUCTION = "shop";
    private static final List<String> FILES = List.of(Project.FILE_NAME, "customers.sql", "orders.sql", "products.sql");

    private final EmbeddedServer server;
    private final Path folder;

    private DemoShop(EmbeddedServer server, Path folder) {
        this.server = server;
        this.folder = folder;
    }

    static DemoShop start(Consumer<String> progress) throws IOException, SQLException {
        progress.accept("Starting a private PostgreSQL server");
        // The rows are thrown away, so they need no log to be recovered from.
        EmbeddedServer server = EmbeddedServer.start(Map.of("wal_level", "minimal", "max_wal_senders", "0"));
        try {
            DemoShop shop = new DemoShop(server, server.sideFolder("shop"));
            progress.accept("Loading the sample shop");
            shop.load();
            return shop;
        } catch (IOException | SQLException | RuntimeException failure) {
            server.close();
            throw failure;
        }
    }

    Path folder() {
        return folder;
    }

    /** The file that has the most to show. */
    Path firstFile() {
        return folder.resolve("orders.sql");
    }

    ActiveConnection connection(String name, Environment environment, String database) {
        String parameters = ConnectionString.withoutSecrets(server.connectionString(database));
        return new ActiveConnection(
                SavedConnection.of(name, environment, parameters),
                server.target().withDatabase(database));
    }

    /** With the password. */
    String connectionString(String database) {
        return server.connectionString(database);
    }

    private void load() throws IOException, SQLException {
        for (String file : FILES) {
            Files.writeString(folder.resolve(file), resource("project/" + file));
        }
        run("postgres", "CREATE DATABASE " + PRODUCTION);
        run(PRODUCTION, resource("shop.sql"));
        run("postgres", "CREATE DATABASE " + STAGING + " TEMPLATE " + PRODUCTION);
        run(STAGING, resource("staging.sql"));
        run(PRODUCTION, resource("production.sql"));
    }

    void run(String database, String sql) throws SQLException {
        try (Connection connection =
                Connections.open(server.target().withDatabase(database), false, new Cancellation())) {
            Connections.execute(connection, sql);
        }
    }

    static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(DemoShop.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    @Override
    public void close() {
        server.close();
    }
}

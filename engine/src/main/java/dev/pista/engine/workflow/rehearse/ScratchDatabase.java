package dev.pista.engine.workflow.rehearse;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Rows;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.database.embedded.EmbeddedServer;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An empty database that lasts until it is closed or this process ends: on the embedded server, or on a user's. */
final class ScratchDatabase implements AutoCloseable {
    private final Target server;
    private final @Nullable EmbeddedServer embedded;
    private final String name = "pista_scratch_" + HexFormat.of().toHexDigits(new SecureRandom().nextLong());
    private final Thread shutdownHook = new Thread(this::drop, "pista-scratch-drop");

    private ScratchDatabase(Target server, @Nullable EmbeddedServer embedded) {
        this.server = server;
        this.embedded = embedded;
    }

    /** Creates it on the given server or, without one, on an embedded server that is started for it. */
    static ScratchDatabase create(@Nullable Target server, Cancellation cancellation) {
        cancellation.throwIfRequested();
        if (server == null) {
            EmbeddedServer embedded = EmbeddedServer.start(Map.of("allow_in_place_tablespaces", "on"));
            return new ScratchDatabase(embedded.target(), embedded);
        }
        ScratchDatabase scratch = new ScratchDatabase(server, null);
        scratch.createOnServer(cancellation);
        return scratch;
    }

    /** Creates the role unless it exists, and says whether it did. Only for the embedded server. */
    static boolean ensureRole(Connection connection, String role) throws SQLException {
        boolean missing = Rows.of(
                        connection, "SELECT FROM pg_catalog.pg_roles WHERE rolname = " + Quoting.literal(role))
                .isEmpty();
        if (missing) {
            Connections.execute(connection, "CREATE ROLE " + Quoting.quote(role));
        }
        return missing;
    }

    Target target() {
        return isEmbedded() ? server : server.withDatabase(name);
    }

    /** Whether the whole server is ours, so that roles and tablespaces may be made on it. */
    boolean isEmbedded() {
        return embedded != null;
    }

    @Override
    public void close() {
        if (embedded != null) {
            embedded.close();
            return;
        }
        drop();
        try {
            Runtime.getRuntime().removeShutdownHook(shutdownHook);
        } catch (IllegalStateException shuttingDown) {
            // The hook finds nothing left to drop.
        }
    }

    /** The statement itself is not cancelled, so that it is always known whether there is something to drop. */
    private synchronized void createOnServer(Cancellation cancellation) {
        try (Connection connection = Connections.openDetached(server, false, cancellation)) {
            Runtime.getRuntime().addShutdownHook(shutdownHook);
            Connections.execute(connection, "CREATE DATABASE " + name + " TEMPLATE template0");
        } catch (SQLException e) {
            Runtime.getRuntime().removeShutdownHook(shutdownHook);
            throw new PistaException(
                    "failed to create a scratch database on " + server.describe() + ": " + ServerErrors.describe(e), e);
        }
    }

    private synchronized void drop() {
        try (Connection connection = Connections.open(server, false, new Cancellation())) {
            Connections.execute(connection, "SET statement_timeout = 0");
            Connections.execute(connection, "DROP DATABASE IF EXISTS " + name + " WITH (FORCE)");
        } catch (SQLException | PistaException e) {
            throw new PistaException(
                    "failed to drop the scratch database " + name + " on " + server.describe() + ": " + e.getMessage(),
                    e);
        }
    }
}

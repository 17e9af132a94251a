package dev.pista.engine.database.connect;

import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Says how far a connection gets, layer by layer, and what it finds at the other end. */
public final class ConnectionTest {
    private static final int OLDEST_SUPPORTED = 14;

    public enum Layer {
        SSH("SSH"),
        NETWORK("Network"),
        TLS("TLS"),
        LOGIN("Login"),
        SERVER("Server");

        private final String label;

        Layer(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }

    public enum Verdict {
        PASSED,
        WARNING,
        FAILED
    }

    public record Finding(Layer layer, Verdict verdict, String message) {}

    private final List<Finding> findings = new ArrayList<>();
    private final Target target;

    private ConnectionTest(Target target) {
        this.target = target;
    }

    /** The layers in order, up to the first that fails. Only a cancel is thrown. */
    public static List<Finding> run(Target target, Cancellation cancellation) {
        return DaemonThreads.await(() -> new ConnectionTest(target).probe(cancellation), unread -> {}, cancellation);
    }

    private List<Finding> probe(Cancellation cancellation) {
        try {
            Connector.Connected connected = new Connector(target, false).connect();
            try (Connection connection = connected.connection()) {
                passedWayTo(connected.route().endpoint().toString());
                describeTls(connected.route());
                add(Layer.LOGIN, Verdict.PASSED, "logged in to " + target.database() + " as " + target.user());
                describeServer(connection, cancellation);
            }
        } catch (ConnectFailure failure) {
            if (failure.layer() == Layer.NETWORK) {
                passedTunnel();
            } else if (failure.getCause() instanceof SQLException) {
                passedWayTo("the server");
            }
            add(failure.layer(), Verdict.FAILED, failure.reason());
        } catch (SQLException failure) {
            add(Layer.SERVER, Verdict.FAILED, ServerErrors.describe(failure));
        } catch (PistaException unreadablePasswordFile) {
            add(Layer.LOGIN, Verdict.FAILED, String.valueOf(unreadablePasswordFile.getMessage()));
        }
        return List.copyOf(findings);
    }

    private void passedTunnel() {
        target.value(Keyword.SSH)
                .ifPresent(host -> add(Layer.SSH, Verdict.PASSED, "logged in to " + host + ", whose key is known"));
    }

    private void passedWayTo(String server) {
        passedTunnel();
        add(Layer.NETWORK, Verdict.PASSED, "reached " + server);
    }

    private void describeTls(Route route) {
        Optional<String> protocol = route.tlsProtocol();
        if (protocol.isEmpty()) {
            boolean local =
                    route.endpoint().isSocket() || route.endpoint().address().matches("localhost|::1|127\\.[0-9.]+");
            add(
                    Layer.TLS,
                    local ? Verdict.PASSED : Verdict.WARNING,
                    local ? "not used on this local connection" : "not encrypted");
        } else if (Tls.verifies(target)) {
            add(
                    Layer.TLS,
                    Verdict.PASSED,
                    protocol.get() + ", certificate " + (Tls.mode(target).equals("verify-full") ? "and host name " : "")
                            + "verified");
        } else {
            add(Layer.TLS, Verdict.WARNING, protocol.get() + ", certificate not verified (sslmode=verify-full would)");
        }
    }

    private void describeServer(Connection connection, Cancellation cancellation) throws SQLException {
        String version = "PostgreSQL " + connection.getMetaData().getDatabaseProductVersion();
        boolean supported = connection.getMetaData().getDatabaseMajorVersion() >= OLDEST_SUPPORTED;
        add(
                Layer.SERVER,
                supported ? Verdict.PASSED : Verdict.FAILED,
                supported ? version : version + " is older than " + OLDEST_SUPPORTED);
        if (Connections.isStandby(connection)) {
            add(Layer.SERVER, Verdict.WARNING, "a standby: it can be planned against, but not applied to");
        }
        if (Poolers.sharesBackends(connection, target, cancellation)) {
            add(
                    Layer.SERVER,
                    Verdict.WARNING,
                    "a transaction pooler: it can be planned against, but apply needs a direct connection");
        }
    }

    private void add(Layer layer, Verdict verdict, String message) {
        findings.add(new Finding(layer, verdict, message));
    }
}

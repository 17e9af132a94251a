package dev.pista.engine.database.connect;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.connect.ConnectionTest.Layer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketOption;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** The way to one server: a Unix socket, TCP or an SSH tunnel. A connection's cancel requests take it too. */
final class Route {
    private static final String DEFAULT_TIMEOUT_SECONDS = "30";
    /** The driver makes its socket factories by name, on the connecting thread, and can hand them only strings. */
    private static final ThreadLocal<Route> CONNECTING = new ThreadLocal<>();

    /** The driver logs to standard error what it also throws. A logger that nobody holds would lose its level. */
    private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

    static {
        if (DRIVER_LOG.getLevel() == null) {
            DRIVER_LOG.setLevel(Level.OFF);
        }
    }

    private final Target target;
    private final Endpoint endpoint;
    private final @Nullable SshTunnel tunnel;
    /** Of a name's addresses, the one that answered: a cancel must reach the same server. */
    private volatile @Nullable InetSocketAddress reached;

    private volatile @Nullable DriverTlsSocket lastTlsSocket;
    /** Of the driver's attempts to log in. */
    private final List<Wire> wires = new ArrayList<>();

    Route(Target target, Endpoint endpoint) {
        this.target = target;
        this.endpoint = endpoint;
        tunnel = target.value(Keyword.SSH)
                .map(destination -> SshTunnel.to(destination, target, endpoint))
                .orElse(null);
        reached = tunnel == null ? null : tunnel.entrance();
    }

    /** Setting up its logging, and then the driver, searches every jar on the class path. */
    static void loadDriver() {
        Driver.isRegistered();
    }

    static Route connecting() {
        return requireNonNull(CONNECTING.get());
    }

    Endpoint endpoint() {
        return endpoint;
    }

    int timeoutSeconds() {
        return Integer.parseInt(target.value(Keyword.CONNECT_TIMEOUT).orElse(DEFAULT_TIMEOUT_SECONDS));
    }

    /** The URL holds nothing of the user's, since parameters in it would override the properties. */
    Connection connect(Properties properties) throws SQLException {
        wires.clear();
        CONNECTING.set(this);
        try {
            Connection connection = new Driver().connect("jdbc:postgresql://", properties);
            if (connection == null) {
                throw new ConnectFailure(Layer.NETWORK, endpoint + " is not a valid address", null);
            }
            return connection;
        } finally {
            CONNECTING.remove();
        }
    }

    Socket openSocket() throws IOException {
        if (reached != null) {
            return openTcp(reached);
        }
        if (endpoint.isSocket()) {
            return openUnix();
        }
        IOException last = new UnknownHostException(endpoint.address());
        for (InetAddress address : InetAddress.getAllByName(endpoint.address())) {
            try {
                return openTcp(new InetSocketAddress(address, endpoint.port()));
            } catch (IOException failure) {
                last = failure;
            }
        }
        throw last;
    }

    Socket secure(Socket plain) throws IOException {
        DriverTlsSocket socket = new DriverTlsSocket(Tls.wrap(plain, endpoint, target), newWire());
        lastTlsSocket = socket;
        return socket;
    }

    /** Such as {@code TLSv1.3}; empty if the connection is not encrypted. */
    Optional<String> tlsProtocol() {
        return Optional.ofNullable(lastTlsSocket)
                .filter(socket -> !socket.isClosed())
                .map(socket -> socket.getSession().getProtocol());
    }

    /** Whether the driver has got as far as a startup message that we could read. */
    boolean hasStarted() {
        return wires.stream().anyMatch(Wire::isStarted);
    }

    /** Whether the server has asked for a password, and has not accepted one. */
    boolean awaitsPassword() {
        return wires.stream().anyMatch(Wire::awaitsPassword);
    }

    /** Why no PostgreSQL server answered. */
    String explainSilence(SQLException failure) {
        Throwable cause = failure.getCause();
        if (tunnel != null) {
            return "not reached through the SSH tunnel"
                    + tunnel.complaint().map(text -> ": " + text).orElse("");
        }
        if (cause instanceof UnknownHostException) {
            return "unknown host";
        }
        if (cause instanceof SocketTimeoutException) {
            return "no answer within " + timeoutSeconds() + "s (connect_timeout)";
        }
        return cause instanceof SocketException
                ? String.valueOf(cause.getMessage())
                : "no PostgreSQL server answered: " + ServerErrors.describe(failure);
    }

    private Socket openUnix() throws IOException {
        UnixSocket socket = new UnixSocket(Path.of(endpoint.socketFile()), newWire());
        Optional<String> required = target.value(Keyword.REQUIREPEER);
        if (required.isPresent() && !required.get().equals(socket.peer())) {
            String why =
                    endpoint + ": the server runs as " + socket.peer() + ", and requirepeer asks for " + required.get();
            socket.close();
            throw new IOException(new ConnectFailure(Layer.NETWORK, why, null));
        }
        return socket;
    }

    private Socket openTcp(InetSocketAddress address) throws IOException {
        Wire wire = newWire();
        Socket socket = new Socket(Proxy.NO_PROXY) {
            @Override
            public InputStream getInputStream() throws IOException {
                return wire.input(super.getInputStream());
            }

            @Override
            public OutputStream getOutputStream() throws IOException {
                return wire.output(super.getOutputStream());
            }
        };
        try {
            socket.connect(address, timeoutSeconds() * 1000);
            // The system's default would let a statement wait two hours on a dead network.
            tune(socket, ExtendedSocketOptions.TCP_KEEPIDLE, Keyword.KEEPALIVES_IDLE, 20);
            tune(socket, ExtendedSocketOptions.TCP_KEEPINTERVAL, Keyword.KEEPALIVES_INTERVAL, 5);
            tune(socket, ExtendedSocketOptions.TCP_KEEPCOUNT, Keyword.KEEPALIVES_COUNT, 8);
        } catch (IOException failure) {
            socket.close();
            throw failure;
        }
        reached = address;
        return socket;
    }

    private void tune(Socket socket, SocketOption<Integer> option, Keyword keyword, int usual) throws IOException {
        int value = target.value(keyword).map(Integer::parseInt).orElse(usual);
        if (value > 0 && socket.supportedOptions().contains(option)) {
            socket.setOption(option, value);
        }
    }

    private Wire newWire() {
        Wire wire = new Wire(target);
        // Cancel requests come later, on other threads.
        if (CONNECTING.get() != null) {
            wires.add(wire);
        }
        return wire;
    }
}

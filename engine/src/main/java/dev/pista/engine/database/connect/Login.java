package dev.pista.engine.database.connect;

import dev.pista.engine.database.connect.ConnectionTest.Layer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import javax.net.ssl.SSLException;
import org.postgresql.PGProperty;

/** One attempt of the driver at one server. */
record Login(Target target, Route route) {
    private static final String WRONG_PASSWORD = "28P01";
    private static final String REJECTED = "08004";
    private static final String INVALID_PARAMETER = "22023";
    private static final String STARTING_OR_STOPPING = "57P03";
    private static final Map<Keyword, PGProperty> PASSED_ON = Map.of(
            Keyword.OPTIONS, PGProperty.OPTIONS,
            Keyword.CHANNEL_BINDING, PGProperty.CHANNEL_BINDING,
            Keyword.GSSENCMODE, PGProperty.GSS_ENC_MODE,
            Keyword.KRBSRVNAME, PGProperty.KERBEROS_SERVER_NAME,
            Keyword.GSSLIB, PGProperty.GSS_LIB);

    Connection connect() {
        Optional<String> password = password();
        try {
            return connect(password);
        } catch (ConnectFailure failure) {
            PasswordPrompt prompt = target.prompt();
            if (prompt == null || password.isPresent() || !failure.isAboutPassword()) {
                throw failure;
            }
            return connect(
                    Optional.of(prompt.ask(target.user(), route.endpoint()).orElseThrow(() -> failure)));
        }
    }

    private Connection connect(Optional<String> password) {
        Properties properties = properties();
        // Given none, the driver would search the password file by rules of its own.
        PGProperty.PASSWORD.set(properties, password.orElse(""));
        try {
            return route.connect(properties);
        } catch (SQLException failure) {
            throw explain(failure, password.isPresent());
        }
    }

    private Optional<String> password() {
        return Optional.ofNullable(target.passwordCommand())
                .map(PasswordCommand::run)
                .or(() -> target.value(Keyword.PASSWORD))
                .or(() -> PasswordFile.of(target).lookUp(route.endpoint(), target))
                .or(() -> Optional.ofNullable(target.prompt())
                        .flatMap(prompt -> prompt.earlierAnswer(target.user(), route.endpoint())));
    }

    private Properties properties() {
        Properties properties = new Properties();
        PASSED_ON.forEach(
                (keyword, property) -> target.value(keyword).ifPresent(value -> property.set(properties, value)));
        // Kerberos names the server by this host. The driver connects wherever the route leads.
        Endpoint endpoint = route.endpoint();
        PGProperty.PG_HOST.set(properties, endpoint.isSocket() ? "localhost" : endpoint.host());
        PGProperty.PG_PORT.set(properties, endpoint.port());
        PGProperty.PG_DBNAME.set(properties, target.database());
        target.value(Keyword.REQUIRE_AUTH)
                .flatMap(Login::withoutOauth)
                .ifPresent(methods -> PGProperty.REQUIRE_AUTH.set(properties, methods));
        PGProperty.USER.set(properties, target.user());
        PGProperty.APPLICATION_NAME.set(
                properties,
                target.value(Keyword.APPLICATION_NAME)
                        .or(() -> target.value(Keyword.FALLBACK_APPLICATION_NAME))
                        .orElse("pista"));
        PGProperty.SOCKET_FACTORY.set(properties, DriverSockets.class.getName());
        PGProperty.SSL_FACTORY.set(properties, DriverTlsSockets.class.getName());
        // Certificates and host names are checked by our socket factory, so the driver need only insist on TLS.
        String mode = Tls.mode(target);
        PGProperty.SSL_MODE.set(properties, endpoint.isSocket() ? "disable" : Tls.insists(mode) ? "require" : mode);
        // For direct TLS the driver would skip GSSAPI, though it is required, and would encrypt a Unix socket.
        if (!requiresGss() && !endpoint.isSocket()) {
            target.value(Keyword.SSLNEGOTIATION).ifPresent(how -> PGProperty.SSL_NEGOTIATION.set(properties, how));
        }
        PGProperty.TCP_KEEP_ALIVE.set(
                properties, target.value(Keyword.KEEPALIVES).orElse("1").equals("1"));
        PGProperty.CONNECT_TIMEOUT.set(properties, route.timeoutSeconds());
        PGProperty.SOCKET_TIMEOUT.set(properties, route.timeoutSeconds());
        PGProperty.SSL_RESPONSE_TIMEOUT.set(properties, route.timeoutSeconds() * 1000);
        PGProperty.CANCEL_SIGNAL_TIMEOUT.set(properties, 2);
        // Saves the round trips in which it would send its settings after the login.
        PGProperty.ASSUME_MIN_SERVER_VERSION.set(properties, "14");
        // Plain statements go out whole. The driver would split them at semicolons, which routine bodies hold.
        PGProperty.PREFER_QUERY_MODE.set(properties, "extendedForPrepared");
        // A named statement would be left behind on one of a pooler's backends.
        PGProperty.PREPARE_THRESHOLD.set(properties, 0);
        return properties;
    }

    private boolean requiresGss() {
        return target.value(Keyword.GSSENCMODE).orElse("").equals("require");
    }

    /** The driver neither knows the name nor logs in that way, so it is as good as forbidden. Empty for no rule. */
    private static Optional<String> withoutOauth(String methods) {
        List<String> all = List.of(methods.split(",", -1));
        if (all.stream().map(method -> method.startsWith("!")).distinct().count() > 1) {
            throw new ConnectFailure(Layer.LOGIN, "require_auth cannot mix methods with and without \"!\"", null);
        }
        List<String> known =
                all.stream().filter(method -> !method.matches("!?oauth")).toList();
        if (known.isEmpty() && all.contains("oauth")) {
            throw new ConnectFailure(Layer.LOGIN, "require_auth allows only oauth, which is not supported", null);
        }
        return known.isEmpty() ? Optional.empty() : Optional.of(String.join(",", known));
    }

    /** The driver and the server both translate their messages, so this goes by states and by what the route has seen. */
    private ConnectFailure explain(SQLException failure, boolean hadPassword) {
        String where = route.endpoint() + ": ";
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ConnectFailure known) {
                return known;
            }
            if (cause instanceof SSLException && !ServerErrors.isFromServer(failure)) {
                return new ConnectFailure(Layer.TLS, where + Tls.describe(cause), failure);
            }
        }
        boolean aboutPassword = ServerErrors.is(failure, WRONG_PASSWORD)
                || (route.awaitsPassword() && (!hadPassword || ServerErrors.isFromServer(failure)));
        if (aboutPassword && !hadPassword) {
            return new ConnectFailure(Layer.LOGIN, where + missingPassword(), true, failure);
        }
        if (ServerErrors.isFromServer(failure)) {
            Layer layer = ServerErrors.is(failure, STARTING_OR_STOPPING) ? Layer.SERVER : Layer.LOGIN;
            return new ConnectFailure(layer, where + ServerErrors.describe(failure), aboutPassword, failure);
        }
        if (ServerErrors.is(failure, REJECTED) && !route.hasStarted()) {
            String lacking = requiresGss() ? "GSSAPI encryption" : "TLS";
            return new ConnectFailure(Layer.TLS, where + "the server does not offer " + lacking, failure);
        }
        return ServerErrors.is(failure, REJECTED) || ServerErrors.is(failure, INVALID_PARAMETER)
                ? new ConnectFailure(Layer.LOGIN, where + failure.getMessage(), failure)
                : new ConnectFailure(Layer.NETWORK, where + route.explainSilence(failure), failure);
    }

    private String missingPassword() {
        PasswordFile file = PasswordFile.of(target);
        return "the server wants a password for " + target.user() + ", and none was given"
                + (file.isExposed()
                        ? " (" + file.file() + " is ignored because others have access to it: chmod 0600 it)"
                        : "");
    }
}

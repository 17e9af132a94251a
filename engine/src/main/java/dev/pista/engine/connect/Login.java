package dev.pista.engine.connect;

import dev.pista.engine.connect.ConnectionTest.Layer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import javax.net.ssl.SSLException;
import org.postgresql.PGProperty;

/** One attempt of the driver at one server. */
record Login(Target target, Route route) {
    private static final String WRONG_PASSWORD = "28P01";
    private static final String REJECTED = "08004";
    private static final String STARTING_OR_STOPPING = "57P03";
    private static final Map<Keyword, PGProperty> PASSED_ON = Map.of(
            Keyword.OPTIONS, PGProperty.OPTIONS,
            Keyword.REQUIRE_AUTH, PGProperty.REQUIRE_AUTH,
            Keyword.CHANNEL_BINDING, PGProperty.CHANNEL_BINDING,
            Keyword.SSLNEGOTIATION, PGProperty.SSL_NEGOTIATION,
            Keyword.GSSENCMODE, PGProperty.GSS_ENC_MODE,
            Keyword.KRBSRVNAME, PGProperty.KERBEROS_SERVER_NAME,
            Keyword.GSSLIB, PGProperty.GSS_LIB);

    Connection connect() {
        Endpoint endpoint = route.endpoint();
        Optional<String> password = password();
        Properties properties = properties();
        // Given none, the driver would search the password file by rules of its own.
        PGProperty.PASSWORD.set(properties, password.orElse(""));
        // The driver checks the certificate against this host, but connects wherever the route leads.
        String url = "jdbc:postgresql://" + (endpoint.isSocket() ? "localhost" : endpoint) + "/"
                + Target.encode(target.database());
        try {
            return route.connect(url, properties);
        } catch (SQLException failure) {
            throw explain(failure, password.isPresent());
        }
    }

    private Optional<String> password() {
        return Optional.ofNullable(target.passwordCommand())
                .map(PasswordCommand::run)
                .or(() -> target.value(Keyword.PASSWORD))
                .or(() -> PasswordFile.of(target).lookUp(route.endpoint(), target));
    }

    private Properties properties() {
        Properties properties = new Properties();
        PASSED_ON.forEach(
                (keyword, property) -> target.value(keyword).ifPresent(value -> property.set(properties, value)));
        PGProperty.USER.set(properties, target.user());
        PGProperty.APPLICATION_NAME.set(
                properties,
                target.value(Keyword.APPLICATION_NAME)
                        .or(() -> target.value(Keyword.FALLBACK_APPLICATION_NAME))
                        .orElse("pista"));
        PGProperty.SOCKET_FACTORY.set(properties, DriverSockets.class.getName());
        PGProperty.SSL_FACTORY.set(properties, DriverTlsSockets.class.getName());
        PGProperty.SSL_MODE.set(properties, route.endpoint().isSocket() ? "disable" : Tls.mode(target));
        PGProperty.TCP_KEEP_ALIVE.set(
                properties, target.value(Keyword.KEEPALIVES).orElse("1").equals("1"));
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

    private ConnectFailure explain(SQLException failure, boolean hadPassword) {
        String where = route.endpoint() + ": ";
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ConnectFailure known) {
                return known;
            }
            if (cause instanceof SSLException && !ServerErrors.isFromServer(failure)) {
                return new ConnectFailure(Layer.TLS, where + Tls.describe(cause, target), failure);
            }
        }
        // The driver gives its own refusals one state, so only their words tell them apart.
        String words = String.valueOf(failure.getMessage());
        boolean aboutPassword = ServerErrors.is(failure, WRONG_PASSWORD)
                || (!ServerErrors.isFromServer(failure) && words.contains("password"))
                || words.matches(".*(SASL|password) authentication failed.*|.*empty password.*");
        if (aboutPassword && !hadPassword) {
            return new ConnectFailure(Layer.LOGIN, where + missingPassword(), true, failure);
        }
        if (ServerErrors.isFromServer(failure)) {
            Layer layer = ServerErrors.is(failure, STARTING_OR_STOPPING) ? Layer.SERVER : Layer.LOGIN;
            return new ConnectFailure(layer, where + ServerErrors.describe(failure), aboutPassword, failure);
        }
        if (words.contains("does not support SSL") || words.contains("hostnameverifier")) {
            String why = words.contains("SSL")
                    ? "the server does not offer TLS"
                    : "the server's certificate is not for the host name "
                            + route.endpoint().host();
            return new ConnectFailure(Layer.TLS, where + why, failure);
        }
        return ServerErrors.is(failure, REJECTED)
                ? new ConnectFailure(Layer.LOGIN, where + words, failure)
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

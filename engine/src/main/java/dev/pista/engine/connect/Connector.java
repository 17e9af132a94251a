package dev.pista.engine.connect;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;

/** Tries a target's servers in turn. */
record Connector(Target target, boolean readOnly) {
    Connection connect() {
        Endpoint endpoint = target.endpoints().get(0);
        Properties properties = new Properties();
        properties.setProperty("user", target.user());
        properties.setProperty(
                "password",
                target.value(Keyword.PASSWORD)
                        .or(() -> PasswordFile.of(target).lookUp(endpoint, target))
                        .orElse(""));
        properties.setProperty(
                "ApplicationName", target.value(Keyword.APPLICATION_NAME).orElse("pista"));
        properties.setProperty("assumeMinServerVersion", "14");
        properties.setProperty("preferQueryMode", "extendedForPrepared");
        properties.setProperty("prepareThreshold", "0");
        properties.setProperty(
                "sslmode",
                endpoint.isSocket() ? "disable" : target.value(Keyword.SSLMODE).orElse("prefer"));
        target.value(Keyword.OPTIONS).ifPresent(options -> properties.setProperty("options", options));
        if (endpoint.isSocket()) {
            properties.setProperty("socketFactory", "org.newsclub.net.unix.AFUNIXSocketFactory$FactoryArg");
            properties.setProperty("socketFactoryArg", endpoint.socketFile());
        }
        String url = "jdbc:postgresql://" + (endpoint.isSocket() ? "localhost" : endpoint) + "/"
                + Target.encode(target.database());
        try {
            Connection connection = requireNonNull(new org.postgresql.Driver().connect(url, properties));
            if (readOnly) {
                connection.setReadOnly(true);
                Connections.setForSession(connection, "default_transaction_read_only", "on");
            }
            return connection;
        } catch (SQLException failure) {
            throw new PistaException("failed to connect to database: " + ServerErrors.describe(failure), failure);
        }
    }
}

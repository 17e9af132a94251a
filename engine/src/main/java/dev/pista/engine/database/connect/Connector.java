package dev.pista.engine.database.connect;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.connect.ConnectionTest.Layer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Tries a target's servers in turn, as libpq does. */
record Connector(Target target, boolean readOnly) {
    /** A connection and the way by which it was made. */
    record Connected(Connection connection, Route route) {}

    Connected connect() {
        List<Endpoint> endpoints = new ArrayList<>(target.endpoints());
        if (target.value(Keyword.LOAD_BALANCE_HOSTS).orElse("").equals("random")) {
            Collections.shuffle(endpoints);
        }
        String wanted = target.value(Keyword.TARGET_SESSION_ATTRS).orElse("any");
        if (!wanted.equals("prefer-standby")) {
            return firstOf(endpoints, wanted);
        }
        try {
            return firstOf(endpoints, "standby");
        } catch (ConnectFailure noStandby) {
            return firstOf(endpoints, "any");
        }
    }

    private Connected firstOf(List<Endpoint> endpoints, String wanted) {
        List<ConnectFailure> failures = new ArrayList<>();
        for (Endpoint endpoint : endpoints) {
            try {
                Route route = new Route(target, endpoint);
                return new Connected(prepared(new Login(target, route).connect(), route, wanted), route);
            } catch (ConnectFailure failure) {
                failures.add(failure);
                if (failure.layer() == Layer.LOGIN) {
                    break;
                }
            }
        }
        ConnectFailure last = failures.get(failures.size() - 1);
        String reasons = failures.stream().map(ConnectFailure::reason).collect(joining("; "));
        throw new ConnectFailure(last.layer(), reasons, last.isAboutPassword(), last.getCause());
    }

    private Connection prepared(Connection connection, Route route, String wanted) {
        Endpoint endpoint = route.endpoint();
        try {
            if (!route.hasStarted() && !SessionSettings.setAfterLogin(connection, target)) {
                Connections.close(connection);
                throw new ConnectFailure(
                        Layer.SERVER,
                        endpoint + ": under GSSAPI encryption the driver overrides the database's TimeZone and"
                                + " DateStyle; give both as timezone and datestyle, or use TLS with gssencmode=disable",
                        null);
            }
            if (!isOfKind(connection, wanted)) {
                Connections.close(connection);
                throw new ConnectFailure(
                        Layer.SERVER, endpoint + " is not " + wanted + ", as target_session_attrs requires", null);
            }
            if (readOnly) {
                connection.setReadOnly(true);
                Connections.setForSession(connection, "default_transaction_read_only", "on");
            }
            // The limit on logging in must not cut statements short.
            connection.setNetworkTimeout(Runnable::run, 0);
            return connection;
        } catch (SQLException failure) {
            Connections.close(connection);
            throw new ConnectFailure(Layer.SERVER, endpoint + ": " + ServerErrors.describe(failure), failure);
        }
    }

    private static boolean isOfKind(Connection connection, String wanted) throws SQLException {
        return switch (wanted) {
            case "read-write", "read-only" ->
                Connections.value(connection, "SHOW transaction_read_only").equals("on") == wanted.equals("read-only");
            case "primary", "standby" -> Connections.isStandby(connection) == wanted.equals("standby");
            default -> true;
        };
    }
}

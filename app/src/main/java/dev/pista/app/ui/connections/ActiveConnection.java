package dev.pista.app.ui.connections;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.connect.Endpoint;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.Target;

/** A saved connection with its service read and its password found, ready to be opened. */
public record ActiveConnection(SavedConnection saved, Target target) {

    public Environment environment() {
        return saved.environment();
    }

    /** Role, host and database, such as {@code app@db1:5432/shop}. Behind a tunnel they are often alike, so it is named. */
    public String address() {
        String hosts = target.endpoints().stream().map(Endpoint::toString).collect(joining(","));
        return target.value(Keyword.SSH).map(tunnel -> tunnel + " → ").orElse("") + target.user() + "@" + hosts + "/"
                + target.database();
    }
}

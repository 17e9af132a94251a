package dev.pista.app.ui.connections;

import dev.pista.engine.database.connect.ConnectionString;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.text.PistaException;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A database that the user has named. It holds no secret.
 *
 * @param id stays the same through edits, and names its password in the keychain
 * @param parameters libpq's {@code key=value} form, where {@code ssh} names a tunnel
 * @param pooler whether the user has declared that it leads to a transaction pooler
 */
public record SavedConnection(
        String id,
        String name,
        Environment environment,
        String parameters,
        PasswordSource passwordSource,
        String passwordCommand,
        boolean readOnly,
        boolean pooler) {

    public SavedConnection {
        Stream.of(id, name, environment, passwordSource, passwordCommand).forEach(Objects::requireNonNull);
        if (ConnectionString.parse(parameters).keySet().stream().anyMatch(Keyword::isSecret)) {
            throw new PistaException("a saved connection cannot hold a password");
        }
    }

    /** A new connection that finds its password as psql does. */
    public static SavedConnection of(String name, Environment environment, String parameters) {
        return new SavedConnection(newId(), name, environment, parameters, PasswordSource.LIKE_PSQL, "", false, false);
    }

    /** Another connection like this one, but for a password in the keychain. */
    SavedConnection copy() {
        return new SavedConnection(
                newId(), name + " copy", environment, parameters, passwordSource, passwordCommand, readOnly, pooler);
    }

    static String newId() {
        return UUID.randomUUID().toString();
    }

    SavedConnection withPasswordSource(PasswordSource source) {
        return new SavedConnection(id, name, environment, parameters, source, passwordCommand, readOnly, pooler);
    }

    /** Reads service files, so it may block and fail. */
    Target target(Map<String, String> variables) {
        Target target = Target.parse(parameters, variables).withReadOnly(readOnly);
        return passwordSource == PasswordSource.COMMAND ? target.withPasswordCommand(passwordCommand) : target;
    }

    /** Such as {@code bastion → app@db1:5433/shop}, from what was typed alone. */
    public String address() {
        Map<Keyword, String> values = ConnectionString.parse(parameters);
        String address = part(values, "", Keyword.USER, "@")
                + part(values, "", Keyword.HOST, "")
                + part(values, ":", Keyword.PORT, "")
                + part(values, "/", Keyword.DBNAME, "");
        String all = part(values, "", Keyword.SSH, " → ") + part(values, "service ", Keyword.SERVICE, " ") + address;
        return all.isBlank() ? "from the PG* variables" : all.strip();
    }

    private static String part(Map<Keyword, String> values, String before, Keyword keyword, String after) {
        return values.containsKey(keyword) ? before + values.get(keyword) + after : "";
    }
}

package dev.pista.engine.database.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A database and how to reach it.
 *
 * @param values from the connection string, then its service, then the environment
 * @param home the folder under which the password file and the TLS files are looked for
 * @param passwordCommand a shell command that prints the password; it runs anew for each connection
 * @param readOnly whether the user has marked it as never to be written to
 * @param prompt is asked if the server wants a password and there is none
 */
public record Target(
        Map<Keyword, String> values,
        Path home,
        @Nullable String passwordCommand,
        boolean readOnly,
        @Nullable PasswordPrompt prompt) {
    public Target {
        Map<Keyword, String> canonical = new TreeMap<>(values);
        canonical.replaceAll(Keyword::canonical);
        values = Collections.unmodifiableMap(canonical);
        values.forEach(Target::check);
        Endpoint.all(values);
    }

    public Target(Map<Keyword, String> values, Path home, @Nullable String passwordCommand, boolean readOnly) {
        this(values, home, passwordCommand, readOnly, null);
    }

    /** Reads a URI or {@code key=value} string as libpq does. An empty one leaves all to the environment. */
    public static Target parse(String connectionString, Map<String, String> environment) {
        Map<Keyword, String> values = new TreeMap<>(ConnectionString.parse(connectionString));
        String service = values.getOrDefault(Keyword.SERVICE, environment.getOrDefault("PGSERVICE", ""));
        if (!service.isEmpty()) {
            ServiceFiles.read(service, environment).forEach(values::putIfAbsent);
        }
        String requireSsl = values.get(Keyword.REQUIRESSL);
        for (Keyword keyword : Keyword.values()) {
            keyword.variable().map(environment::get).ifPresent(value -> values.putIfAbsent(keyword, value));
        }
        if (requireSsl != null) {
            // Unlike PGREQUIRESSL, the parameter outranks a weaker mode.
            String least = requireSsl.equals("1") ? "require" : "prefer";
            List<String> modes = Keyword.SSLMODE.choices();
            values.computeIfPresent(
                    Keyword.SSLMODE,
                    (keyword, mode) -> modes.subList(0, modes.indexOf(least)).contains(mode) ? least : mode);
        }
        values.entrySet()
                .removeIf(entry -> entry.getValue().isEmpty() && !entry.getKey().refusesEmpty());
        String command = environment.getOrDefault("PISTA_PASSWORD_COMMAND", "");
        return new Target(values, ClientFiles.of(environment).home(), command.isBlank() ? null : command, false);
    }

    public Optional<String> value(Keyword keyword) {
        return Optional.ofNullable(values.get(keyword));
    }

    public List<Endpoint> endpoints() {
        return Endpoint.all(values);
    }

    public String user() {
        return value(Keyword.USER).orElseGet(() -> System.getProperty("user.name"));
    }

    public String database() {
        return value(Keyword.DBNAME).orElseGet(this::user);
    }

    /** An empty value takes the parameter away. */
    public Target with(Keyword keyword, String value) {
        Map<Keyword, String> changed = new TreeMap<>(values);
        changed.put(keyword, value);
        changed.remove(keyword, "");
        return new Target(changed, home, passwordCommand, readOnly, prompt);
    }

    public Target withDatabase(String database) {
        return with(Keyword.DBNAME, database);
    }

    public Target withPassword(String password) {
        return with(Keyword.PASSWORD, password);
    }

    /** The command takes the place of any other password. */
    public Target withPasswordCommand(String command) {
        return new Target(values, home, command.isBlank() ? null : command, readOnly, prompt);
    }

    public Target withReadOnly(boolean marked) {
        return new Target(values, home, passwordCommand, marked, prompt);
    }

    public Target withPrompt(@Nullable PasswordPrompt other) {
        return new Target(values, home, passwordCommand, readOnly, other);
    }

    /** User, host, port and database, and never a password. */
    public String describe() {
        List<Endpoint> endpoints = endpoints();
        if (endpoints.stream().noneMatch(Endpoint::isSocket)) {
            String hosts = endpoints.stream().map(Endpoint::toString).collect(joining(","));
            return "postgres://" + encode(user()) + "@" + hosts + "/" + encode(database());
        }
        return ConnectionString.format(Map.of(
                Keyword.HOST, endpoints.stream().map(Endpoint::host).collect(joining(",")),
                Keyword.PORT,
                        endpoints.stream()
                                .map(endpoint -> String.valueOf(endpoint.port()))
                                .collect(joining(",")),
                Keyword.DBNAME, database(),
                Keyword.USER, user()));
    }

    @Override
    public String toString() {
        return describe();
    }

    ClientFiles files() {
        return new ClientFiles(home, File.separatorChar == '\\');
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private static void check(Keyword keyword, String value) {
        if (!keyword.choices().isEmpty() && !keyword.choices().contains(value)) {
            String empty =
                    value.isEmpty() ? ", but it or " + keyword.variable().orElse("its variable") + " is empty" : "";
            throw ConnectionString.invalid(
                    keyword.label() + " must be one of " + String.join(", ", keyword.choices()) + empty);
        }
        if (keyword.isNumber() && !value.matches("[0-9]{1,6}")) {
            throw ConnectionString.invalid(keyword.label() + " must be a whole number");
        }
        // As a name it would reach the server's log and our messages, password and all.
        if (keyword == Keyword.DBNAME && value.matches("(?s)postgres(ql)?://.*|.*password\\s*=.*")) {
            throw ConnectionString.invalid("dbname takes the name of a database, not another connection string");
        }
        if (value.indexOf('\0') >= 0) {
            throw ConnectionString.invalid(keyword.label() + " holds a zero byte");
        }
    }
}

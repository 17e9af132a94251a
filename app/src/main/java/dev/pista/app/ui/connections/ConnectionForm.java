package dev.pista.app.ui.connections;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.database.connect.ConnectionString;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.text.PistaException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** What the editor's fields hold, and how that becomes a {@link SavedConnection}. */
final class ConnectionForm {
    /** The parameters with a field of their own. The rest go in {@link #others}. */
    static final List<Keyword> FIELDS = List.of(
            Keyword.HOST,
            Keyword.PORT,
            Keyword.DBNAME,
            Keyword.USER,
            Keyword.SERVICE,
            Keyword.SSLMODE,
            Keyword.SSLROOTCERT,
            Keyword.SSLCERT,
            Keyword.SSLKEY,
            Keyword.SSH);

    final StringProperty name = new SimpleStringProperty("");
    /** Null until the user has chosen. A guess that is wrong would apply to production in one click. */
    final ObjectProperty<@Nullable Environment> environment = new SimpleObjectProperty<>();

    final ObjectProperty<PasswordSource> passwordSource = new SimpleObjectProperty<>();
    final StringProperty password = new SimpleStringProperty("");
    final StringProperty passwordCommand = new SimpleStringProperty("");
    final StringProperty others = new SimpleStringProperty("");
    final BooleanProperty readOnly = new SimpleBooleanProperty();
    final BooleanProperty pooler = new SimpleBooleanProperty();

    private final String id;
    private final Map<Keyword, StringProperty> fields = new EnumMap<>(Keyword.class);

    /** The form of a new connection. */
    ConnectionForm() {
        this(SavedConnection.newId());
    }

    private ConnectionForm(String id) {
        this.id = id;
        FIELDS.forEach(keyword -> fields.put(keyword, new SimpleStringProperty("")));
        passwordSource.set(PasswordSource.LIKE_PSQL);
    }

    ConnectionForm(SavedConnection connection) {
        this(connection.id());
        name.set(connection.name());
        environment.set(connection.environment());
        passwordSource.set(connection.passwordSource());
        passwordCommand.set(connection.passwordCommand());
        readOnly.set(connection.readOnly());
        pooler.set(connection.pooler());
        fill(connection.parameters());
    }

    StringProperty field(Keyword keyword) {
        return requireNonNull(fields.get(keyword));
    }

    /** Runs the action whenever something changes that bears on connecting. */
    void onRouteChange(Runnable action) {
        Stream.<ObservableValue<?>>concat(
                        fields.values().stream(), Stream.of(passwordSource, password, passwordCommand, others))
                .forEach(value -> value.addListener((property, before, now) -> action.run()));
    }

    /** Spreads a URI or {@code key=value} string over the fields. Its password goes to the masked one. */
    void fill(String connectionString) {
        Map<Keyword, String> values = new TreeMap<>(ConnectionString.parse(connectionString));
        String pasted = values.remove(Keyword.PASSWORD);
        refuseSecrets(values);
        fields.forEach((keyword, field) -> field.set(requireNonNullElse(values.remove(keyword), "")));
        others.set(ConnectionString.format(values));
        if (pasted != null) {
            passwordSource.set(PasswordSource.KEYCHAIN);
            password.set(pasted);
        }
    }

    /** The password that was typed, if this way of logging in uses it. */
    Optional<String> typedPassword() {
        boolean used = passwordSource.get() == PasswordSource.KEYCHAIN;
        return Optional.of(password.get()).filter(text -> used && !text.isEmpty());
    }

    /** Fails with a {@link PistaException} that says what to mend. */
    SavedConnection toConnection() {
        Environment chosen = environment.get();
        if (chosen == null) {
            throw new PistaException("Choose the environment: development, staging or production.");
        }
        return toConnection(chosen);
    }

    /** For a test of the route, which changes nothing and so need not wait for the choice of an environment. */
    SavedConnection toTrialConnection() {
        return toConnection(Environment.PRODUCTION);
    }

    private SavedConnection toConnection(Environment chosen) {
        Map<Keyword, String> values = new TreeMap<>(ConnectionString.parse(others.get()));
        refuseSecrets(values);
        fields.forEach((keyword, field) -> {
            if (!field.get().isBlank() && values.put(keyword, field.get().strip()) != null) {
                throw new PistaException(keyword.label() + " is set both in its field and under other parameters");
            }
        });
        boolean byCommand = passwordSource.get() == PasswordSource.COMMAND;
        if (byCommand && passwordCommand.get().isBlank()) {
            throw new PistaException("Enter the command that prints the password.");
        }
        String title = name.get().isBlank() ? defaultName(values) : name.get().strip();
        return new SavedConnection(
                id,
                title,
                chosen,
                ConnectionString.format(values),
                passwordSource.get(),
                byCommand ? passwordCommand.get().strip() : "",
                readOnly.get(),
                pooler.get());
    }

    private static String defaultName(Map<Keyword, String> values) {
        return Stream.of(Keyword.DBNAME, Keyword.SERVICE, Keyword.HOST)
                .map(values::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow(() -> new PistaException("Enter a host, a database or a service, or at least a name."));
    }

    private static void refuseSecrets(Map<Keyword, String> values) {
        if (values.containsKey(Keyword.PASSWORD)) {
            throw new PistaException("A password is never saved as a parameter, so use the Password field.");
        }
        if (values.containsKey(Keyword.SSLPASSWORD)) {
            throw new PistaException(
                    "sslpassword is never saved. Put it in a service file, and enter the name of that service.");
        }
    }
}

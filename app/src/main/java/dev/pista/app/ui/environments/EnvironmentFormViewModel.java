package dev.pista.app.ui.environments;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pista.app.ui.connections.SavedConnection;
import dev.pista.app.ui.services.Services;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.project.ConfigValues;
import dev.pista.engine.workflow.project.Environment;
import dev.pista.engine.workflow.project.Environments;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** The fields of one environment. Its other options are left as {@code pista.yml} has them. */
final class EnvironmentFormViewModel {
    final StringProperty name = new SimpleStringProperty("");
    /** Empty for none. */
    final ObjectProperty<String> after = new SimpleObjectProperty<>("");

    final StringProperty connectionStrings = new SimpleStringProperty("");
    /** Every saved connection, and those that only the file names, each with whether it is ticked. */
    final Map<String, BooleanProperty> savedConnections = new LinkedHashMap<>();

    final StringProperty databases = new SimpleStringProperty("");
    final StringProperty tenants = new SimpleStringProperty("");
    final BooleanProperty production = new SimpleBooleanProperty();
    final StringProperty problem = new SimpleStringProperty("");

    final @Nullable Environment old;
    final List<String> others;
    private final Setups setups;
    private final Services services;

    EnvironmentFormViewModel(
            Services services,
            Setups setups,
            Environments all,
            @Nullable Environment old,
            List<SavedConnection> saved) {
        this.services = services;
        this.setups = setups;
        this.old = old;
        others = all.all().stream()
                .filter(other -> !other.equals(old))
                .map(Environment::name)
                .toList();
        if (old == null) {
            after.set(others.isEmpty() ? "" : others.get(others.size() - 1));
            name.addListener((property, before, now) -> {
                if (production.get() == Environment.soundsLikeProduction(before)) {
                    production.set(Environment.soundsLikeProduction(now));
                }
            });
        } else {
            name.set(old.name());
            after.set(requireNonNullElse(old.after(), ""));
            connectionStrings.set(String.join("\n", old.connectionStrings()));
            old.savedConnections().forEach(ticked -> savedConnections.put(ticked, new SimpleBooleanProperty(true)));
            databases.set(String.join(", ", old.databases()));
            tenants.set(String.join(", ", old.tenants()));
            production.set(old.production());
        }
        saved.forEach(connection -> savedConnections.putIfAbsent(connection.name(), new SimpleBooleanProperty()));
    }

    /** The action runs once it is in the file. Otherwise {@link #problem} says what is wrong. */
    void save(Runnable done) {
        List<String> strings = connectionStrings
                .get()
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
        List<String> ticked = savedConnections.keySet().stream()
                .filter(each -> requireNonNull(savedConnections.get(each)).get())
                .toList();
        if (name.get().isBlank()) {
            problem.set("Give the environment a name.");
        } else if (strings.isEmpty() && ticked.isEmpty()) {
            problem.set("Give a connection string, or tick a saved connection.");
        } else {
            write(
                    new Environment(
                            name.get().strip(),
                            after.get().isEmpty() ? null : after.get(),
                            strings,
                            ticked,
                            patterns(databases),
                            patterns(tenants),
                            production.get(),
                            old == null ? Config.EMPTY : old.options()),
                    done);
        }
    }

    void remove(Runnable done) {
        if (services.dialogs()
                .confirm(
                        "Remove " + requireNonNull(old).name() + "?",
                        "This takes it out of pista.yml. No database is touched.",
                        "Remove")) {
            write(null, done);
        }
    }

    private void write(@Nullable Environment wanted, Runnable done) {
        // The line is one of a text that was never written.
        setups.save(
                old,
                wanted,
                done,
                failure -> problem.set(services.errors()
                        .explain("Could not save pista.yml", failure)
                        .replaceFirst("^pista\\.yml:\\d+: ", "")));
    }

    private static List<String> patterns(StringProperty text) {
        return ConfigValues.split(ConfigKey.INCLUDE, text.get()).stream()
                .map(String::strip)
                .filter(pattern -> !pattern.isEmpty())
                .toList();
    }
}

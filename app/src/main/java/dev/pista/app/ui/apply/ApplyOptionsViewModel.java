package dev.pista.app.ui.apply;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOptions.Transaction;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** The apply options while they are edited. */
final class ApplyOptionsViewModel {
    private static final List<ConfigKey> TEXTS = List.of(
            ConfigKey.EXCLUSIVE_WAIT,
            ConfigKey.LOCK_TIMEOUT,
            ConfigKey.LOCK_RETRIES,
            ConfigKey.LOCK_RETRY_DELAY,
            ConfigKey.STATEMENT_TIMEOUT,
            ConfigKey.PRE_SQL,
            ConfigKey.CONCURRENTLY_PRE_SQL);

    /** What to do while another apply holds the lock. */
    enum Rivalry {
        WAIT("Wait for it"),
        STOP("Stop at once"),
        IGNORE("Take no lock, and run beside it");

        final String label;

        Rivalry(String label) {
            this.label = label;
        }
    }

    final ObjectProperty<Transaction> transaction = new SimpleObjectProperty<>();
    final ObjectProperty<Rivalry> rivalry = new SimpleObjectProperty<>();
    final BooleanProperty lift = new SimpleBooleanProperty();
    final BooleanProperty hold = new SimpleBooleanProperty();
    final BooleanProperty allowBlocking = new SimpleBooleanProperty();
    final StringProperty problem = new SimpleStringProperty("");

    private final ApplySettings original;
    private final Config project;
    private final Map<ConfigKey, StringProperty> texts = new EnumMap<>(ConfigKey.class);

    ApplyOptionsViewModel(ApplySettings original, Config project) {
        this.original = original;
        this.project = project;
        TEXTS.forEach(key -> texts.put(key, new SimpleStringProperty("")));
        show(original);
    }

    StringProperty text(ConfigKey key) {
        return requireNonNull(texts.get(key));
    }

    /** The pre-SQL file that the project names in place of a text, if it does. */
    Optional<Path> file(ConfigKey key) {
        return original.config().path(key);
    }

    /** What an empty field stands for, if the window has a default for it. */
    Optional<String> defaultOf(ConfigKey key) {
        return ApplySettings.of(Config.EMPTY, original.folder()).config().text(key);
    }

    void resetToDefaults() {
        show(ApplySettings.of(Config.EMPTY, original.folder()));
    }

    /** The edited options, with the default for an empty field; none if a field is wrong, which {@link #problem} then names. */
    Optional<ApplySettings> result() {
        Config config = original.config().only(List.of(ConfigKey.PRE_SQL_FILE, ConfigKey.CONCURRENTLY_PRE_SQL_FILE));
        for (ConfigKey key : TEXTS) {
            String text = text(key).get().strip();
            try {
                config = isInUse(key) && !text.isEmpty() ? config.with(key, text) : config;
            } catch (PistaException invalid) {
                problem.set(key.flag() + ": " + invalid.getMessage());
                return Optional.empty();
            }
        }
        if (allowBlocking.get()) {
            config = config.with(ConfigKey.ALLOW_BLOCKING, true);
        }
        if (rivalry.get() != Rivalry.WAIT) {
            config = config.with(ConfigKey.EXCLUSIVE, rivalry.get() == Rivalry.STOP);
        }
        if (transaction.get() != Transaction.PER_STATEMENT) {
            config =
                    config.with(transaction.get() == Transaction.REQUIRED ? ConfigKey.WITH_TX : ConfigKey.TRY_TX, true);
        }
        ApplySettings edited = new ApplySettings(
                ApplySettings.of(config, original.folder()).config(), original.folder(), lift.get(), hold.get());
        problem.set(edited.over(project)
                .conflict(Set.of())
                .map(conflict -> conflict + ", and pista.yml sets one of them")
                .orElse(""));
        return problem.get().isEmpty() ? Optional.of(edited) : Optional.empty();
    }

    private boolean isInUse(ConfigKey key) {
        if (key == ConfigKey.EXCLUSIVE_WAIT) {
            return rivalry.get() == Rivalry.WAIT;
        }
        boolean aboutRetries = key == ConfigKey.LOCK_RETRIES || key == ConfigKey.LOCK_RETRY_DELAY;
        return !aboutRetries || transaction.get() == Transaction.PER_STATEMENT;
    }

    private void show(ApplySettings settings) {
        transaction.set(settings.transaction());
        ApplyOptions.Exclusion exclusion = settings.exclusion();
        rivalry.set(!exclusion.wanted() ? Rivalry.IGNORE : exclusion.patience() == null ? Rivalry.STOP : Rivalry.WAIT);
        lift.set(settings.liftForConcurrentIndexes());
        hold.set(settings.holdBeforeSwap());
        allowBlocking.set(settings.config().isOn(ConfigKey.ALLOW_BLOCKING));
        // A field that is not in use shows what it would start from.
        texts.forEach(
                (key, text) -> text.set((isInUse(key) ? settings.config().text(key) : defaultOf(key)).orElse("")));
        problem.set("");
    }
}

package dev.pista.app.ui.apply;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOptions.Transaction;
import dev.pista.engine.project.Config;
import dev.pista.engine.project.ConfigKey;
import dev.pista.engine.text.PistaException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    final StringProperty problem = new SimpleStringProperty("");

    private final ApplySettings original;
    private final Map<ConfigKey, StringProperty> texts = new EnumMap<>(ConfigKey.class);

    ApplyOptionsViewModel(ApplySettings original) {
        this.original = original;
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

    void resetToDefaults() {
        show(ApplySettings.of(Config.EMPTY, original.folder()));
    }

    /** The edited options; none if a field is wrong, which {@link #problem} then names. */
    Optional<ApplySettings> result() {
        Config config = original.config().only(List.of(ConfigKey.PRE_SQL_FILE, ConfigKey.CONCURRENTLY_PRE_SQL_FILE));
        for (ConfigKey key : TEXTS) {
            String text = text(key).get().strip();
            try {
                boolean leftOut = text.isEmpty() && key != ConfigKey.EXCLUSIVE_WAIT;
                config = isInUse(key) && !leftOut ? config.with(key, text) : config;
            } catch (PistaException invalid) {
                problem.set(key.flag() + ": " + invalid.getMessage());
                return Optional.empty();
            }
        }
        if (rivalry.get() != Rivalry.WAIT) {
            config = config.with(ConfigKey.EXCLUSIVE, rivalry.get() == Rivalry.STOP);
        }
        if (transaction.get() != Transaction.PER_STATEMENT) {
            config =
                    config.with(transaction.get() == Transaction.REQUIRED ? ConfigKey.WITH_TX : ConfigKey.TRY_TX, true);
        }
        return Optional.of(new ApplySettings(config, original.folder(), lift.get()));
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
        // A field that is not in use shows what it would start from.
        Config defaults = ApplySettings.of(Config.EMPTY, settings.folder()).config();
        texts.forEach((key, text) ->
                text.set((isInUse(key) ? settings.config() : defaults).text(key).orElse("")));
        problem.set("");
    }
}

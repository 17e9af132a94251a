package dev.pista.app.ui.apply;

import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOptions.Exclusion;
import dev.pista.engine.apply.ApplyOptions.Transaction;
import dev.pista.engine.project.Config;
import dev.pista.engine.project.ConfigKey;
import java.nio.file.Path;
import java.util.List;

/**
 * The command line's apply options, as the window runs them.
 *
 * @param folder what the paths of pre-SQL files are relative to
 * @param liftForConcurrentIndexes whether concurrent index steps run without the lock timeout
 */
record ApplySettings(Config config, Path folder, boolean liftForConcurrentIndexes) {
    static final String DEFAULT_WAIT = "5m";
    static final String DEFAULT_RETRIES = "30";
    /** Every option that these settings speak for. */
    static final List<ConfigKey> KEYS = List.of(
            ConfigKey.WITH_TX, ConfigKey.TRY_TX, ConfigKey.EXCLUSIVE, ConfigKey.EXCLUSIVE_WAIT, ConfigKey.LOCK_TIMEOUT,
            ConfigKey.STATEMENT_TIMEOUT, ConfigKey.LOCK_RETRIES, ConfigKey.LOCK_RETRY_DELAY, ConfigKey.PRE_SQL,
            ConfigKey.PRE_SQL_FILE, ConfigKey.CONCURRENTLY_PRE_SQL, ConfigKey.CONCURRENTLY_PRE_SQL_FILE);

    /** A project's options, with a safe default for each that it leaves open. */
    static ApplySettings of(Config project, Path folder) {
        Config config = project.only(KEYS);
        if (!config.keys().contains(ConfigKey.EXCLUSIVE)) {
            config = orElse(config, ConfigKey.EXCLUSIVE_WAIT, DEFAULT_WAIT);
        }
        config = orElse(config, ConfigKey.LOCK_TIMEOUT, "500ms");
        if (transaction(config) == Transaction.PER_STATEMENT) {
            config = orElse(orElse(config, ConfigKey.LOCK_RETRIES, DEFAULT_RETRIES), ConfigKey.LOCK_RETRY_DELAY, "2s");
        }
        return new ApplySettings(config, folder, true);
    }

    Transaction transaction() {
        return transaction(config);
    }

    Exclusion exclusion() {
        return config.duration(ConfigKey.EXCLUSIVE_WAIT)
                .map(Exclusion::waiting)
                .orElse(config.isOn(ConfigKey.EXCLUSIVE) ? Exclusion.AT_ONCE : Exclusion.NONE);
    }

    /** Reads the pre-SQL files, so it is not for the FX thread. */
    ApplyOptions options() {
        ApplyOptions.Timeouts timeouts = new ApplyOptions.Timeouts(
                config.duration(ConfigKey.LOCK_TIMEOUT).orElse(null),
                config.duration(ConfigKey.STATEMENT_TIMEOUT).orElse(null),
                liftForConcurrentIndexes);
        ApplyOptions.Retries retries = new ApplyOptions.Retries(
                config.number(ConfigKey.LOCK_RETRIES),
                config.duration(ConfigKey.LOCK_RETRY_DELAY).orElse(ApplyOptions.Retries.NONE.delay()));
        return ApplyOptions.DEFAULTS.with(transaction()).with(exclusion()).with(timeouts).with(retries).with(config.preSql(folder));
    }

    /** The project's other options together with these. */
    Config over(Config project) {
        Config merged = project;
        for (ConfigKey key : KEYS) {
            merged = config.keys().contains(key) ? merged.with(key, config.list(key)) : merged.without(key);
        }
        return merged;
    }

    private static Transaction transaction(Config config) {
        if (config.isOn(ConfigKey.WITH_TX)) {
            return Transaction.REQUIRED;
        }
        return config.isOn(ConfigKey.TRY_TX) ? Transaction.IF_POSSIBLE : Transaction.PER_STATEMENT;
    }

    private static Config orElse(Config config, ConfigKey key, String value) {
        return config.keys().contains(key) ? config : config.with(key, value);
    }
}

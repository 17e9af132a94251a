package dev.pista.app.ui.apply;

import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOptions.Exclusion;
import dev.pista.engine.apply.ApplyOptions.Transaction;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import java.nio.file.Path;
import java.util.List;

/**
 * The command line's apply options, as the window runs them.
 *
 * @param folder what the paths of pre-SQL files are relative to
 * @param liftForConcurrentIndexes whether concurrent index steps run without the lock timeout
 * @param holdBeforeSwap whether an online rewrite waits for the user before its swap
 */
public record ApplySettings(Config config, Path folder, boolean liftForConcurrentIndexes, boolean holdBeforeSwap) {
    /** Every option that these settings speak for. */
    static final List<ConfigKey> KEYS = List.of(
            ConfigKey.WITH_TX,
            ConfigKey.TRY_TX,
            ConfigKey.EXCLUSIVE,
            ConfigKey.EXCLUSIVE_WAIT,
            ConfigKey.LOCK_TIMEOUT,
            ConfigKey.STATEMENT_TIMEOUT,
            ConfigKey.LOCK_RETRIES,
            ConfigKey.LOCK_RETRY_DELAY,
            ConfigKey.ALLOW_BLOCKING,
            ConfigKey.MAX_STANDBY_LAG,
            ConfigKey.PRE_SQL,
            ConfigKey.PRE_SQL_FILE,
            ConfigKey.CONCURRENTLY_PRE_SQL,
            ConfigKey.CONCURRENTLY_PRE_SQL_FILE);

    /** A project's options, with a safe default for each that it leaves open. */
    static ApplySettings of(Config project, Path folder) {
        Config config = project.only(KEYS);
        if (!config.keys().contains(ConfigKey.EXCLUSIVE)) {
            config = orElse(config, ConfigKey.EXCLUSIVE_WAIT, "5m");
        }
        config = orElse(config, ConfigKey.LOCK_TIMEOUT, "500ms");
        if (transaction(config) == Transaction.PER_STATEMENT) {
            // With the default timeout and pause, an online plan is retried for five minutes.
            String retries = project.isOn(ConfigKey.ONLINE) ? "120" : "30";
            config = orElse(orElse(config, ConfigKey.LOCK_RETRIES, retries), ConfigKey.LOCK_RETRY_DELAY, "2s");
        }
        return new ApplySettings(config, folder, true, false);
    }

    /** The options, with the window's safe default for each that they leave open. */
    public static Config withDefaults(Config options) {
        return of(options, Path.of("")).over(options);
    }

    Transaction transaction() {
        return transaction(config);
    }

    Exclusion exclusion() {
        return config.applyOptions(ApplyOptions.DEFAULTS).exclusion();
    }

    /** Reads the pre-SQL files, so it is not for the FX thread. */
    ApplyOptions options() {
        return config.applyOptions(ApplyOptions.DEFAULTS).with(timeouts()).with(config.preSql(folder));
    }

    Timeouts timeouts() {
        Timeouts lifting = new Timeouts(null, null, liftForConcurrentIndexes);
        return config.applyOptions(ApplyOptions.DEFAULTS.with(lifting)).timeouts();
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
        return config.applyOptions(ApplyOptions.DEFAULTS).transaction();
    }

    private static Config orElse(Config config, ConfigKey key, String value) {
        return config.keys().contains(key) ? config : config.with(key, value);
    }
}

package dev.pista.app.cli;

import dev.pista.engine.workflow.project.ConfigKey;
import java.util.ArrayList;
import java.util.List;

/** The options that several commands share. */
final class OptionGroups {
    /** These may also stand before the command. */
    static final List<ConfigKey> CONNECTION = List.of(ConfigKey.CONN_STRING, ConfigKey.DBNAME, ConfigKey.PASSWORD);

    static final List<ConfigKey> SCOPE = List.of(
            ConfigKey.SCHEMAS,
            ConfigKey.INCLUDE,
            ConfigKey.EXCLUDE,
            ConfigKey.ENABLE,
            ConfigKey.DISABLE,
            ConfigKey.MANAGE_ROUTINE,
            ConfigKey.MANAGE_STORAGE_PARAM,
            ConfigKey.MANAGE_GRANTS,
            ConfigKey.MANAGE_ALL,
            ConfigKey.SKIP_PARTITION_CHILD);

    /** How the names in files relate to those in a database. */
    static final List<ConfigKey> NAMING = List.of(ConfigKey.SCHEMA_MAP, ConfigKey.SEARCH_PATH, ConfigKey.ENGINE);

    static final List<ConfigKey> PLANNING = List.of(
            ConfigKey.ALLOW_DROP,
            ConfigKey.ONLINE,
            ConfigKey.FORCE_INDEX_CONCURRENTLY,
            ConfigKey.DISABLE_INDEX_CONCURRENTLY,
            ConfigKey.NOT_NULL_VIA_CHECK,
            ConfigKey.BULK_ALTER,
            ConfigKey.ASSUME_VALIDATED,
            ConfigKey.IGNORE_PRIVILEGES);

    /** The planning options that need a database. */
    static final List<ConfigKey> CHECKING = List.of(ConfigKey.EVALUATE_LITERALS, ConfigKey.REFUSE_HAZARD);

    static final List<ConfigKey> PRE_SQL = List.of(
            ConfigKey.PRE_SQL,
            ConfigKey.PRE_SQL_FILE,
            ConfigKey.CONCURRENTLY_PRE_SQL,
            ConfigKey.CONCURRENTLY_PRE_SQL_FILE);

    /** What {@link PlanPrinter} reads. A script carries the timeouts, and retries lift one for concurrent indexes. */
    static final List<ConfigKey> PRINTING = List.of(
            ConfigKey.EXPLAIN,
            ConfigKey.CHECK,
            ConfigKey.FORMAT,
            ConfigKey.LOCK_TIMEOUT,
            ConfigKey.LOCK_RETRIES,
            ConfigKey.STATEMENT_TIMEOUT);

    static final List<ConfigKey> APPLYING = List.of(
            ConfigKey.WITH_TX,
            ConfigKey.TRY_TX,
            ConfigKey.EXCLUSIVE,
            ConfigKey.EXCLUSIVE_WAIT,
            ConfigKey.LOCK_TIMEOUT,
            ConfigKey.LOCK_RETRIES,
            ConfigKey.LOCK_RETRY_DELAY,
            ConfigKey.STATEMENT_TIMEOUT,
            ConfigKey.ALLOW_BLOCKING,
            ConfigKey.MAX_STANDBY_LAG,
            ConfigKey.HOLD_BEFORE_SWAP,
            ConfigKey.TIMING,
            ConfigKey.NO_HISTORY,
            ConfigKey.NOTE,
            ConfigKey.DSQL_NO_WAIT_JOB);

    /** Those of a command that can work on an environment. */
    static final List<ConfigKey> TARGETING =
            List.of(ConfigKey.ENV, ConfigKey.TARGET, ConfigKey.JOBS, ConfigKey.ALLOW_SSH);

    static final List<ConfigKey> ROLLING_OUT = List.of(ConfigKey.KEEP_GOING, ConfigKey.SKIP_AFTER);

    static final List<ConfigKey> ENVIRONMENTS = join(TARGETING, ROLLING_OUT, List.of(ConfigKey.DEPTH));

    private OptionGroups() {}

    /** What an option stands under in the help; empty for one that is particular to its command. */
    static String heading(ConfigKey key) {
        if (CONNECTION.contains(key) || key == ConfigKey.NO_READ_ONLY) {
            return "Connection";
        } else if (SCOPE.contains(key) || NAMING.contains(key)) {
            return "What is managed";
        } else if (PLANNING.contains(key) || CHECKING.contains(key) || PRE_SQL.contains(key)) {
            return "Planning";
        } else if (ENVIRONMENTS.contains(key)) {
            return "Environments";
        }
        return APPLYING.contains(key) ? "Applying" : "";
    }

    @SafeVarargs
    static List<ConfigKey> join(List<ConfigKey>... groups) {
        List<ConfigKey> all = new ArrayList<>();
        for (List<ConfigKey> group : groups) {
            all.addAll(group);
        }
        return all;
    }
}

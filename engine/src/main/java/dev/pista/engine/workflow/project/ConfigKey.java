package dev.pista.engine.workflow.project;

import dev.pista.engine.plan.DropKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** An option. Its {@link #key()} is both its long flag and its key in a config file. */
public enum ConfigKey {
    CONN_STRING(Type.TEXT),
    DBNAME(Type.TEXT),
    PASSWORD(Type.TEXT),
    NO_READ_ONLY(Type.SWITCH),
    ENGINE(Type.TEXT, "postgres", "dsql"),
    DSQL_NO_WAIT_JOB(Type.SWITCH),

    FILES(Type.PATHS),
    SCHEMAS(Type.LIST),
    SCHEMA_MAP(Type.PAIRS),
    SEARCH_PATH(Type.TEXT),
    INCLUDE(Type.PATTERNS),
    EXCLUDE(Type.PATTERNS),
    ENABLE(Type.LIST, objectTypes()),
    DISABLE(Type.LIST, objectTypes()),
    MANAGE_ROUTINE(Type.SWITCH),
    MANAGE_STORAGE_PARAM(Type.SWITCH),
    MANAGE_GRANTS(Type.SWITCH),
    MANAGE_ALL(Type.SWITCH),
    SKIP_PARTITION_CHILD(Type.SWITCH),

    ALLOW_DROP(Type.LIST, dropKinds()),
    DISABLE_INDEX_CONCURRENTLY(Type.SWITCH),
    FORCE_INDEX_CONCURRENTLY(Type.SWITCH),
    NOT_NULL_VIA_CHECK(Type.SWITCH),
    ONLINE(Type.SWITCH),
    BULK_ALTER(Type.SWITCH),
    ASSUME_VALIDATED(Type.SWITCH),
    IGNORE_PRIVILEGES(Type.SWITCH),
    EVALUATE_LITERALS(Type.SWITCH),
    REFUSE_HAZARD(Type.LIST, "rewrite", "scan", "blocks-reads", "blocks-writes"),
    PRE_SQL(Type.TEXT),
    PRE_SQL_FILE(Type.PATH),
    CONCURRENTLY_PRE_SQL(Type.TEXT),
    CONCURRENTLY_PRE_SQL_FILE(Type.PATH),

    EXPLAIN(Type.SWITCH),
    CHECK(Type.SWITCH),
    FORMAT(Type.TEXT, "text", "json", "script", "html", "markdown", "sarif", "svg", "png", "mermaid"),
    OUT(Type.PATH),
    REVERSE(Type.SWITCH),
    PREFLIGHT(Type.SWITCH),
    PREFLIGHT_ROWS(Type.DURATION),
    SCRATCH(Type.TEXT),
    MIGRATION_DIR(Type.PATH),
    MIGRATION_TOOL(Type.TEXT, "flyway", "goose", "dbmate", "golang-migrate"),
    MIGRATION_NAME(Type.TEXT),
    DRAW(Type.TEXT, "files", "database", "plan"),
    FOCUS(Type.LIST),
    ONLY_CHANGES(Type.SWITCH),
    COLUMNS(Type.TEXT, "all", "keys"),
    WORKLOAD(Type.SWITCH),

    WITH_TX(Type.SWITCH),
    TRY_TX(Type.SWITCH),
    TIMING(Type.SWITCH),
    EXCLUSIVE(Type.SWITCH),
    EXCLUSIVE_WAIT(Type.DURATION),
    LOCK_TIMEOUT(Type.DURATION),
    STATEMENT_TIMEOUT(Type.DURATION),
    LOCK_RETRIES(Type.NUMBER),
    LOCK_RETRY_DELAY(Type.DURATION),
    ALLOW_BLOCKING(Type.SWITCH),
    MAX_STANDBY_LAG(Type.DURATION),
    HOLD_BEFORE_SWAP(Type.SWITCH),
    NO_HISTORY(Type.SWITCH),
    NOTE(Type.TEXT),
    FORCE(Type.SWITCH),

    ENV(Type.TEXT),
    TARGET(Type.PATTERNS),
    JOBS(Type.NUMBER),
    KEEP_GOING(Type.SWITCH),
    SKIP_AFTER(Type.SWITCH),
    DEPTH(Type.NUMBER),
    ALLOW_SSH(Type.SWITCH),

    SPLIT(Type.PATH),
    STALE(Type.TEXT, "refuse", "remove", "keep"),
    OMIT_SCHEMA(Type.SWITCH),
    NO_FORMAT(Type.SWITCH),
    JSON(Type.SWITCH),
    OMIT_PARTITION_CHILD_INDEX(Type.SWITCH),
    SORT_BY_DEPS(Type.SWITCH),

    GIT(Type.TEXT),
    STRIP_RENAMED_FROM(Type.SWITCH),
    DSQL_STRIP_ASYNC(Type.SWITCH),
    RULES(Type.LIST),
    FIX(Type.SWITCH),
    LINT_ENABLE(Type.LIST),
    LINT_DISABLE(Type.LIST),
    LIST_RULES(Type.SWITCH),
    PAGER(Type.SWITCH);

    /** The form of an option's value. */
    public enum Type {
        SWITCH,
        TEXT,
        PATH,
        NUMBER,
        DURATION,
        LIST,
        PATHS,
        PATTERNS,
        /** Each value is {@code old=new}. */
        PAIRS;

        public boolean takesMany() {
            return this == LIST || this == PATHS || this == PATTERNS || this == PAIRS;
        }
    }

    private final Type type;
    private final String choices;

    ConfigKey(Type type, String... choices) {
        this.type = type;
        this.choices = String.join(" ", choices);
    }

    public static Optional<ConfigKey> named(String key) {
        return Arrays.stream(values()).filter(known -> known.key().equals(key)).findFirst();
    }

    /** {@code with-tx} */
    public String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** {@code --with-tx} */
    public String flag() {
        return "--" + key();
    }

    public Type type() {
        return type;
    }

    /** Whether only the person who runs the command may set it, and so no config file. */
    public boolean isFlagOnly() {
        return this == HOLD_BEFORE_SWAP
                || this == FORCE
                || this == ENV
                || this == TARGET
                || this == SKIP_AFTER
                || this == ALLOW_SSH;
    }

    /** The only values that it takes; empty if it takes any. */
    public List<String> choices() {
        return choices.isEmpty() ? List.of() : List.of(choices.split(" ", -1));
    }

    private static String[] objectTypes() {
        return new String[] {"table", "view", "enum", "domain", "composite_type", "sequence", "routine"};
    }

    private static String[] dropKinds() {
        List<String> kinds = new ArrayList<>(List.of("all"));
        for (DropKind kind : DropKind.values()) {
            kinds.add(kind.label());
        }
        return kinds.toArray(String[]::new);
    }
}

package dev.pista.engine.workflow.project;

import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.schema.Hazard;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.mapping.SchemaMap;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.text.Durations;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.workflow.dump.DumpOptions;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options that are set, with checked values, and what they mean to the engine. Immutable. */
public final class Config {
    public static final Config EMPTY = new Config(new EnumMap<>(ConfigKey.class));

    private static final List<List<ConfigKey>> CONFLICTS = List.of(
            List.of(ConfigKey.PRE_SQL, ConfigKey.PRE_SQL_FILE),
            List.of(ConfigKey.CONCURRENTLY_PRE_SQL, ConfigKey.CONCURRENTLY_PRE_SQL_FILE),
            List.of(ConfigKey.DISABLE_INDEX_CONCURRENTLY, ConfigKey.FORCE_INDEX_CONCURRENTLY),
            List.of(ConfigKey.IGNORE_PRIVILEGES, ConfigKey.MANAGE_GRANTS),
            List.of(ConfigKey.WITH_TX, ConfigKey.TRY_TX),
            List.of(ConfigKey.WITH_TX, ConfigKey.FORCE_INDEX_CONCURRENTLY),
            List.of(ConfigKey.WITH_TX, ConfigKey.NOT_NULL_VIA_CHECK),
            List.of(ConfigKey.WITH_TX, ConfigKey.LOCK_RETRIES),
            List.of(ConfigKey.TRY_TX, ConfigKey.LOCK_RETRIES),
            List.of(ConfigKey.EXCLUSIVE, ConfigKey.EXCLUSIVE_WAIT),
            List.of(ConfigKey.HOLD_BEFORE_SWAP, ConfigKey.ENV),
            List.of(ConfigKey.FIX, ConfigKey.RULES),
            List.of(ConfigKey.JSON, ConfigKey.SPLIT),
            List.of(ConfigKey.JSON, ConfigKey.NO_FORMAT),
            List.of(ConfigKey.JSON, ConfigKey.EXPLAIN),
            List.of(ConfigKey.SKIP_PARTITION_CHILD, ConfigKey.OMIT_PARTITION_CHILD_INDEX),
            List.of(ConfigKey.SORT_BY_DEPS, ConfigKey.SPLIT),
            List.of(ConfigKey.REVERSE, ConfigKey.OUT),
            List.of(ConfigKey.REVERSE, ConfigKey.PREFLIGHT_ROWS),
            List.of(ConfigKey.REVERSE, ConfigKey.PREFLIGHT));

    private final Map<ConfigKey, List<String>> values;

    private Config(Map<ConfigKey, List<String>> values) {
        this.values = values;
    }

    /** Replaces an option's values. A bad one is a {@link PistaException} that does not name the option. */
    public Config with(ConfigKey key, List<String> texts) {
        Map<ConfigKey, List<String>> changed = new EnumMap<>(values);
        List<String> checked = new ArrayList<>();
        for (String text : texts) {
            checked.add(ConfigValues.check(key, text));
        }
        if (key == ConfigKey.SCHEMA_MAP) {
            SchemaMap.parse(checked);
        }
        changed.put(key, List.copyOf(checked));
        return new Config(changed);
    }

    public Config with(ConfigKey key, String text) {
        return with(key, List.of(text));
    }

    public Config with(ConfigKey key, boolean on) {
        return with(key, Boolean.toString(on));
    }

    public Config without(ConfigKey key) {
        Map<ConfigKey, List<String>> changed = new EnumMap<>(values);
        changed.remove(key);
        return new Config(changed);
    }

    /** With the other's options in place of these. A list is replaced whole. */
    public Config overriddenBy(Config other) {
        Map<ConfigKey, List<String>> changed = new EnumMap<>(values);
        changed.putAll(other.values);
        return new Config(changed);
    }

    /** Only the given options. */
    public Config only(Collection<ConfigKey> keys) {
        Map<ConfigKey, List<String>> changed = new EnumMap<>(values);
        changed.keySet().retainAll(keys);
        return new Config(changed);
    }

    /** The options that have a value, even a false or an empty one. */
    public Set<ConfigKey> keys() {
        return Collections.unmodifiableSet(values.keySet());
    }

    public List<String> list(ConfigKey key) {
        return values.getOrDefault(key, List.of());
    }

    public Optional<String> text(ConfigKey key) {
        List<String> all = list(key);
        return all.isEmpty() ? Optional.empty() : Optional.of(all.get(all.size() - 1));
    }

    /** Whether the option asks for anything: a switch that is on, a number above zero, any other value but "". */
    public boolean isOn(ConfigKey key) {
        String text = text(key).orElse("");
        return switch (key.type()) {
            case SWITCH -> text.equals("true");
            case NUMBER -> number(key) > 0;
            default -> !text.isEmpty();
        };
    }

    /** Zero if the option is not set. */
    public int number(ConfigKey key) {
        return Integer.parseInt(text(key).orElse("0"));
    }

    public Optional<Duration> duration(ConfigKey key) {
        return text(key).map(Durations::parse);
    }

    /** A path as it was written, but for a leading {@code ~}. */
    public Optional<Path> path(ConfigKey key) {
        return text(key).filter(text -> !text.isEmpty()).map(Config::expandHome);
    }

    /** With relative paths taken to start in the folder. */
    public Config withPathsUnder(Path folder) {
        Config resolved = this;
        for (ConfigKey key : keys()) {
            if (key.type() == ConfigKey.Type.PATH && isOn(key)) {
                resolved = resolved.with(
                        key, folder.resolve(path(key).orElseThrow()).toString());
            } else if (key == ConfigKey.RULES) {
                resolved = resolved.with(
                        key,
                        list(key).stream()
                                .map(path -> folder.resolve(expandHome(path)).toString())
                                .toList());
            }
        }
        return resolved;
    }

    public static Path expandHome(String path) {
        boolean fromHome = path.equals("~") || path.startsWith("~/") || path.startsWith("~" + File.separator);
        String home = requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
        return Path.of(fromHome ? home + path.substring(1) : path);
    }

    /**
     * The first two options that cannot be used together, as a message.
     *
     * @param present options that count even when they are off
     */
    public Optional<String> conflict(Set<ConfigKey> present) {
        for (List<ConfigKey> pair : CONFLICTS) {
            ConfigKey one = pair.get(0);
            ConfigKey other = pair.get(1);
            if ((present.contains(one) || isOn(one)) && (present.contains(other) || isOn(other))) {
                return Optional.of(one.flag() + " and " + other.flag() + " can't be used together");
            }
        }
        return Optional.empty();
    }

    public Scope scope() {
        Set<Scope.Managed> managed = EnumSet.noneOf(Scope.Managed.class);
        if (isOn(ConfigKey.MANAGE_ALL)) {
            managed.addAll(List.of(Scope.Managed.values()));
        }
        if (isOn(ConfigKey.MANAGE_ROUTINE)) {
            managed.add(Scope.Managed.ROUTINES);
        }
        if (isOn(ConfigKey.MANAGE_STORAGE_PARAM)) {
            managed.add(Scope.Managed.STORAGE_PARAMETERS);
        }
        if (isOn(ConfigKey.MANAGE_GRANTS)) {
            managed.add(Scope.Managed.GRANTS);
        }
        if (isOn(ConfigKey.IGNORE_PRIVILEGES)) {
            managed.remove(Scope.Managed.GRANTS);
        }
        List<String> schemas = list(ConfigKey.SCHEMAS).stream()
                .map(Quoting::nameInOption)
                .distinct()
                .toList();
        return new Scope(
                schemas.isEmpty() ? List.of("public") : schemas,
                managed,
                list(ConfigKey.INCLUDE),
                list(ConfigKey.EXCLUDE),
                list(ConfigKey.ENABLE),
                list(ConfigKey.DISABLE),
                isOn(ConfigKey.SKIP_PARTITION_CHILD));
    }

    public PlanOptions planOptions() {
        Set<DropKind> drops = EnumSet.noneOf(DropKind.class);
        for (String kind : list(ConfigKey.ALLOW_DROP)) {
            drops.addAll(kind.equals("all") ? DropKind.all() : Set.of(DropKind.valueOf(constant(kind))));
        }
        Set<PlanOptions.Switch> switches = EnumSet.noneOf(PlanOptions.Switch.class);
        for (PlanOptions.Switch candidate : PlanOptions.Switch.values()) {
            if (isOn(ConfigKey.valueOf(candidate.name()))) {
                switches.add(candidate);
            }
        }
        return new PlanOptions(scope(), drops, Set.of(), switches);
    }

    /** The front end's defaults, with what these options set. Pre-SQL comes from {@link #preSql}. */
    public ApplyOptions applyOptions(ApplyOptions defaults) {
        ApplyOptions options = isOn(ConfigKey.ALLOW_BLOCKING) ? defaults.allowingBlocking() : defaults;
        if (isOn(ConfigKey.WITH_TX)) {
            options = options.with(ApplyOptions.Transaction.REQUIRED);
        } else if (isOn(ConfigKey.TRY_TX)) {
            options = options.with(ApplyOptions.Transaction.IF_POSSIBLE);
        }
        ApplyOptions.Exclusion exclusion = duration(ConfigKey.EXCLUSIVE_WAIT)
                .map(ApplyOptions.Exclusion::waiting)
                .orElse(isOn(ConfigKey.EXCLUSIVE) ? ApplyOptions.Exclusion.AT_ONCE : defaults.exclusion());

        Duration lockTimeout =
                duration(ConfigKey.LOCK_TIMEOUT).orElse(defaults.timeouts().lock());
        Duration delay =
                duration(ConfigKey.LOCK_RETRY_DELAY).orElse(defaults.retries().delay());
        ApplyOptions.Retries retries =
                new ApplyOptions.Retries(defaults.retries().count(), delay, null);
        boolean onlineDefaults = isOn(ConfigKey.ONLINE) && lockTimeout == null;
        if (onlineDefaults) {
            lockTimeout = ApplyOptions.ONLINE_LOCK_TIMEOUT;
            retries = ApplyOptions.Retries.online(delay);
        }
        if (text(ConfigKey.LOCK_RETRIES).isPresent()) {
            retries = new ApplyOptions.Retries(number(ConfigKey.LOCK_RETRIES), delay, null);
        }
        // A concurrent index step cannot be retried, so in a patient online run it waits instead.
        boolean patient = onlineDefaults || (isOn(ConfigKey.ONLINE) && retries.count() > 0);
        Timeouts timeouts = new Timeouts(
                lockTimeout,
                duration(ConfigKey.STATEMENT_TIMEOUT).orElse(defaults.timeouts().statement()),
                patient || defaults.timeouts().liftedForConcurrentIndexes());
        ApplyOptions.Pacing pacing = new ApplyOptions.Pacing(
                duration(ConfigKey.MAX_STANDBY_LAG).orElse(defaults.pacing().standbyLag()),
                defaults.pacing().control());
        return options.with(exclusion).with(timeouts).with(retries).with(pacing);
    }

    public DumpOptions dumpOptions() {
        Set<DumpOptions.Switch> switches = EnumSet.noneOf(DumpOptions.Switch.class);
        for (DumpOptions.Switch candidate : DumpOptions.Switch.values()) {
            if (isOn(ConfigKey.valueOf(candidate.name()))) {
                switches.add(candidate);
            }
        }
        return new DumpOptions(scope(), searchPath(), schemaMap(), switches);
    }

    public List<Hazard> refusedHazards() {
        return list(ConfigKey.REFUSE_HAZARD).stream()
                .map(label -> Hazard.valueOf(constant(label)))
                .toList();
    }

    public SchemaMap schemaMap() {
        return SchemaMap.parse(list(ConfigKey.SCHEMA_MAP));
    }

    /** The schemas that {@code search-path} names; {@code public} if it is not set. */
    public List<String> searchPath() {
        return Tokens.of(text(ConfigKey.SEARCH_PATH).orElse("public")).stream()
                .filter(token -> token.isName() || token.type() == Token.Type.STRING)
                .map(Token::value)
                .filter(name -> !name.isEmpty())
                .toList();
    }

    /** The path that bare names in files are looked up in: the schemas, then {@code search-path}. */
    public List<String> fileSearchPath() {
        Set<String> path = new LinkedHashSet<>(scope().searchPath());
        path.addAll(searchPath());
        path.remove("$user");
        return List.copyOf(path);
    }

    /** Reads the pre-SQL files, if any are named, relative to the folder. */
    public PreSql preSql(Path folder) {
        return new PreSql(
                sql(ConfigKey.PRE_SQL, ConfigKey.PRE_SQL_FILE, folder),
                sql(ConfigKey.CONCURRENTLY_PRE_SQL, ConfigKey.CONCURRENTLY_PRE_SQL_FILE, folder));
    }

    private String sql(ConfigKey inline, ConfigKey file, Path folder) {
        return path(file)
                .map(path ->
                        SchemaFiles.read(folder.resolve(path), path.toString()).text())
                .orElse(text(inline).orElse(""));
    }

    private static String constant(String label) {
        return label.toUpperCase(Locale.ROOT).replace('-', '_');
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Config config && values.equals(config.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    /** Without the values, which may be secret. */
    @Override
    public String toString() {
        return "Config" + values.keySet();
    }
}

package dev.pista.engine.workflow.project;

import dev.pista.engine.schema.Scope;
import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder of schema files, with the options of its {@code pista.yml}. Paths in that file are relative to it. */
public record Project(Path folder, Config config) {
    public static final String FILE_NAME = "pista.yml";

    /** A folder without a {@code pista.yml} is a project with the default options. */
    public static Project load(Path folder) {
        Config config = configFile(folder).config();
        config.conflict(Set.of()).ifPresent(conflict -> {
            throw new PistaException(FILE_NAME + ": " + conflict);
        });
        return new Project(folder, config);
    }

    /** The config that stands for a scope, as for the first {@code pista.yml} of a dumped database. */
    public static Config configFor(Scope scope) {
        Config config = Config.EMPTY
                .with(ConfigKey.SCHEMAS, scope.schemas())
                .with(ConfigKey.INCLUDE, scope.include())
                .with(ConfigKey.EXCLUDE, scope.exclude())
                .with(ConfigKey.ENABLE, scope.enable())
                .with(ConfigKey.DISABLE, scope.disable());
        if (scope.skipPartitions()) {
            config = config.with(ConfigKey.SKIP_PARTITION_CHILD, true);
        }
        for (Scope.Managed managed : scope.managed()) {
            ConfigKey key = switch (managed) {
                case ROUTINES -> ConfigKey.MANAGE_ROUTINE;
                case STORAGE_PARAMETERS -> ConfigKey.MANAGE_STORAGE_PARAM;
                case GRANTS -> ConfigKey.MANAGE_GRANTS;
                case OTHER_KINDS -> ConfigKey.MANAGE_ALL;
            };
            config = config.with(scope.manages(Scope.Managed.OTHER_KINDS) ? ConfigKey.MANAGE_ALL : key, true);
        }
        return config;
    }

    /** Writes {@code pista.yml}, keeping the comments and layout of what does not change, and never a secret. */
    public void save() {
        AtomicFiles.write(folder.resolve(FILE_NAME), configFile(folder).textFor(config));
    }

    /** Whether the files are also for tenants, which hold only their bare names. It reads {@code pista.yml}. */
    public boolean needsBareNames() {
        return environments().all().stream().anyMatch(environment -> {
            Config own = environment.optionsOver(config);
            return !environment.tenants().isEmpty()
                    && !own.schemaMap()
                            .pairs()
                            .containsKey(own.scope().schemas().get(0));
        });
    }

    /** Reads them from {@code pista.yml}. */
    public Environments environments() {
        return configFile(folder).environments();
    }

    /**
     * Adds, changes or removes one environment in {@code pista.yml}, and leaves the rest of the file as it is.
     *
     * @param name what the environment is called now; null for a new one
     * @param wanted null to remove it
     */
    public void saveEnvironment(@Nullable String name, @Nullable Environment wanted) {
        AtomicFiles.write(folder.resolve(FILE_NAME), configFile(folder).textWithEnvironment(name, wanted));
    }

    /** Those that {@code files} names, or else all in the folder, but for its pre-SQL files. May be empty. */
    public List<Path> files() {
        List<Path> named =
                config.list(ConfigKey.FILES).stream().map(Config::expandHome).toList();
        List<Path> found = named.isEmpty() ? SchemaFiles.list(folder) : SchemaFiles.expand(folder, named);
        return found.stream()
                .map(path -> named.isEmpty() ? path : folder.resolve(path).normalize())
                .filter(path -> !isPreSql(path.toAbsolutePath()))
                .toList();
    }

    /** Whether the file, which may be relative to the folder, holds pre-SQL rather than declarations. */
    public boolean isPreSql(Path file) {
        return Stream.of(ConfigKey.PRE_SQL_FILE, ConfigKey.CONCURRENTLY_PRE_SQL_FILE)
                .flatMap(key -> config.path(key).stream())
                .map(path -> folder.resolve(path).toAbsolutePath().normalize())
                .anyMatch(folder.resolve(file).toAbsolutePath().normalize()::equals);
    }

    private static ConfigFile configFile(Path folder) {
        Path file = folder.resolve(FILE_NAME);
        return new ConfigFile(Files.exists(file) ? SchemaFiles.read(file, FILE_NAME) : new SourceFile(FILE_NAME, ""));
    }
}

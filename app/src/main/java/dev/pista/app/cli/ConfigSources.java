package dev.pista.app.cli;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigFile;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.project.ConfigValues;
import dev.pista.engine.workflow.project.Environment;
import dev.pista.engine.workflow.project.Environments;
import dev.pista.engine.workflow.project.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers a command's options: a flag beats a variable, which beats the config file. A list is replaced whole. */
final class ConfigSources {
    private final Arguments arguments;
    private final Terminal terminal;
    private final Command command;
    private Config fromFile = Config.EMPTY;
    private Environments environments = Environments.NONE;
    private boolean versioned;
    private @Nullable Project project;

    ConfigSources(Arguments arguments, Terminal terminal, Command command) {
        this.command = command;
        this.arguments = arguments;
        this.terminal = terminal;
        List<String> given = arguments.values(CommandSpecs.CONFIG);
        String file = given.isEmpty() ? terminal.variable("PISTA_CONFIG") : given.get(given.size() - 1);
        if (file.isEmpty() && usesEnvironments()) {
            if (!Files.exists(terminal.folder().resolve(Project.FILE_NAME))) {
                throw new UsageException("environments are named in " + Project.FILE_NAME
                        + ", and this folder has none; name one with --config");
            }
            file = Project.FILE_NAME;
        }
        if (!file.isEmpty()) {
            read(Config.expandHome(file));
        }
        checkEnvironmentFlags();
    }

    /** Whether the command works on environments rather than on the database that the connection options name. */
    boolean usesEnvironments() {
        return command instanceof StatusCommand || arguments.has(ConfigKey.ENV.flag());
    }

    /** None unless the command uses them. */
    Environments environments() {
        return environments;
    }

    /** The one that {@code --env} names. */
    Optional<Environment> environment() {
        List<String> names = arguments.values(ConfigKey.ENV.flag());
        if (names.stream().distinct().count() > 1) {
            throw new UsageException("--env takes one environment");
        }
        return names.stream().findFirst().map(environments::named);
    }

    /** The project as an environment sees it, which may have files of its own. */
    Project project(Environment environment) {
        Project whole = requireNonNull(project);
        return new Project(whole.folder(), environment.optionsOver(whole.config()));
    }

    /** Ignoring any of these would send the command to databases that the user did not mean. */
    private void checkEnvironmentFlags() {
        for (ConfigKey key :
                usesEnvironments() ? List.of(ConfigKey.CONN_STRING, ConfigKey.DBNAME) : OptionGroups.ENVIRONMENTS) {
            if (arguments.has(key.flag())) {
                throw new UsageException(key.flag()
                        + (usesEnvironments()
                                ? " cannot be used with an environment, which names its own databases"
                                : " needs --env"));
            }
        }
        if (arguments.values(ConfigKey.TARGET.flag()).stream().anyMatch(String::isBlank)) {
            throw new UsageException("--target: expected a pattern");
        }
    }

    /** The project whose {@code pista.yml} is the config file, if it is one. */
    Optional<Project> project() {
        return Optional.ofNullable(project);
    }

    boolean pagerForced() {
        return arguments.has(CommandSpecs.PAGER) || fromFile.isOn(ConfigKey.PAGER);
    }

    boolean pagerDisabled() {
        boolean offInFile = fromFile.keys().contains(ConfigKey.PAGER) && !pagerForced();
        return arguments.has(CommandSpecs.NO_PAGER) || offInFile;
    }

    Config config() {
        return environment().map(this::config).orElseGet(() -> over(fromFile));
    }

    /** An environment's options come between the variables and the rest of the file. */
    Config config(Environment environment) {
        Config inFile = environment.optionsOver(fromFile);
        return over(versioned
                        ? inFile.withPathsUnder(requireNonNull(project).folder().toAbsolutePath())
                        : inFile)
                .without(ConfigKey.CONN_STRING)
                .without(ConfigKey.DBNAME)
                .overriddenBy(environment.options().only(List.of(ConfigKey.DBNAME)));
    }

    private Config over(Config inFile) {
        Config config = inFile.only(command.options());
        Set<ConfigKey> flagged = EnumSet.noneOf(ConfigKey.class);
        for (ConfigKey key : command.options()) {
            String variable = Variables.of(command.name(), key).orElse("");
            String value = terminal.environment().get(variable);
            if (arguments.has(key.flag())) {
                flagged.add(key);
                config = with(config, key, key.flag(), arguments.values(key.flag()));
            } else if (value != null) {
                // An empty search path means something; any other empty variable only masks the config file.
                boolean masks = value.isEmpty() && key != ConfigKey.SEARCH_PATH && key != ConfigKey.CONN_STRING;
                config = masks ? config.without(key) : with(config, key, variable, List.of(value));
            }
        }
        // A command that only prints a plan retries nothing, so there the option is at odds with no other.
        boolean applies = command.options().contains(ConfigKey.TRY_TX);
        Optional<String> conflict = (applies ? config : config.without(ConfigKey.LOCK_RETRIES)).conflict(flagged);
        if (conflict.isPresent()) {
            throw new UsageException(conflict.get());
        }
        refuseUnsupported(command, config);
        return config;
    }

    private void read(Path path) {
        ConfigFile file = new ConfigFile(SchemaFiles.read(terminal.folder().resolve(path), path.toString()));
        fromFile = file.config();
        // In a file written for pistachio, paths are relative to the working directory, as they are there.
        versioned = file.isVersioned();
        if (usesEnvironments()) {
            environments = file.environments();
            if (environments.all().isEmpty()) {
                throw new PistaException(path + " has no environments");
            }
        }
        if (versioned || usesEnvironments() || fromFile.isOn(ConfigKey.FILES) || path.endsWith(Project.FILE_NAME)) {
            Path folder = requireNonNull(terminal.folder().resolve(path).getParent());
            project = new Project(folder, fromFile);
            if (versioned) {
                fromFile = fromFile.withPathsUnder(folder);
            }
        }
    }

    private static Config with(Config config, ConfigKey key, String source, List<String> texts) {
        List<String> values = new ArrayList<>();
        texts.forEach(text -> values.addAll(ConfigValues.split(key, text)));
        if (key == ConfigKey.SCHEMAS && values.isEmpty()) {
            // Most likely an unset shell variable; falling back to public would plan for the wrong schema.
            throw new UsageException(source + ": expected at least one schema");
        }
        try {
            return config.with(key, values);
        } catch (PistaException e) {
            throw new UsageException(source + ": " + e.getMessage());
        }
    }

    private static void refuseUnsupported(Command command, Config config) {
        if (config.text(ConfigKey.ENGINE).orElse("").equals("dsql")) {
            throw UsageException.unsupported("--engine dsql");
        } else if (config.isOn(ConfigKey.DSQL_NO_WAIT_JOB)) {
            throw new UsageException("--dsql-no-wait-job requires --engine dsql");
        } else if (config.isOn(ConfigKey.DSQL_STRIP_ASYNC)) {
            throw UsageException.unsupported("fmt --dsql-strip-async");
        } else if (config.isOn(ConfigKey.FORMAT)
                && !command.formats().contains(config.text(ConfigKey.FORMAT).orElseThrow())) {
            throw new UsageException(
                    "--format: must be one of " + String.join(", ", command.formats()) + " for " + command.name());
        }
    }
}

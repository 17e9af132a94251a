package dev.pista.app.cli;

import dev.pista.app.ui.services.UserDirectories;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.apply.history.Provenance;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.project.DesiredSchema;
import dev.pista.engine.workflow.project.Environment;
import dev.pista.engine.workflow.project.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of a command: its options and operands, and its way to the outside. */
final class Invocation {
    static final String STANDARD_INPUT = "-";

    private static final String DEFAULT_CONNECTION = "postgres://postgres@localhost/postgres";

    private final Terminal terminal;
    private final Config config;
    private final List<String> operands;
    private final @Nullable Project project;
    private final ConfigSources sources;
    private final Output output;
    private final Interruption interruption;

    Invocation(
            Terminal terminal,
            Config config,
            List<String> operands,
            @Nullable Project project,
            ConfigSources sources,
            Output output,
            Interruption interruption) {
        this.terminal = terminal;
        this.config = config;
        this.operands = List.copyOf(operands);
        this.project = project;
        this.sources = sources;
        this.output = output;
        this.interruption = interruption;
    }

    /** The same run, with an environment's own options and files. */
    Invocation in(Environment environment) {
        return new Invocation(
                terminal,
                sources.config(environment),
                operands,
                sources.project(environment),
                sources,
                output,
                interruption);
    }

    ConfigSources sources() {
        return sources;
    }

    Terminal terminal() {
        return terminal;
    }

    Config config() {
        return config;
    }

    List<String> operands() {
        return operands;
    }

    Output output() {
        return output;
    }

    /** Requested by Ctrl-C and SIGTERM. A command that asks for it is given time to clean up before the JVM ends. */
    Cancellation cancellation() {
        return interruption.cancellation();
    }

    /** The database that the connection options name. */
    Target target() {
        Target target = target(config.text(ConfigKey.CONN_STRING).orElse(DEFAULT_CONNECTION));
        if (config.isOn(ConfigKey.DBNAME)) {
            target = target.withDatabase(config.text(ConfigKey.DBNAME).orElseThrow());
        }
        if (config.isOn(ConfigKey.PASSWORD)) {
            target = target.withPassword(config.text(ConfigKey.PASSWORD).orElseThrow());
        }
        return target;
    }

    Target target(String connectionString) {
        return Target.parse(connectionString, terminal.environment()).withPrompt(terminal.prompt());
    }

    Path resolve(Path path) {
        return terminal.folder().resolve(path);
    }

    History history() {
        return new History(
                resolve(UserDirectories.locate(terminal.environment()).history()));
    }

    /** Who is applying these files and folders, from which commit, and with what note. */
    Provenance provenance(List<String> names) {
        List<String> onDisk =
                names.stream().filter(name -> !name.equals(STANDARD_INPUT)).toList();
        return Provenance.of(terminal.folder(), paths(onDisk))
                .withUnsaved(onDisk.size() < names.size() ? List.of("<stdin>") : List.of())
                .withNote(config.text(ConfigKey.NOTE).orElse(""));
    }

    PreSql preSql() {
        return config.preSql(terminal.folder());
    }

    boolean hasFiles() {
        return !operands.isEmpty() || (project != null && !project.files().isEmpty());
    }

    /** The operands, or else the files of the project that {@code --config} names. */
    List<String> fileNames() {
        if (!operands.isEmpty()) {
            return operands;
        } else if (project == null) {
            throw new UsageException("expected at least one schema file or folder");
        }
        List<Path> files = project.files();
        if (files.isEmpty()) {
            throw new PistaException("there is no .sql file in " + project.folder());
        }
        Path here = terminal.folder().normalize();
        return files.stream()
                .map(Path::normalize)
                .map(file -> (file.startsWith(here) ? here.relativize(file) : file).toString())
                .toList();
    }

    /** Like {@link #fileNames}, but a project's folders stay folders, since other revisions hold other files. */
    List<Path> pathsAtAnyRevision() {
        if (!operands.isEmpty() || project == null) {
            return paths(fileNames());
        }
        List<String> named = project.config().list(ConfigKey.FILES);
        Path folder = project.folder();
        return named.isEmpty()
                ? List.of(folder)
                : paths(named).stream().map(folder::resolve).toList();
    }

    /** Fails on the errors that need no database, so that nothing waits for one in vain. */
    DesiredSchema parse(List<SourceFile> files) {
        DesiredSchema desired = DesiredSchema.parse(new SchemaParser(), files, config);
        output.quoteFrom(desired.parsed().files());
        return desired.requireValid();
    }

    List<SourceFile> readFiles() {
        return read(fileNames());
    }

    /** Reads files, folders and standard input, and lets errors quote their lines. */
    List<SourceFile> read(List<String> names) {
        int input = names.indexOf(STANDARD_INPUT);
        if (input != names.lastIndexOf(STANDARD_INPUT)) {
            throw new UsageException("standard input can be read only once");
        }
        List<SourceFile> files = new ArrayList<>(readPaths(input < 0 ? names : names.subList(0, input)));
        if (input >= 0) {
            files.add(SchemaFiles.at(terminal.folder(), Path.of(STANDARD_INPUT), readOne(STANDARD_INPUT)));
            files.addAll(readPaths(names.subList(input + 1, names.size())));
        }
        output.quoteFrom(files);
        return files;
    }

    /** Reads one file, or standard input. */
    SourceFile readOne(String name) {
        if (name.equals(STANDARD_INPUT)) {
            return SchemaFiles.read(terminal.in(), "<stdin>");
        }
        return SchemaFiles.read(resolve(Config.expandHome(name)), name);
    }

    static List<Path> paths(List<String> names) {
        if (names.contains("")) {
            // It would stand for the working directory, and is most likely an unset shell variable.
            throw new UsageException("a file name is empty");
        }
        return names.stream().map(Config::expandHome).toList();
    }

    private List<SourceFile> readPaths(List<String> names) {
        return SchemaFiles.read(terminal.folder(), paths(names));
    }
}

package dev.pista.app.cli;

import dev.pista.engine.database.connect.ConnectionString;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.fleet.Access;
import dev.pista.engine.workflow.fleet.Fleet;
import dev.pista.engine.workflow.fleet.FleetFiles;
import dev.pista.engine.workflow.fleet.TargetFilter;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.project.Environment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gets a command's environments ready for the engine. Those that have the same files read them once. */
final class Fleets {
    private final Invocation invocation;
    private final Map<List<String>, FleetFiles> files = new HashMap<>();

    Fleets(Invocation invocation) {
        this.invocation = invocation;
    }

    /** The one that {@code --env} names, or else all. */
    List<Fleet> chosen() {
        ConfigSources sources = invocation.sources();
        return sources.environment().map(List::of).orElse(sources.environments().all()).stream()
                .map(this::of)
                .toList();
    }

    Fleet of(Environment environment) {
        Invocation own = invocation.in(environment);
        return new Fleet(
                environment,
                own.config(),
                files.computeIfAbsent(own.fileNames(), names -> read(own, environment)),
                own.preSql(),
                new TerminalAccess(own));
    }

    TargetFilter filter() {
        return new TargetFilter(invocation.config().list(ConfigKey.TARGET));
    }

    private FleetFiles read(Invocation own, Environment environment) {
        List<SourceFile> texts = own.readFiles();
        if (own.operands().isEmpty()) {
            return FleetFiles.of(invocation.sources().project(environment), texts);
        }
        boolean piped = own.operands().contains(Invocation.STANDARD_INPUT);
        return new FleetFiles(
                texts, own.terminal().folder(), piped ? List.of() : own.pathsAtAnyRevision(), file -> false);
    }

    /** The file says only where to connect. Passwords and programs come from the user's own flags, variables and files. */
    private record TerminalAccess(Invocation invocation) implements Access {
        @Override
        public Target connectionString(String text) {
            Config config = invocation.config();
            if (ConnectionString.parse(text).containsKey(Keyword.SSH) && !config.isOn(ConfigKey.ALLOW_SSH)) {
                throw new PistaException(
                        "the project's file asks for an SSH tunnel, which runs ssh; pass --allow-ssh if you trust the file");
            }
            Target target = invocation.target(text);
            return config.isOn(ConfigKey.PASSWORD)
                    ? target.withPassword(config.text(ConfigKey.PASSWORD).orElseThrow())
                    : target;
        }

        @Override
        public Target savedConnection(String name) {
            throw new PistaException(
                    "only the window can use a saved connection; give the environment a conn-string instead");
        }
    }
}

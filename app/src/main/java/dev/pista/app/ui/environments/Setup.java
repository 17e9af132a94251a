package dev.pista.app.ui.environments;

import static dev.pista.app.ui.connections.Environment.PRODUCTION;
import static dev.pista.app.ui.connections.Environment.STAGING;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.connections.PasswordSource;
import dev.pista.app.ui.connections.SavedConnection;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.fleet.Access;
import dev.pista.engine.workflow.fleet.Fleet;
import dev.pista.engine.workflow.fleet.FleetFiles;
import dev.pista.engine.workflow.fleet.FleetTarget;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.project.Environment;
import dev.pista.engine.workflow.project.Environments;
import dev.pista.engine.workflow.project.Project;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The project's environments at one moment, with the texts of its files and the connections that may be used.
 *
 * @param approved the entries of {@link Approvals} that hold
 * @param connections the saved ones that could be completed, by name
 * @param failures for the other names, why not
 */
record Setup(
        Project project,
        Environments environments,
        Set<String> approved,
        Map<String, ActiveConnection> connections,
        Map<String, String> failures,
        List<SourceFile> sources,
        List<Diagnostic> problems,
        Map<String, String> variables)
        implements Access {

    /** The connections that the user has yet to agree to. With any, nothing of the environment is touched. */
    List<String> unapproved(Environment environment) {
        return Approvals.entriesOf(environment).stream()
                .filter(entry -> !approved.contains(entry))
                .toList();
    }

    /** The file cannot take the mark from a connection that the user has marked. */
    boolean isProduction(Environment environment) {
        return environment.production()
                || environment.savedConnections().stream()
                        .map(connections::get)
                        .anyMatch(known -> known != null && known.environment() == PRODUCTION);
    }

    /** It reads files, so it is not for the FX thread. Those that have the project's files share their parsing. */
    List<Fleet> fleets(List<Environment> wanted, UnaryOperator<Config> change) {
        if (!problems.isEmpty()) {
            // A file that could not be read would look like drops.
            throw new PistaException(problems);
        }
        FleetFiles shared = FleetFiles.of(project, sources);
        return wanted.stream()
                .map(environment -> {
                    Project own =
                            new Project(project.folder(), change.apply(environment.optionsOver(project.config())));
                    FleetFiles files = environment.options().isOn(ConfigKey.FILES)
                            ? FleetFiles.of(own, SchemaFiles.read(own.folder(), own.files()))
                            : shared;
                    return new Fleet(
                            environment, own.config(), files, own.config().preSql(own.folder()), this);
                })
                .toList();
    }

    @Override
    public Target connectionString(String text) {
        requireApproved(text);
        return Target.parse(text, variables);
    }

    @Override
    public Target savedConnection(String name) {
        requireApproved(Approvals.saved(name));
        ActiveConnection connection = connections.get(name);
        if (connection == null) {
            throw new PistaException(failures.getOrDefault(name, "no connection is saved under this name"));
        }
        return connection.target();
    }

    private void requireApproved(String entry) {
        if (!approved.contains(entry)) {
            throw new PistaException("you have not yet agreed to use this connection");
        }
    }

    /** A target as the rest of the window knows databases. */
    ActiveConnection connectionTo(FleetTarget target) {
        Target connection = requireNonNull(target.connection());

        return new ActiveConnection(
                new SavedConnection(
                        target.environment() + " " + target.label(),
                        requireNonNullElse(target.schema(), target.database()),
                        isProduction(environments.named(target.environment())) ? PRODUCTION : STAGING,
                        connection.describe(),
                        PasswordSource.LIKE_PSQL,
                        "",
                        connection.readOnly(),
                        false),
                connection);
    }
}

package dev.pista.app.ui.environments;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.connections.ConnectionsViewModel;
import dev.pista.app.ui.connections.SavedConnection;
import dev.pista.app.ui.services.JsonStore;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.database.connect.CancelledException;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.project.Environment;
import dev.pista.engine.workflow.project.Environments;
import dev.pista.engine.workflow.project.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads the project's environments, finds the passwords of those that the user has agreed to, and stores edits. For the FX thread. */
final class Setups {
    private record Stored(Project project, Environments environments, List<String> approved) {}

    private final Services services;
    private final Workspace workspace;
    private final ConnectionsViewModel connections;
    private final JsonStore<Approvals> store;
    /** A password is asked for once, and never by a refresh that the user did not ask for. */
    private final Map<SavedConnection, ActiveConnection> completed = new HashMap<>();

    Setups(Services services, Workspace workspace, ConnectionsViewModel connections) {
        this.services = services;
        this.workspace = workspace;
        this.connections = connections;
        store = new JsonStore<>(
                services.directories().config().resolve("environments.json"),
                Approvals.VERSION,
                Approvals.class,
                Approvals.NONE,
                services.errors());
    }

    /** The folder of the open project; empty if there is none, or only a file is open. */
    Optional<Path> folder() {
        OpenProject open = workspace.projectProperty().get();
        return open != null && open.path().equals(open.folder()) ? Optional.of(open.folder()) : Optional.empty();
    }

    /** The environments are those of {@code pista.yml} as it is saved. */
    void read(boolean mayAsk, Consumer<Setup> done, Consumer<Throwable> failed) {
        Path folder = folder().orElseThrow();
        List<SourceFile> sources = workspace.documents().sources();
        List<Diagnostic> problems = workspace.documents().problems();
        Callable<Stored> read = () -> {
            Project project = Project.load(folder);
            return new Stored(project, project.environments(), store.read().of(folder));
        };
        services.background()
                .runInOrder(
                        read,
                        stored -> {
                            Set<String> approved = new HashSet<>(stored.approved());
                            // The window has made these itself, as the demo does, and they lead to nothing of the
                            // user's.
                            connections.saved().stream()
                                    .filter(connections::isTemporary)
                                    .forEach(own -> approved.add(Approvals.saved(own.name())));
                            Setup setup = new Setup(
                                    stored.project(),
                                    stored.environments(),
                                    approved,
                                    new HashMap<>(),
                                    new HashMap<>(),
                                    sources,
                                    problems,
                                    services.environment());
                            Iterator<String> names = stored.environments().all().stream()
                                    .filter(environment ->
                                            setup.unapproved(environment).isEmpty())
                                    .flatMap(environment -> environment.savedConnections().stream())
                                    .distinct()
                                    .iterator();
                            complete(names, setup, mayAsk, done);
                        },
                        failed);
    }

    private void complete(Iterator<String> names, Setup setup, boolean mayAsk, Consumer<Setup> done) {
        while (names.hasNext()) {
            String name = names.next();
            List<SavedConnection> named = connections.saved().stream()
                    .filter(saved -> saved.name().equals(name))
                    .toList();
            // A temporary connection is approved by its name, which must not reach a stored one of the same name.
            List<SavedConnection> found = named.stream().anyMatch(connections::isTemporary)
                    ? named.stream().filter(connections::isTemporary).toList()
                    : named;
            if (found.size() != 1) {
                setup.failures()
                        .put(
                                name,
                                (found.isEmpty() ? "no connection is" : "several connections are")
                                        + " saved under this name");
            } else if (completed.containsKey(found.get(0))) {
                setup.connections().put(name, completed.get(found.get(0)));
            } else if (!mayAsk) {
                setup.failures().put(name, "its password is not known; refresh to give it");
            } else {
                connections.resolve(
                        found.get(0),
                        connection -> {
                            completed.put(found.get(0), connection);
                            setup.connections().put(name, connection);
                            complete(names, setup, true, done);
                        },
                        failure -> {
                            setup.failures()
                                    .put(
                                            name,
                                            failure instanceof CancelledException
                                                    ? "no password was given"
                                                    : services.errors().describe(failure));
                            complete(names, setup, true, done);
                        });
                return;
            }
        }
        done.accept(setup);
    }

    /** So that a password which was mistyped, or has been changed, is looked for again. */
    void forget(Predicate<ActiveConnection> failed) {
        completed.values().removeIf(failed);
    }

    void approve(List<String> entries, Runnable then) {
        Path folder = folder().orElseThrow();
        services.background()
                .runInOrder(
                        () -> store.update(all -> all.with(folder, entries)),
                        stored -> then.run(),
                        failure -> services.errors().report("Could not save environments.json", failure));
    }

    /**
     * Writes an edit to {@code pista.yml}. What the user has just put in needs no further approval.
     *
     * @param old null for a new environment
     * @param wanted null to remove it
     */
    void save(@Nullable Environment old, @Nullable Environment wanted, Runnable done, Consumer<Throwable> failed) {
        Path folder = folder().orElseThrow();
        List<String> added = new ArrayList<>(wanted == null ? List.of() : Approvals.entriesOf(wanted));
        added.removeAll(old == null ? List.of() : Approvals.entriesOf(old));
        Callable<Approvals> write = () -> {
            Project.load(folder).saveEnvironment(old == null ? null : old.name(), wanted);
            return store.update(all -> all.with(folder, added));
        };
        services.background().runInOrder(write, stored -> workspace.documents().rescan(done), failed);
    }
}

package dev.pista.app.ui.connections;

import dev.pista.app.ui.services.JsonStore;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.ActiveTarget;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.database.connect.CancelledException;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.text.PistaException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;

/** The saved connections, and the one that the window plans against. For the FX thread. */
public final class ConnectionsViewModel {
    private final Services services;
    private final Workspace workspace;
    private final Logins logins;
    private final JsonStore<StoredConnections> store;
    private final ObservableList<SavedConnection> saved = FXCollections.observableArrayList();
    private final Map<String, ActiveConnection> temporary = new LinkedHashMap<>();
    private final ReadOnlyObjectWrapper<@Nullable ActiveConnection> active = new ReadOnlyObjectWrapper<>();
    private StoredConnections stored = StoredConnections.EMPTY;
    /** Counts choices of a target, so that a slow one cannot overtake a later one. */
    private int choices;
    /** The folder of the project that was open when the target was chosen; null if none was. */
    private @Nullable Path chosenFor;

    ConnectionsViewModel(Services services, Workspace workspace, Logins logins) {
        this.services = services;
        this.workspace = workspace;
        this.logins = logins;
        Path file = services.directories().config().resolve("connections.json");
        store = new JsonStore<>(
                file, StoredConnections.VERSION, StoredConnections.class, StoredConnections.EMPTY, services.errors());
        workspace.opened().listen(project -> {
            leaveOtherProject(project);
            reload(this::resumeProject);
        });
        workspace.targetProperty().addListener((property, before, target) -> follow(target));
        reload(() -> {});
    }

    public ObservableList<SavedConnection> saved() {
        return saved;
    }

    /** The window's target; null if there is none. */
    public ReadOnlyObjectProperty<@Nullable ActiveConnection> activeProperty() {
        return active.getReadOnlyProperty();
    }

    /** Finds the connection's password, asking if need be. Nothing happens if the user cancels that. */
    public void resolve(SavedConnection connection, Consumer<ActiveConnection> done) {
        resolve(connection, done, reporter(connection));
    }

    /** The same, for a caller that must hear of a failure. If the user cancels, that is a {@link CancelledException}. */
    public void resolve(SavedConnection connection, Consumer<ActiveConnection> done, Consumer<Throwable> failed) {
        ActiveConnection current = active.get();
        if (current != null && current.saved().equals(connection)) {
            done.accept(current);
        } else {
            complete(connection, Optional.empty(), done, failed);
        }
    }

    /** Finds the connections whose address passes a test. No password is looked for. */
    public void find(Predicate<Target> test, Consumer<List<SavedConnection>> done) {
        List<SavedConnection> all = List.copyOf(saved);
        Map<String, ActiveConnection> ready = Map.copyOf(temporary);
        Predicate<SavedConnection> passes = connection -> {
            ActiveConnection known = ready.get(connection.id());
            try {
                return test.test(known != null ? known.target() : connection.target(services.environment()));
            } catch (PistaException unreadable) {
                return false;
            }
        };
        services.background().run(() -> all.stream().filter(passes).toList(), done);
    }

    /** Makes the connection the window's target. */
    public void activate(SavedConnection connection) {
        activate(connection, Optional.empty());
    }

    /** Lists a connection until the window closes, without storing it. */
    public void addTemporary(ActiveConnection connection) {
        connection.target().value(Keyword.PASSWORD).ifPresent(services.errors()::addSecret);
        temporary.put(connection.saved().id(), connection);
        show(stored);
    }

    public void disconnect() {
        choices++;
        workspace.targetProperty().set(null);
    }

    public boolean isTemporary(SavedConnection connection) {
        return temporary.containsKey(connection.id());
    }

    boolean isListed(SavedConnection connection) {
        return saved.stream().anyMatch(other -> other.id().equals(connection.id()));
    }

    boolean isActive(SavedConnection connection) {
        ActiveConnection current = active.get();
        return current != null && current.saved().id().equals(connection.id());
    }

    /** Reads the file again, since another window may have changed it. */
    void reload(Runnable then) {
        Consumer<StoredConnections> loaded = read -> {
            show(read);
            then.run();
        };
        services.background()
                .runInOrder(
                        store::read,
                        loaded,
                        failure -> services.errors().report("Could not read the connections", failure));
    }

    /** Stores the connection. It becomes the target on request, and stays it, as edited, if it was. */
    void save(SavedConnection edited, Optional<String> password, boolean connect) {
        boolean wasInKeychain = saved.stream()
                .anyMatch(other -> other.id().equals(edited.id()) && other.passwordSource() == PasswordSource.KEYCHAIN);
        services.background().run(() -> logins.keep(edited, password, wasInKeychain), kept -> {
            SavedConnection connection = kept ? edited : edited.withPasswordSource(PasswordSource.ASK);
            update(all -> all.with(connection));
            if (connect || isActive(connection)) {
                activate(connection, password);
            }
            if (!kept) {
                services.dialogs()
                        .inform(
                                "The password was not saved",
                                "No keychain accepted it, and Pista never writes a password to a file. It will ask for it each time you connect to "
                                        + edited.name() + ".");
            }
        });
    }

    void remove(SavedConnection connection) {
        String text = "This forgets the connection and its saved password. The database is not touched.";
        if (!services.dialogs().confirm("Remove " + connection.name() + "?", text, "Remove")) {
            return;
        }
        if (isActive(connection)) {
            disconnect();
        }
        update(all -> all.without(connection.id()));
        if (connection.passwordSource() == PasswordSource.KEYCHAIN) {
            services.background().executor().execute(() -> logins.forget(connection));
        }
    }

    private void activate(SavedConnection connection, Optional<String> password) {
        int choice = ++choices;
        Consumer<ActiveConnection> use = resolved -> {
            if (choice == choices) {
                ActiveTarget target = new ActiveTarget(connection.name(), resolved.target());
                boolean again = target.equals(workspace.targetProperty().get());
                active.set(resolved);
                workspace.targetProperty().set(target);
                remember(connection);
                if (again) {
                    workspace.refresh();
                }
            }
        };
        complete(connection, password, use, reporter(connection));
    }

    private void complete(
            SavedConnection connection,
            Optional<String> password,
            Consumer<ActiveConnection> done,
            Consumer<Throwable> failed) {
        ActiveConnection ready = temporary.get(connection.id());
        if (ready != null) {
            done.accept(ready);
            return;
        }
        // The keychain has nothing for a duplicate, or for a file that came from another machine.
        Consumer<String> keep = answer ->
                services.background().executor().execute(() -> logins.keep(connection, Optional.of(answer), false));
        logins.resolve(connection, password, keep, done, failed);
    }

    private Consumer<Throwable> reporter(SavedConnection connection) {
        return failure -> {
            if (!(failure instanceof CancelledException)) {
                services.errors().report("Could not use " + connection.name(), failure);
            }
        };
    }

    /** A target that was set elsewhere has no environment, so nothing may be applied to it. */
    private void follow(@Nullable ActiveTarget target) {
        ActiveConnection current = active.get();
        if (current != null && (target == null || !target.target().equals(current.target()))) {
            active.set(null);
        }
    }

    /** Files must never be planned against a database only because the project before them was. */
    private void leaveOtherProject(OpenProject project) {
        if (chosenFor != null
                && !chosenFor.equals(project.folder())
                && stored.lastUsedBy(project.folder()).filter(this::isActive).isEmpty()) {
            disconnect();
        }
    }

    /**
     * A project gets its last connection back, unless that would ask a question. A
     * target that was chosen with no project open was chosen for this one.
     */
    private void resumeProject() {
        OpenProject project = workspace.projectProperty().get();
        ActiveConnection current = active.get();
        if (current != null && chosenFor == null) {
            remember(current.saved());
        } else if (project != null
                && (current != null || workspace.targetProperty().get() == null)) {
            stored.lastUsedBy(project.folder()).filter(last -> !isActive(last)).ifPresent(last -> {
                disconnect();
                if (last.passwordSource() != PasswordSource.ASK) {
                    activate(last);
                }
            });
        }
    }

    private void remember(SavedConnection connection) {
        OpenProject project = workspace.projectProperty().get();
        chosenFor = project == null ? null : project.folder();
        if (project != null
                && !isTemporary(connection)
                && !stored.lastUsedBy(project.folder()).equals(Optional.of(connection))) {
            update(all -> all.withLastUsed(project.folder(), connection.id()));
        }
    }

    private void update(UnaryOperator<StoredConnections> change) {
        services.background()
                .runInOrder(
                        () -> store.update(change),
                        this::show,
                        failure -> services.errors().report("Could not save the connections", failure));
    }

    private void show(StoredConnections latest) {
        stored = latest;
        List<SavedConnection> all = Stream.concat(
                        temporary.values().stream().map(ActiveConnection::saved), latest.connections().stream())
                .toList();
        if (!all.equals(saved)) {
            saved.setAll(all);
        }
    }
}

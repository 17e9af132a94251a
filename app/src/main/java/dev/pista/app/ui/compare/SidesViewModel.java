package dev.pista.app.ui.compare;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.apply.PlanOrigin;
import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.connections.ConnectionsViewModel;
import dev.pista.app.ui.connections.SavedConnection;
import dev.pista.app.ui.services.Dialogs;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.compare.Side;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.project.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.beans.InvalidationListener;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;

/** The two sides that are picked, and how to reach them. */
final class SidesViewModel {
    final ObjectProperty<@Nullable SideChoice> source = new SimpleObjectProperty<>();
    final ObjectProperty<@Nullable SideChoice> target = new SimpleObjectProperty<>();

    private final Workspace workspace;
    private final ConnectionsViewModel connections;
    private final Dialogs dialogs;

    /** A side that is ready to be read, with its connection if it is a database. */
    record Resolved(Side side, @Nullable ActiveConnection connection) {}

    SidesViewModel(Workspace workspace, ConnectionsViewModel connections, Dialogs dialogs) {
        this.workspace = workspace;
        this.connections = connections;
        this.dialogs = dialogs;
        connections.saved().addListener((InvalidationListener) saved -> follow());
        workspace.projectProperty().addListener((property, before, now) -> follow());
    }

    List<SavedConnection> databases() {
        return List.copyOf(connections.saved());
    }

    Optional<SideChoice> files() {
        return Optional.ofNullable(workspace.projectProperty().get())
                .map(project -> new SideChoice.ProjectFiles(project.path(), null));
    }

    /** Offers the plan's own two sides, as long as the user has picked none. */
    void suggest() {
        if (source.get() == null && target.get() == null) {
            source.set(files().orElse(null));
            ActiveConnection active = connections.activeProperty().get();
            target.set(active == null ? null : new SideChoice.Database(active.saved()));
        }
    }

    /** Picking what the other side has swaps the two. */
    void pick(boolean forSource, SideChoice choice) {
        if (choice.equals((forSource ? target : source).get())) {
            swap();
        } else {
            (forSource ? source : target).set(choice);
        }
    }

    void pickRevision(boolean forSource) {
        OpenProject project = requireNonNull(workspace.projectProperty().get());
        dialogs.askText("Files at a git revision", "Branch, tag or commit", "HEAD")
                .map(String::strip)
                .filter(revision -> !revision.isEmpty())
                .ifPresent(revision -> pick(forSource, new SideChoice.ProjectFiles(project.path(), revision)));
    }

    void pick(TargetComparison wanted) {
        source.set(new SideChoice.ProjectFiles(
                requireNonNull(workspace.projectProperty().get()).path(), wanted.revision()));
        target.set(new SideChoice.Member(wanted.connection(), wanted.config()));
    }

    /** The project's options, or those of the environment whose target is a side. */
    Config config(OpenProject project) {
        return Stream.of(target.get(), source.get())
                .filter(SideChoice.Member.class::isInstance)
                .map(side -> ((SideChoice.Member) side).config())
                .findFirst()
                .orElse(project.config());
    }

    void swap() {
        SideChoice old = source.get();
        source.set(target.get());
        target.set(old);
    }

    /** Whether a side is the files as they are in the editor. */
    boolean isEditedFiles(boolean ofSource) {
        return (ofSource ? source : target).get() instanceof SideChoice.ProjectFiles files && files.revision() == null;
    }

    /** The files whose unsaved text is part of the source. */
    List<String> unsavedFiles() {
        return isEditedFiles(true) ? PlanOrigin.unsavedFiles(workspace) : List.of();
    }

    /** Finds a password, asking if need be. Nothing happens if the user cancels that. */
    void resolve(SideChoice choice, Consumer<Resolved> done) {
        if (choice instanceof SideChoice.Member member) {
            done.accept(new Resolved(
                    new Side.Database(choice.name(), member.connection().target()), member.connection()));
            return;
        } else if (choice instanceof SideChoice.Database database) {
            connections.resolve(
                    database.saved(),
                    connection -> done.accept(
                            new Resolved(new Side.Database(choice.name(), connection.target()), connection)));
            return;
        }
        OpenProject project = workspace.projectProperty().get();
        if (project != null) {
            String revision = ((SideChoice.ProjectFiles) choice).revision();
            Project own = new Project(project.folder(), config(project));
            boolean otherFiles =
                    !own.config().list(ConfigKey.FILES).equals(project.config().list(ConfigKey.FILES));
            done.accept(new Resolved(
                    revision == null
                            ? new Side.Files(
                                    choice.name(),
                                    otherFiles ? () -> SchemaFiles.read(own.folder(), own.files()) : editedFiles(),
                                    own.config())
                            : Side.Files.atRevision(own, paths(new OpenProject(project.path(), own)), revision),
                    null));
        }
    }

    /** The files as they are now. They cannot be had if some could not be read, which would look like drops. */
    Supplier<List<SourceFile>> editedFiles() {
        List<SourceFile> files = workspace.documents().sources();
        List<Diagnostic> problems = workspace.documents().problems();
        return () -> {
            if (!problems.isEmpty()) {
                throw new PistaException(problems);
            }
            return files;
        };
    }

    private static List<Path> paths(OpenProject project) {
        List<String> named = project.config().list(ConfigKey.FILES);
        return named.isEmpty() || !project.path().equals(project.folder())
                ? List.of(project.folder().relativize(project.path()))
                : named.stream().map(Config::expandHome).toList();
    }

    /** A connection that was edited or removed, or a project that was closed, is no longer what was picked. */
    private void follow() {
        for (ObjectProperty<@Nullable SideChoice> side : List.of(source, target)) {
            SideChoice now = side.get();
            if (now instanceof SideChoice.Database picked) {
                now = connections.saved().stream()
                        .filter(saved -> saved.id().equals(picked.saved().id()))
                        .findFirst()
                        .map(SideChoice.Database::new)
                        .orElse(null);
            } else if (now instanceof SideChoice.Member) {
                now = files().isPresent() ? now : null;
            } else if (now != null && !files().map(SideChoice::key).equals(Optional.of(now.key()))) {
                now = null;
            }
            if (!Objects.equals(now, side.get())) {
                side.set(now);
            }
        }
    }
}

package dev.pista.app.ui.start;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.app.ui.services.Background;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.ActiveTarget;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.print.DiagnosticText;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.workflow.project.NewProject;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** The form that makes a project's files from a database or from scripts, and the work that follows it. */
final class NewProjectViewModel {
    private static final int MAX_WARNINGS = 12;

    enum Source {
        DATABASE,
        SCRIPTS
    }

    private final Source source;
    private final Workspace workspace;
    private final Services services;
    private final StringProperty scripts = new SimpleStringProperty("");
    private final StringProperty schemas = new SimpleStringProperty("");
    private final StringProperty excluded = new SimpleStringProperty("");
    private final BooleanProperty skipPartitions = new SimpleBooleanProperty();
    private final BooleanProperty privileges = new SimpleBooleanProperty();
    private final StringProperty folder = new SimpleStringProperty("");
    private final ReadOnlyStringWrapper progress = new ReadOnlyStringWrapper("");
    private final ReadOnlyStringWrapper failure = new ReadOnlyStringWrapper("");
    private Cancellation cancellation = new Cancellation();
    /** Whether the window's target was chosen for a project that does not exist yet. */
    private boolean targetAwaitsProject;

    NewProjectViewModel(Source source, Workspace workspace, Services services) {
        this.source = source;
        this.workspace = workspace;
        this.services = services;
    }

    Source source() {
        return source;
    }

    /** The path of a script, or of a folder of them. */
    StringProperty scriptsProperty() {
        return scripts;
    }

    /** Names with commas between them; none means all. */
    StringProperty schemasProperty() {
        return schemas;
    }

    /** Patterns for the names of what to leave out, with commas between them. */
    StringProperty excludedProperty() {
        return excluded;
    }

    BooleanProperty skipPartitionsProperty() {
        return skipPartitions;
    }

    BooleanProperty privilegesProperty() {
        return privileges;
    }

    StringProperty folderProperty() {
        return folder;
    }

    /** What is being done; empty while nothing is. */
    ReadOnlyStringProperty progressProperty() {
        return progress.getReadOnlyProperty();
    }

    ReadOnlyStringProperty failureProperty() {
        return failure.getReadOnlyProperty();
    }

    BooleanBinding cannotStart() {
        BooleanBinding noSource =
                source == Source.DATABASE ? workspace.targetProperty().isNull() : scripts.isEmpty();
        return noSource.or(folder.isEmpty()).or(progress.isNotEmpty());
    }

    /** Closes the open project first, which would otherwise take the database as its own target. */
    void chooseDatabase() {
        workspace.closeProject(() -> {
            targetAwaitsProject = true;
            workspace.chooseTarget();
        });
    }

    void chooseScriptFolder() {
        services.dialogs()
                .chooseFolder("Folder of migrations")
                .map(Path::toString)
                .ifPresent(scripts::set);
    }

    void chooseScript() {
        services.dialogs().chooseFile("Script", "*.sql").map(Path::toString).ifPresent(scripts::set);
    }

    void chooseFolder() {
        services.dialogs()
                .chooseFolder("Folder for the project")
                .map(Path::toString)
                .ifPresent(folder::set);
    }

    /** Writes the files. On success it runs the action, opens them, and says what they leave out. */
    void start(Runnable succeeded) {
        cancellation = new Cancellation();
        failure.set("");
        progress.set("Starting");

        ProjectMaker maker = new ProjectMaker(
                folder.get().strip(),
                new NewProject.Contents(items(schemas), items(excluded), skipPartitions.get(), privileges.get()),
                cancellation,
                message -> Background.onFx(() -> progress.set(message)));
        ActiveTarget target = workspace.targetProperty().get();
        String from = scripts.get().strip();
        Callable<ProjectMaker.Made> work = () -> source == Source.DATABASE
                ? maker.fromDatabase(requireNonNull(target).target())
                : maker.fromScripts(from);
        services.background()
                .run(
                        work,
                        made -> {
                            progress.set("");
                            targetAwaitsProject = false;
                            succeeded.run();
                            workspace.open(made.folder());
                            reportOmissions(made.warnings());
                        },
                        thrown -> {
                            progress.set("");
                            failure.set(
                                    cancellation.isRequested()
                                            ? ""
                                            : services.errors().explain("Could not make the project", thrown));
                        });
    }

    void cancel() {
        cancellation.request();
        if (targetAwaitsProject) {
            workspace.targetProperty().set(null);
        }
    }

    private static List<String> items(StringProperty list) {
        return Stream.of(list.get().split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    private void reportOmissions(List<Diagnostic> warnings) {
        if (!warnings.isEmpty()) {
            String more = warnings.size() > MAX_WARNINGS
                    ? "\n\nand " + (warnings.size() - MAX_WARNINGS) + " more, which pista dump lists."
                    : "";
            services.dialogs()
                    .inform(
                            "What the files leave out",
                            warnings.stream()
                                            .limit(MAX_WARNINGS)
                                            .map(DiagnosticText::oneLine)
                                            .collect(joining("\n\n"))
                                    + more);
        }
    }
}

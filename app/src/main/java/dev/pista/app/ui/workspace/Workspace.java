package dev.pista.app.ui.workspace;

import dev.pista.app.ui.services.Delay;
import dev.pista.app.ui.services.Services;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.database.catalog.ServerInfo;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.text.Position;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** What the window is working on. For the FX thread. */
public final class Workspace {
    /** How often the disk is looked at, and drafts of unsaved text are written. */
    private static final Duration DISK_INTERVAL = Duration.ofSeconds(1);

    private final Services services;
    private final Documents documents;
    private final Recovery recovery;
    private final Delay diskTimer = new Delay(DISK_INTERVAL, this::visitDisk);
    private final ObjectProperty<@Nullable ActiveTarget> target = new SimpleObjectProperty<>();
    private final ReadOnlyObjectWrapper<@Nullable ServerInfo> server = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyObjectWrapper<@Nullable String> connectionError = new ReadOnlyObjectWrapper<>();
    private final ObjectProperty<Analysis> analysis = new SimpleObjectProperty<>(Analysis.NONE);
    private final ObjectProperty<Inspected> inspected = new SimpleObjectProperty<>(Inspected.NONE);
    private final ReadOnlyObjectWrapper<@Nullable ReviewedPlan> reviewedPlan = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyStringWrapper whyNoPlan = new ReadOnlyStringWrapper("No project is open");
    private final BooleanProperty oneTransaction = new SimpleBooleanProperty();
    private final ObjectProperty<Timeouts> timeouts = new SimpleObjectProperty<>(Timeouts.NONE);
    private final BooleanProperty otherPlanInSight = new SimpleBooleanProperty();
    private final Signal<OpenProject> opened = new Signal<>();
    private final Signal<Position> showInEditor = new Signal<>();
    private final Signal<Position> revealInEditor = new Signal<>();
    private final Signal<Target> databaseRead = new Signal<>();
    private final ObjectProperty<ObservableValue<@Nullable ReviewedPlan>> shownSource =
            new SimpleObjectProperty<>(reviewedPlan);
    private final ObservableValue<@Nullable ReviewedPlan> shownPlan = shownSource.flatMap(source -> source);
    private final Signal<Position> showInProblems = new Signal<>();
    private final Signal<Position> showInPlan = new Signal<>();
    private final Signal<Document> openInEditor = new Signal<>();
    private final List<Runnable> refreshListeners = new ArrayList<>();
    /** A binding that nobody holds is collected, with its listeners. */
    private final List<ObservableValue<Boolean>> conditions = new ArrayList<>();

    private final List<Path> temporaryFolders = new ArrayList<>();
    private Schema knownSchema = Schema.EMPTY;
    private Runnable targetChooser = () -> {};
    private boolean closed;

    private record Opening(ProjectDisk disk, ProjectDisk.Scan scan, List<Drafts.Draft> drafts) {}

    public Workspace(Services services) {
        this.services = services;
        this.documents = new Documents(services);
        this.recovery = new Recovery(documents, services, this::isTemporary);
        diskTimer.start();
        analysis.addListener((property, old, latest) -> {
            if (latest.errors().isEmpty() || knownSchema.objects().isEmpty()) {
                knownSchema = latest.declarations().schema();
            }
        });
    }

    /** It changes with the project's settings too, and is null between one project and the next. */
    public ReadOnlyObjectProperty<@Nullable OpenProject> projectProperty() {
        return documents.projectProperty();
    }

    /** Where this computer's applies are recorded. */
    public History history() {
        return new History(services.directories().history());
    }

    public Documents documents() {
        return documents;
    }

    /** Opens a folder or a file as the project, after asking about unsaved edits. */
    public void open(Path path) {
        Path absolute = path.toAbsolutePath().normalize();
        Callable<Opening> read = () -> {
            ProjectDisk disk = ProjectDisk.at(absolute);
            ProjectDisk.Scan scan = disk.scan();
            List<Drafts.Draft> drafts = recovery.find(scan.project().path());
            // A draft may be of a file that is only included, which nothing has asked for yet.
            List<Path> unlisted = drafts.stream()
                    .map(draft -> disk.folder().resolve(draft.name()))
                    .filter(Files::exists)
                    .toList();
            unlisted.forEach(disk::watch);
            return new Opening(disk, unlisted.isEmpty() ? scan : disk.scan(), drafts);
        };
        afterSettlingEdits(() -> services.background()
                .runInOrder(
                        read,
                        opening -> open(opening, absolute),
                        failure -> services.errors().report("Could not open " + absolute.getFileName(), failure)));
    }

    private void open(Opening opening, Path chosen) {
        documents.open(opening.disk(), opening.scan());
        opened.send(opening.scan().project());
        documents.all().stream()
                .filter(document -> document.path().equals(chosen))
                .forEach(openInEditor::send);
        opening.drafts().stream().map(recovery::restore).forEach(openInEditor::send);
    }

    /** Tells the user if a file that was just exported has become one of the project's, and then runs the action. */
    public void warnIfReadAsSchema(Path exported, Runnable then) {
        documents.rescan(() -> {
            if (documents.all().stream().anyMatch(document -> document.path().equals(exported))) {
                services.dialogs()
                        .inform(
                                "The script is inside the project",
                                "It is now read as one of the schema files. Move " + exported.getFileName()
                                        + " out of the folder, or give it another extension.");
            }
            then.run();
        });
    }

    public void closeProject() {
        closeProject(() -> {});
    }

    /** The action runs unless the user chooses to go on editing. */
    public void closeProject(Runnable then) {
        afterSettlingEdits(() -> {
            documents.close();
            then.run();
        });
    }

    /** Asks whether to save the unsaved edits, if there are any. The action runs once they are saved or given up. */
    public void afterSettlingEdits(Runnable action) {
        afterSettlingEdits(documents.unsaved(), action);
    }

    /** Like {@link #afterSettlingEdits(Runnable)}, for some documents only. */
    public void afterSettlingEdits(List<Document> some, Runnable action) {
        List<Document> unsaved = some.stream().filter(Document::isDirty).toList();
        if (unsaved.isEmpty()) {
            action.run();
            return;
        }
        String save = "Save";
        String what = unsaved.size() == 1 ? unsaved.get(0).name() : Words.count(unsaved.size(), "file");
        Optional<String> choice = services.dialogs()
                .choose(
                        "Save the changes to " + what + "?",
                        "Changes that are not saved will be lost.",
                        List.of(save, "Don't Save"));
        if (choice.equals(Optional.of(save))) {
            documents.save(unsaved, saved -> {
                if (saved) {
                    action.run();
                }
            });
        } else if (choice.isPresent()) {
            unsaved.forEach(documents::discardEdits);
            action.run();
        }
    }

    private void visitDisk() {
        if (!closed) {
            recovery.update();
            documents.rescan(diskTimer::start);
        }
    }

    /** Keeps no trace of a project in this folder, which goes when the process does: no recent entry, and no unsaved text. */
    public void treatAsTemporary(Path folder) {
        temporaryFolders.add(folder);
    }

    public boolean isTemporary(Path project) {
        return temporaryFolders.stream().anyMatch(project::startsWith);
    }

    /** Stops watching the disk. Edits that are still unsaved will come back as after a crash. */
    public void close() {
        closed = true;
        recovery.close();
    }

    /** Sent when a project has been opened. */
    public Signal<OpenProject> opened() {
        return opened;
    }

    /** Asks for a document's tab. Send it before editing a document, so that the edit can be undone. */
    public Signal<Document> openInEditor() {
        return openInEditor;
    }

    /** Asks the editor to put its caret at a place. */
    public Signal<Position> showInEditor() {
        return showInEditor;
    }

    /** The same, but the keyboard stays where it is. */
    public Signal<Position> revealInEditor() {
        return revealInEditor;
    }

    /** Sent by a feature that has just read a database for itself, and so may have seen what the plan has not. */
    public Signal<Target> databaseRead() {
        return databaseRead;
    }

    /** Asks the plan to select what it has for a line. */
    public Signal<Position> showInPlan() {
        return showInPlan;
    }

    /** Asks the list of problems to select what it has for a line. */
    public Signal<Position> showInProblems() {
        return showInProblems;
    }

    public ObjectProperty<Inspected> inspectedProperty() {
        return inspected;
    }

    /** The last reading of the files, which follows the text after a pause in typing. */
    public ObjectProperty<Analysis> analysisProperty() {
        return analysis;
    }

    /** What the files declared when they last had no error, since a half-typed statement declares nothing. */
    public Schema knownSchema() {
        return knownSchema;
    }

    /** Whether apply is set to run the plan as one transaction, so that steps are shown with the locks still held. */
    public BooleanProperty oneTransactionProperty() {
        return oneTransaction;
    }

    /** The timeouts that an apply would set, for scripts to carry. */
    public ObjectProperty<Timeouts> timeoutsProperty() {
        return timeouts;
    }

    /** Whether the tab in front shows some other plan than the one under review, which Apply must then not run. */
    public BooleanProperty otherPlanInSightProperty() {
        return otherPlanInSight;
    }

    /** Setting it connects the live plan to that database. */
    public ObjectProperty<@Nullable ActiveTarget> targetProperty() {
        return target;
    }

    public void setTargetChooser(Runnable chooser) {
        targetChooser = chooser;
    }

    /** Asks the user for a database. */
    public void chooseTarget() {
        targetChooser.run();
    }

    /** The target's server, once its catalog has been read. */
    public ReadOnlyObjectProperty<@Nullable ServerInfo> serverProperty() {
        return server.getReadOnlyProperty();
    }

    /** Why the target cannot be read, if it cannot. */
    public ReadOnlyObjectProperty<@Nullable String> connectionErrorProperty() {
        return connectionError.getReadOnlyProperty();
    }

    public void setConnectionState(@Nullable ServerInfo connected, @Nullable String error) {
        server.set(connected);
        connectionError.set(error);
    }

    /** The plan that may be applied: null while it is older than the text or the target, or the files have errors. */
    public ReadOnlyObjectProperty<@Nullable ReviewedPlan> reviewedPlanProperty() {
        return reviewedPlan.getReadOnlyProperty();
    }

    /** The plan in sight, which checks and exports work on: the project's, unless the view in front has its own. */
    public ObservableValue<@Nullable ReviewedPlan> shownPlanProperty() {
        return shownPlan;
    }

    /** Makes another plan the shown one whenever the condition holds. No two conditions may hold at once. */
    public void showPlanWhile(ObservableValue<Boolean> condition, ObservableValue<@Nullable ReviewedPlan> plan) {
        conditions.add(condition);
        condition.addListener((property, before, holds) -> {
            if (holds) {
                shownSource.set(plan);
            } else if (plan.equals(shownSource.get())) {
                shownSource.set(reviewedPlan);
            }
        });
    }

    /** Why there is no plan to apply; empty when there is one. */
    public ReadOnlyStringProperty whyNoPlanProperty() {
        return whyNoPlan.getReadOnlyProperty();
    }

    public void offerPlan(ReviewedPlan plan) {
        whyNoPlan.set("");
        reviewedPlan.set(plan);
    }

    public void withdrawPlan(String reason) {
        reviewedPlan.set(null);
        whyNoPlan.set(reason);
    }

    /** Reads the target's catalog again, and plans again. */
    public void refresh() {
        refreshListeners.forEach(Runnable::run);
    }

    public void onRefresh(Runnable listener) {
        refreshListeners.add(listener);
    }
}

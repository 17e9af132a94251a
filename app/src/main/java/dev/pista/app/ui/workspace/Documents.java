package dev.pista.app.ui.workspace;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.services.Services;
import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;

/** The files of the open project, kept in step with the disk. For the FX thread. */
public final class Documents {
    private final Services services;
    private final ReadOnlyObjectWrapper<@Nullable OpenProject> project = new ReadOnlyObjectWrapper<>();
    private final ObservableList<Document> all = FXCollections.observableArrayList();
    private final ObservableList<Document> readOnly = FXCollections.unmodifiableObservableList(all);
    private final Map<String, Document> byName = new HashMap<>();
    private final List<Runnable> changeListeners = new ArrayList<>();
    private List<Diagnostic> problems = List.of();
    private Set<Path> includedOnly = Set.of();
    private @Nullable List<SourceFile> sources;
    private @Nullable ProjectDisk disk;

    Documents(Services services) {
        this.services = services;
    }

    ReadOnlyObjectProperty<@Nullable OpenProject> projectProperty() {
        return project.getReadOnlyProperty();
    }

    /** The schema files in the order in which they are read, and {@code pista.yml} if there is one. */
    public ObservableList<Document> all() {
        return readOnly;
    }

    public Optional<Document> named(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    public List<Document> unsaved() {
        return all.stream().filter(Document::isDirty).toList();
    }

    /** The schema files with their unsaved edits. */
    public List<SourceFile> sources() {
        if (sources == null) {
            sources = readSources();
        }
        return sources;
    }

    private List<SourceFile> readSources() {
        ProjectDisk open = disk;
        if (open == null) {
            return List.of();
        }
        Map<Path, String> texts = new HashMap<>();
        all.forEach(file -> texts.put(file.path(), file.source()));
        return all.stream()
                .filter(file -> file.isSchema() && !includedOnly.contains(file.path()))
                .map(file -> new SourceFile(
                        file.name(),
                        requireNonNull(texts.get(file.path())),
                        new ProjectPlace(open, texts, file.path())))
                .toList();
    }

    /** Why the project could not be read whole. While there is a reason, nothing may be planned. */
    public List<Diagnostic> problems() {
        return problems;
    }

    /** Calls the listener whenever a text, the set of files or the project's settings change. */
    public void onChange(Runnable listener) {
        changeListeners.add(listener);
    }

    /** Saves the documents, and then says whether every one was saved. A failure is reported. */
    public void save(List<Document> documents, Consumer<Boolean> then) {
        ProjectDisk target = disk;
        if (target == null) {
            then.accept(documents.isEmpty());
            return;
        }
        List<Document> saved = new ArrayList<>();
        documents.forEach(document -> save(target, document, () -> saved.add(document)));
        rescan(() -> then.accept(saved.size() == documents.size()));
    }

    private void save(ProjectDisk target, Document document, Runnable succeeded) {
        String title = "Could not save " + document.name();
        String conflict = "It has changed on disk. Choose which version to keep, above its text.";
        if (document.conflictProperty().get() == Document.Conflict.CHANGED_ON_DISK) {
            services.errors().report(title, conflict);
            return;
        }
        DiskText before = document.disk();
        String text = document.text();
        Callable<Optional<DiskText>> write =
                () -> Optional.of(before.with(text)).filter(after -> target.write(document.path(), before, after));
        Consumer<Optional<DiskText>> done = written -> {
            if (written.isPresent()) {
                document.saved(written.get());
                services.errors().withdraw(title);
                succeeded.run();
            } else {
                services.errors().report(title, conflict);
            }
        };
        Consumer<Throwable> failed = failure -> services.errors()
                .report(
                        title,
                        services.errors().explain(title, failure)
                                + ". Your edits are kept; File › Save a Copy writes them elsewhere.");
        services.background().runInOrder(write, done, failed);
    }

    /** Makes an empty file in the project, unless it exists, and hands over its document. */
    public void create(String name, String text, Consumer<Document> then) {
        Path folder = requireNonNull(project.get()).folder();
        String title = "Could not create " + name;
        Callable<Path> create = () -> {
            Path file = folder.resolve(name).normalize();
            if (!file.startsWith(folder)) {
                throw new PistaException("The file must be inside " + folder + ".");
            }
            if (!Files.exists(file)) {
                AtomicFiles.createFolder(requireNonNull(file.getParent()));
                AtomicFiles.write(file, text);
            }
            return file;
        };
        Consumer<Path> open = file -> rescan(
                () -> all.stream()
                        .filter(document -> document.path().equals(file))
                        .findFirst()
                        .ifPresentOrElse(
                                then,
                                () -> services.errors()
                                        .report(
                                                name + " is not part of the project",
                                                "The file is there, but it is hidden or the list of files in pista.yml leaves it out.")));
        services.background()
                .runInOrder(create, open, failure -> services.errors().report(title, failure));
    }

    /** Looks for changes on the disk, and then runs the action. */
    public void rescan(Runnable then) {
        ProjectDisk scanned = disk;
        if (scanned == null) {
            then.run();
            return;
        }
        Consumer<ProjectDisk.Scan> done = scan -> {
            try {
                if (scanned.equals(disk)) {
                    follow(scan);
                }
            } finally {
                // The action may be what keeps the disk watched and the drafts written.
                then.run();
            }
        };
        services.background().runInOrder(scanned::scan, done, failure -> {
            services.errors().report("Could not read the project", failure);
            then.run();
        });
    }

    /** Gives up the edits of a document. If its file is gone, so is the document. */
    public void discardEdits(Document document) {
        if (document.conflictProperty().get() == Document.Conflict.DELETED_ON_DISK) {
            setAll(all.stream().filter(other -> !other.equals(document)).toList());
            changed();
        } else {
            document.revert();
        }
    }

    void open(ProjectDisk opened, ProjectDisk.Scan scan) {
        close();
        disk = opened;
        follow(scan);
    }

    void close() {
        disk = null;
        problems = List.of();
        project.set(null);
        setAll(List.of());
        changed();
    }

    /** A document for recovered text whose file is gone. */
    Document addMissing(String name) {
        Document document = newDocument(requireNonNull(project.get()).folder().resolve(name), name, DiskText.EMPTY);
        document.setConflict(Document.Conflict.DELETED_ON_DISK);
        setAll(Stream.concat(all.stream(), Stream.of(document)).toList());
        return document;
    }

    private void follow(ProjectDisk.Scan scan) {
        Set<Document> found = new LinkedHashSet<>();
        for (ProjectDisk.Stored file : scan.files()) {
            Document document = byName.get(file.name());
            if (document == null) {
                document = newDocument(file.path(), file.name(), file.text());
            } else if (!document.disk().equals(file.text())) {
                document.foundOnDisk(file.text());
            }
            found.add(document);
        }
        for (Document edited : unsaved()) {
            if (found.add(edited)) {
                edited.setConflict(Document.Conflict.DELETED_ON_DISK);
            }
        }
        List<Document> documents = List.copyOf(found);

        boolean sameRoles = includedOnly.equals(scan.includedOnly());
        includedOnly = scan.includedOnly();
        if (!sameRoles
                || !all.equals(documents)
                || !problems.equals(scan.problems())
                || !scan.project().equals(project.get())) {
            problems = scan.problems();
            setAll(documents);
            project.set(scan.project());
            changed();
        }
    }

    private Document newDocument(Path path, String name, DiskText text) {
        Document document = new Document(path, name, text);
        document.addListener(change -> changed());
        return document;
    }

    private void setAll(List<Document> documents) {
        sources = null;
        byName.clear();
        documents.forEach(document -> byName.put(document.name(), document));
        all.setAll(documents);
    }

    private void changed() {
        sources = null;
        changeListeners.forEach(Runnable::run);
    }
}

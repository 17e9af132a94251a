package dev.pista.app.ui.navigator;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.Document;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.source.files.FileErrors;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.text.PistaException;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** What can be done to a file or a folder of the project, which is given by its path there. For the FX thread. */
record FileActions(Workspace workspace, Services services, Consumer<String> announce) {
    /** Whether it lies in a project's folder, and is not the project's settings. */
    boolean mayChange(String name) {
        OpenProject project = workspace.projectProperty().get();
        return project != null
                && project.path().equals(project.folder())
                && path(name).startsWith(project.folder())
                && !under(name).isEmpty()
                && under(name).stream().allMatch(Document::isSchema);
    }

    /** A name with slashes moves it to another folder of the project. */
    void rename(String name) {
        boolean isFile = workspace.documents().named(name).isPresent();
        services.dialogs()
                .askText("Rename " + name, "New path", name)
                .map(String::strip)
                .map(typed ->
                        isFile && !typed.isEmpty() && !SchemaFiles.isSchemaFile(typed) && SchemaFiles.isSchemaFile(name)
                                ? typed + ".sql"
                                : typed)
                .filter(typed -> !typed.isEmpty() && !typed.equals(name))
                .ifPresent(typed -> workspace.afterSettlingEdits(under(name), () -> move(name, typed)));
    }

    /** Of a folder, only the project's files go, and then the folders that are empty. */
    void delete(String name) {
        List<Document> documents = under(name);
        String what = workspace.documents().named(name).isPresent()
                ? name
                : Words.count(documents.size(), "file") + " in " + name;
        String text = "This cannot be undone here"
                + (documents.stream().anyMatch(Document::isDirty) ? ", and unsaved edits are lost" : "")
                + ". The plan will then offer to drop what was declared there.";
        if (services.dialogs().confirm("Delete " + what + "?", text, "Delete")) {
            Path top = path(name);
            List<Path> files = documents.stream().map(Document::path).toList();
            services.background()
                    .runInOrder(
                            () -> remove(files, top),
                            removed -> {
                                documents.forEach(workspace.documents()::discardEdits);
                                workspace.documents().rescan(() -> announce.accept("Deleted " + what));
                            },
                            failure -> services.errors().report("Could not delete " + name, failure));
        }
    }

    void reveal(String name) {
        Path path = path(name);
        services.background()
                .run(
                        () -> {
                            services.dialogs().reveal(path);
                            return path;
                        },
                        shown -> {},
                        failure -> services.errors().report("Could not show " + path, failure));
    }

    private void move(String name, String other) {
        Path folder = path("");
        Path from = path(name);
        services.background()
                .runInOrder(
                        () -> move(from, folder.resolve(other).normalize(), folder),
                        to -> workspace.documents().rescan(() -> showMoved(name, other, to)),
                        failure -> services.errors().report("Could not rename " + name, failure));
    }

    private void showMoved(String name, String other, Path to) {
        List<Document> moved = workspace.documents().all().stream()
                .filter(document -> document.path().startsWith(to))
                .toList();
        if (moved.isEmpty()) {
            services.errors()
                    .report(
                            other + " is not part of the project",
                            "It was renamed, but it is hidden or the list of files in pista.yml leaves it out.");
        } else {
            moved.stream().filter(document -> document.path().equals(to)).forEach(workspace.openInEditor()::send);
            announce.accept("Renamed " + name + " to " + other);
        }
    }

    private static Path move(Path from, Path to, Path folder) {
        try {
            if (!to.startsWith(folder) || to.startsWith(from)) {
                throw new PistaException("The new path must be inside " + folder + ", and not inside the old one.");
            } else if (Files.exists(to, LinkOption.NOFOLLOW_LINKS) && !Files.isSameFile(from, to)) {
                throw new PistaException(folder.relativize(to) + " exists already.");
            }
            Files.createDirectories(requireNonNull(to.getParent()));
            return Files.move(from, to);
        } catch (IOException failure) {
            throw FileErrors.of("rename", from, failure);
        }
    }

    private static List<Path> remove(List<Path> files, Path top) {
        for (Path file : files) {
            try {
                for (Path each = file; each != null && each.startsWith(top); each = each.getParent()) {
                    Files.deleteIfExists(each);
                }
            } catch (DirectoryNotEmptyException holdsMore) {
                // It goes with its last file, unless it holds something that is not the project's.
            } catch (IOException failure) {
                throw FileErrors.of("delete", file, failure);
            }
        }
        return files;
    }

    private List<Document> under(String name) {
        return workspace.documents().all().stream()
                .filter(document ->
                        document.name().equals(name) || document.name().startsWith(name + "/"))
                .toList();
    }

    private Path path(String name) {
        return requireNonNull(workspace.projectProperty().get())
                .folder()
                .resolve(name)
                .normalize();
    }
}

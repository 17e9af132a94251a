package dev.pista.engine.project;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.connect.Cancellation;
import dev.pista.engine.dump.Dump;
import dev.pista.engine.files.AtomicFiles;
import dev.pista.engine.files.SchemaFiles;
import dev.pista.engine.model.Scope;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Writes a dump into a folder as a project that plans as no change. */
public final class NewProject {
    private NewProject() {}

    /** Fails if the folder holds a project already. A folder that does not exist yet is fine. */
    public static void requireUnused(Path folder) {
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw new PistaException(folder + " is a file; choose a folder");
        }
        if (Files.exists(folder.resolve(Project.FILE_NAME))
                || (Files.exists(folder) && !SchemaFiles.list(folder).isEmpty())) {
            throw new PistaException(
                    folder + " already holds SQL files or a " + Project.FILE_NAME + "; choose an empty folder");
        }
    }

    /** Writes one file for each object and a {@code pista.yml} for the scope. After a failure or a cancel, none is left. */
    public static void write(Path folder, Dump dump, Scope scope, Cancellation cancellation) {
        requireUnused(folder);
        List<SourceFile> dumped = dump.tidyFiles();
        List<SourceFile> files = dumped.isEmpty() ? List.of(new SourceFile("schema.sql", "")) : dumped;
        List<Path> written = new ArrayList<>();
        try {
            for (SourceFile file : files) {
                cancellation.throwIfRequested();
                Path path = folder.resolve(file.name());
                AtomicFiles.createFolder(requireNonNull(path.getParent()));
                AtomicFiles.write(path, file.text());
                written.add(path);
            }
            new Project(folder, Project.configFor(scope)).save();
        } catch (PistaException failure) {
            // Half a project would plan to drop the other half.
            written.forEach(path -> delete(path, failure));
            throw failure;
        }
    }

    private static void delete(Path file, PistaException cause) {
        try {
            Files.delete(file);
        } catch (IOException failure) {
            cause.addSuppressed(failure);
        }
    }
}

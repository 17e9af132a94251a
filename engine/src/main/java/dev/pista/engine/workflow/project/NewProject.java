package dev.pista.engine.workflow.project;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.catalog.CatalogReader;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.dump.Dump;
import dev.pista.engine.workflow.dump.DumpOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Writes a dump into a folder as a project that plans as no change. */
public final class NewProject {
    /**
     * What a new project takes from a database.
     *
     * @param exclude patterns for the names of what it leaves out, as for {@code --exclude}
     * @param privileges whether it takes owners and grants
     */
    public record Contents(List<String> schemas, List<String> exclude, boolean skipPartitions, boolean privileges) {
        public Contents {
            schemas = List.copyOf(schemas);
            exclude = List.copyOf(exclude);
        }

        public Contents withSchemas(List<String> others) {
            return new Contents(others, exclude, skipPartitions, privileges);
        }

        private Scope scope(Set<Scope.Managed> managed) {
            return new Scope(schemas, managed, List.of(), exclude, List.of(), List.of(), skipPartitions);
        }
    }

    /** What a new file starts with, since a blank file is taken for what a failed dump leaves. */
    public static final String FIRST_LINE = "-- Declare tables, views and other objects here.\n";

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

    /** The database's own schemas. {@code public} comes first, since the first is the one that bare names belong to. */
    public static List<String> allSchemas(Connection connection) {
        return CatalogReader.schemaNames(connection).stream()
                .sorted(Comparator.comparing((String name) -> !name.equals("public"))
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
    }

    /** Every kind of object, so that the files can build an empty database; owners and grants only on request. */
    public static DumpOptions dumpOptions(Contents contents) {
        Set<Scope.Managed> managed = EnumSet.allOf(Scope.Managed.class);
        if (!contents.privileges()) {
            managed.remove(Scope.Managed.GRANTS);
        }
        return DumpOptions.of(contents.scope(managed));
    }

    /** Writes a file for each object of a dump made with {@link #dumpOptions}. After a failure or a cancel, none is left. */
    public static void write(Path folder, Dump dump, Contents contents, Cancellation cancellation) {
        // The one option that manages the rarer kinds manages privileges too.
        // Without it they are created, but never dropped.
        Set<Scope.Managed> managed = contents.privileges()
                ? EnumSet.allOf(Scope.Managed.class)
                : EnumSet.of(Scope.Managed.ROUTINES, Scope.Managed.STORAGE_PARAMETERS);
        requireUnused(folder);
        List<SourceFile> dumped = dump.tidyFiles();
        List<SourceFile> files = dumped.isEmpty() ? List.of(new SourceFile("schema.sql", FIRST_LINE)) : dumped;
        List<Path> written = new ArrayList<>();
        try {
            for (SourceFile file : files) {
                cancellation.throwIfRequested();
                Path path = folder.resolve(file.name());
                AtomicFiles.createFolder(requireNonNull(path.getParent()));
                AtomicFiles.write(path, file.text());
                written.add(path);
            }
            new Project(folder, Project.configFor(contents.scope(managed))).save();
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

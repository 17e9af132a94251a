package dev.pista.app.ui.start;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.dump.Dump;
import dev.pista.engine.workflow.dump.Dumper;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.NewProject;
import dev.pista.engine.workflow.rehearse.Importer;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.function.Consumer;

/**
 * Reads a schema and writes it as a project. It waits for the database and the disk.
 *
 * @param contents without schemas, it stands for all of them
 */
record ProjectMaker(String folder, NewProject.Contents contents, Cancellation cancellation, Consumer<String> progress) {
    record Made(Path folder, List<Diagnostic> warnings) {}

    Made fromDatabase(Target target) {
        NewProject.requireUnused(path(folder));
        progress.accept("Connecting");
        Connection connection = Connections.open(target, true, cancellation);
        try {
            progress.accept("Reading the schema");
            List<String> names = contents.schemas().isEmpty() ? NewProject.allSchemas(connection) : contents.schemas();
            Dump dump = Dumper.dump(connection, NewProject.dumpOptions(contents.withSchemas(names)));
            return write(dump, names, dump.warnings());
        } finally {
            Connections.close(connection);
        }
    }

    Made fromScripts(String scripts) {
        NewProject.requireUnused(path(folder));
        Importer.Imported imported = new Importer(null)
                .run(List.of(path(scripts)), NewProject.dumpOptions(contents), cancellation, progress);
        return write(imported.dump(), imported.schemas(), imported.warnings());
    }

    private Made write(Dump dump, List<String> names, List<Diagnostic> warnings) {
        progress.accept("Writing the files");
        NewProject.write(path(folder), dump, contents.withSchemas(names), cancellation);
        return new Made(path(folder), warnings);
    }

    private static Path path(String text) {
        try {
            return Config.expandHome(text).toAbsolutePath().normalize();
        } catch (InvalidPathException invalid) {
            throw new PistaException("not a path: " + invalid.getMessage(), invalid);
        }
    }
}

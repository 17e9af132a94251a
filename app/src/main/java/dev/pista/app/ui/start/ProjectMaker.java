package dev.pista.app.ui.start;

import dev.pista.engine.catalog.CatalogReader;
import dev.pista.engine.connect.Cancellation;
import dev.pista.engine.connect.Connections;
import dev.pista.engine.connect.ServerErrors;
import dev.pista.engine.connect.Target;
import dev.pista.engine.dump.Dump;
import dev.pista.engine.dump.DumpOptions;
import dev.pista.engine.dump.Dumper;
import dev.pista.engine.model.Scope;
import dev.pista.engine.project.Config;
import dev.pista.engine.project.NewProject;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Reads a schema and writes it as a project. It waits for the database and the disk.
 *
 * @param schemas none means all
 * @param privileges whether to take owners and grants too
 */
record ProjectMaker(
        String folder, List<String> schemas, boolean privileges, Cancellation cancellation, Consumer<String> progress) {
    record Made(Path folder, List<Diagnostic> warnings) {}

    Made fromDatabase(Target target) {
        NewProject.requireUnused(path(folder));
        progress.accept("Connecting…");
        try (Connection connection = Connections.open(target, true, cancellation)) {
            return from(connection);
        } catch (SQLException failure) {
            throw new PistaException(ServerErrors.describe(failure), failure);
        }
    }

    Made fromScripts(String scripts) {
        NewProject.requireUnused(path(folder));
        throw new PistaException("cannot import " + scripts);
    }

    private Made from(Connection connection) {
        progress.accept("Reading the schema…");
        Scope scope = scope(schemas.isEmpty() ? CatalogReader.schemaNames(connection) : schemas);
        Dump dump = Dumper.dump(connection, DumpOptions.of(scope));
        progress.accept("Writing the files…");
        NewProject.write(path(folder), dump, scope, cancellation);
        return new Made(path(folder), dump.warnings());
    }

    private Scope scope(List<String> names) {
        Set<Scope.Managed> managed = privileges
                ? EnumSet.allOf(Scope.Managed.class)
                : EnumSet.of(Scope.Managed.ROUTINES, Scope.Managed.STORAGE_PARAMETERS);
        // The first schema is the one that bare names belong to.
        List<String> publicFirst = names.stream()
                .sorted(Comparator.comparing(name -> !name.equals("public")))
                .toList();
        return Scope.of(schemas.isEmpty() ? publicFirst : names, managed);
    }

    private static Path path(String text) {
        try {
            return Config.expandHome(text).toAbsolutePath().normalize();
        } catch (InvalidPathException invalid) {
            throw new PistaException("not a path: " + invalid.getMessage(), invalid);
        }
    }
}

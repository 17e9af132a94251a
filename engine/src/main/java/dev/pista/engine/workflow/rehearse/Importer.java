package dev.pista.engine.workflow.rehearse;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.CancelledException;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.dump.Dump;
import dev.pista.engine.workflow.dump.DumpOptions;
import dev.pista.engine.workflow.dump.Dumper;
import dev.pista.engine.workflow.project.NewProject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns scripts whose result is known only by running them, such as a folder of migrations, into declarations. */
public final class Importer {
    /** The schema that the scripts built, the schemas that its dump covers, and what was skipped or left out. */
    public record Imported(Dump dump, List<String> schemas, List<Diagnostic> warnings) {}

    private final @Nullable Target scratchServer;

    /** Without a server for the scratch database, an embedded one is started. */
    public Importer(@Nullable Target scratchServer) {
        this.scratchServer = scratchServer;
    }

    /**
     * Runs the scripts in the order given, those of a folder in version order, and dumps the result.
     *
     * @param options a scope without schemas stands for all that there are in the end
     */
    public Imported run(List<Path> paths, DumpOptions options, Cancellation cancellation, Consumer<String> progress) {
        List<Diagnostic> warnings = new ArrayList<>();
        Map<Path, SourceFile> scripts = read(paths, warnings);
        progress.accept("Creating a scratch database");
        try (ScratchDatabase scratch = ScratchDatabase.create(scratchServer, cancellation);
                Connection connection = Connections.open(scratch.target(), false, cancellation)) {
            ScriptRunner runner = new ScriptRunner(connection, scratch.isEmbedded(), cancellation);
            try {
                scripts.forEach((path, script) -> {
                    progress.accept("Running " + script.name());
                    runner.run(script, requireNonNull(path.toAbsolutePath().getParent()));
                });
            } catch (CancelledException e) {
                throw e;
            } catch (PistaException e) {
                // What was skipped earlier may be the cause.
                throw new PistaException(Stream.concat(runner.warnings().stream(), e.diagnostics().stream())
                        .toList());
            }
            warnings.addAll(runner.warnings());
            progress.accept("Reading the schema");
            DumpOptions settled = withSchemas(options, connection, warnings);
            Dump dump = Dumper.dump(connection, settled);
            warnings.addAll(dump.warnings());
            return new Imported(dump, settled.scope().schemas(), List.copyOf(warnings));
        } catch (SQLException e) {
            cancellation.throwIfRequested();
            throw new PistaException("the scratch database failed: " + ServerErrors.describe(e), e);
        }
    }

    private static Map<Path, SourceFile> read(List<Path> paths, List<Diagnostic> warnings) {
        Map<Path, SourceFile> scripts = new LinkedHashMap<>();
        for (Path path : paths) {
            List<Path> files = List.of(path);
            if (Files.isDirectory(path)) {
                List<Path> all = Migrations.inOrder(path);
                files = all.stream()
                        .filter(file -> !Migrations.isUndo(file))
                        .map(path::resolve)
                        .toList();
                if (files.isEmpty()) {
                    throw new PistaException("there is no migration in " + path);
                }
                if (files.size() < all.size()) {
                    String undoing = Words.count(all.size() - files.size(), "script");
                    warnings.add(Diagnostic.warning(
                            "left out " + undoing + " of " + path + " for undoing or verifying", null));
                }
            }
            files.forEach(file -> scripts.put(file, Migrations.upwards(SchemaFiles.read(file, file.toString()))));
        }
        return scripts;
    }

    private static DumpOptions withSchemas(DumpOptions options, Connection connection, List<Diagnostic> warnings) {
        List<String> built = NewProject.allSchemas(connection);
        Scope scope = options.scope();
        if (!scope.schemas().isEmpty()) {
            built.stream()
                    .filter(name -> !name.equals("public") && !scope.schemas().contains(name))
                    .map(name ->
                            "the scripts also create the schema " + quote(name) + "; add it to --schemas to import it")
                    .forEach(message -> warnings.add(Diagnostic.warning(message, null)));
            return options;
        }
        return new DumpOptions(scope.withSchemas(built), options.searchPath(), options.schemaMap(), options.switches());
    }
}

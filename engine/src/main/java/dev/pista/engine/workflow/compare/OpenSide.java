package dev.pista.engine.workflow.compare;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.catalog.CatalogReader;
import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.print.DiagnosticText;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.plan.steps.Planner;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.project.DesiredSchema;
import dev.pista.engine.workflow.session.PlanningSession;
import dev.pista.engine.workflow.sync.Portability;
import dev.pista.engine.workflow.sync.State;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A side that has been read. It has either a session or files.
 *
 * @param schemas all that a database has, whether or not they were read
 */
record OpenSide(@Nullable PlanningSession session, @Nullable DesiredSchema files, List<String> schemas) {
    /** Reads the wanted schemas of a database, or all if there are none. A failure names the side. */
    static OpenSide open(Side side, List<String> wanted, Cancellation cancellation, Consumer<String> progress) {
        try {
            return side instanceof Side.Database database
                    ? connect(database, wanted, cancellation, progress)
                    : parse((Side.Files) side, progress);
        } catch (PistaException failure) {
            cancellation.throwIfRequested();
            throw new PistaException(failure.diagnostics().stream()
                    .filter(Diagnostic::isError)
                    .map(error -> Diagnostic.error(side.name() + ": " + DiagnosticText.oneLine(error), null))
                    .toList());
        }
    }

    private static OpenSide connect(
            Side.Database side, List<String> wanted, Cancellation cancellation, Consumer<String> progress) {
        progress.accept("Connecting");
        PlanningSession session = PlanningSession.open(side.target(), Scope.of(wanted, Set.of()), cancellation);
        try {
            progress.accept("Reading the catalog");
            List<String> schemas = CatalogReader.schemaNames(session.connection());
            session.include(wanted.isEmpty() ? schemas : wanted);
            progress.accept(
                    "Read " + Words.count(session.snapshot().schema().objects().size(), "object"));
            return new OpenSide(session, null, schemas);
        } catch (RuntimeException failure) {
            session.close();
            throw failure;
        }
    }

    private static OpenSide parse(Side.Files side, Consumer<String> progress) {
        progress.accept("Reading the files");
        List<SourceFile> files = side.reader().get();
        DesiredSchema desired =
                DesiredSchema.parse(new SchemaParser(), files, side.config()).requireValid();
        progress.accept("Read " + Words.count(files.size(), "file"));
        return new OpenSide(null, desired, List.of());
    }

    /** Under the side's own names. Files may lean on what the other side has, if that is a database. */
    State state(OpenSide other, Scope scope) {
        if (session != null) {
            Snapshot snapshot = session.snapshot();
            Schema schema = Portability.declared(snapshot.schema(), requireNonNull(snapshot.server()));
            return new State(Declarations.of(schema), snapshot::dependencies, snapshot.server());
        }
        DesiredSchema desired = requireNonNull(files);
        Declarations declared = other.session == null
                ? desired.schemaMap().inverse().applyTo(desired.parsed().declarations())
                : desired.declarations(other.session);
        if (!declared.errors().isEmpty()) {
            throw new PistaException(declared.errors());
        }
        return new State(declared, () -> Planner.snapshotOf(declared, scope).dependencies(), null);
    }

    void close() {
        if (session != null) {
            session.close();
        }
    }
}

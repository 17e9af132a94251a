package dev.pista.app.ui.plan;

import dev.pista.app.ui.workspace.Analysis;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.workflow.project.DesiredSchema;
import dev.pista.engine.workflow.suggest.RenameSuggestion;
import dev.pista.engine.workflow.suggest.RenameSuggestions;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What came of a request.
 *
 * @param planned null if the analysis has errors or no database was asked
 */
record PlanResult(Analysis analysis, @Nullable Planned planned, List<RenameSuggestion> renamesBehindErrors) {
    /** What the files say without a database. */
    static PlanResult offline(PlanRequest request, DesiredSchema desired) {
        return withoutPlan(request, desired.parsed().declarations(), List.of());
    }

    static PlanResult withoutPlan(PlanRequest request, Declarations declarations, List<Diagnostic> more) {
        List<Diagnostic> all = Stream.of(request.problems(), declarations.diagnostics(), more)
                .flatMap(List::stream)
                .distinct()
                .toList();
        return new PlanResult(new Analysis(request.files(), declarations, all, null), null, List.of());
    }

    /** With the renames that would mend the errors. A statement that cannot be read declares nothing, and so misleads. */
    PlanResult withRenamesBehindErrors(Schema current, DesiredSchema desired) {
        return desired.parsed().statementErrors().isEmpty()
                ? new PlanResult(
                        analysis, null, RenameSuggestions.behind(analysis.errors(), current, analysis.declarations()))
                : this;
    }
}

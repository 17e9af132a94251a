package dev.pista.app.ui.apply;

import dev.pista.app.ui.workspace.Document;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.workflow.suggest.RenameSuggestion;
import java.util.List;

/**
 * What is known about a plan besides its steps.
 *
 * @param renames its drops and creations that look like renames, which nobody has declared
 * @param unsavedFiles those whose unsaved text it was made from
 * @param reverts the id of the run that it takes back; empty if it is no revert
 */
public record PlanOrigin(
        Declarations declarations, List<RenameSuggestion> renames, List<String> unsavedFiles, String reverts) {
    /** A saved plan holds only its steps. */
    public static final PlanOrigin UNKNOWN = new PlanOrigin(Declarations.of(Schema.EMPTY), List.of(), List.of(), "");

    public static PlanOrigin of(ReviewedPlan reviewed, Workspace workspace) {
        return new PlanOrigin(reviewed.declarations(), reviewed.renames(), unsavedFiles(workspace), "");
    }

    public static List<String> unsavedFiles(Workspace workspace) {
        return workspace.documents().unsaved().stream().map(Document::name).toList();
    }
}

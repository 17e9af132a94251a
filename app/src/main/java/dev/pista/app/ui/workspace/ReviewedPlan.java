package dev.pista.app.ui.workspace;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.workflow.PlanSource;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.DesiredSchema;
import dev.pista.engine.workflow.suggest.RenameSuggestion;
import java.util.List;

/**
 * The plan that the window shows, with all that is needed to make it again under the apply lock.
 *
 * @param options those of the config, with what was chosen in the window
 * @param renames the drops and creations of the plan that look like renames
 */
public record ReviewedPlan(
        ActiveTarget target,
        ParsedFiles files,
        Config config,
        PlanOptions options,
        Plan plan,
        Declarations declarations,
        List<RenameSuggestion> renames) {
    /** The files, read through the config's schema map. */
    public DesiredSchema desired() {
        return new DesiredSchema(files, config.schemaMap());
    }

    /** The files and options of this plan, as they were when it was made. */
    public PlanSource.Declared source() {
        return new PlanSource.Declared(desired()::declarations, options);
    }
}

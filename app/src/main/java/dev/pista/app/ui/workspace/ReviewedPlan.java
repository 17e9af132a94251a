package dev.pista.app.ui.workspace;

import dev.pista.engine.parse.ParsedFiles;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.project.Config;
import dev.pista.engine.project.DesiredSchema;

/**
 * The plan that the window shows, with all that is needed to make it again under the apply lock.
 *
 * @param options those of the config, with what was chosen in the window
 */
public record ReviewedPlan(ActiveTarget target, ParsedFiles files, Config config, PlanOptions options, Plan plan) {
    /** The files, read through the config's schema map. */
    public DesiredSchema desired() {
        return new DesiredSchema(files, config.schemaMap());
    }
}

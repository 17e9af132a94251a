package dev.pista.app.ui.workspace;

import dev.pista.engine.parse.ParsedFiles;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;

/** The plan that the window shows, with all that is needed to make it again under the apply lock. */
public record ReviewedPlan(ActiveTarget target, ParsedFiles files, PlanOptions options, Plan plan) {}

package dev.pista.app.ui.review;

import dev.pista.app.ui.workspace.ActiveTarget;
import dev.pista.engine.workflow.review.Findings;
import dev.pista.engine.workflow.review.PlanReview;
import java.time.Instant;

/**
 * A plan with all that the window knows about it, for reports and diagrams.
 *
 * @param title where it comes from, such as the project's name
 * @param readAt when the catalog was read
 */
public record ShownReview(String title, ActiveTarget target, PlanReview review, Findings findings, Instant readAt) {}

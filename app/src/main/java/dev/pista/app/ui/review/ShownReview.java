package dev.pista.app.ui.review;

import dev.pista.app.ui.plan.Planned;

/**
 * A plan with all that the window knows about it, for reports and diagrams.
 *
 * @param title where it comes from, such as the project's name
 * @param ofProject whether it is made from the project's files
 */
public record ShownReview(String title, Planned planned, boolean ofProject) {}

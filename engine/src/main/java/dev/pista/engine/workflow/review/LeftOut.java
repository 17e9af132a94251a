package dev.pista.engine.workflow.review;

import org.jspecify.annotations.Nullable;

/**
 * A change that is not in the plan.
 *
 * @param label such as {@code the drop of index public.orders_at_idx}
 * @param needs the label of the left-out change that it depends on; null if it was itself asked to be left out
 */
public record LeftOut(Change change, String label, @Nullable String needs) {}

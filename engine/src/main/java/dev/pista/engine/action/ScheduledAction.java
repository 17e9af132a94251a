package dev.pista.engine.action;

import java.util.List;

/**
 * An action at its place in a plan.
 *
 * @param group 0 if it commits alone; neighbours with the same other number share a transaction
 * @param searchPath the path that it runs under
 */
public record ScheduledAction(Action action, int group, List<String> searchPath) {}

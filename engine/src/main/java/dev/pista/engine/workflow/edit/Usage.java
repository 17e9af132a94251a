package dev.pista.engine.workflow.edit;

import dev.pista.engine.text.Position;

/**
 * A place where files name an object.
 *
 * @param doubt why it is not certain that it means the object, or that a rename can follow it there; empty if it is
 */
public record Usage(Position position, boolean declares, String doubt) {}

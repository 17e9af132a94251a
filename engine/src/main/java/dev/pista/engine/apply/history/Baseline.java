package dev.pista.engine.apply.history;

import dev.pista.engine.schema.ObjectId;
import java.util.List;

/**
 * What a run started from, which is what a revert goes back to.
 *
 * @param schemas those that the run was about
 * @param subjects one for each step but the {@code execute} statements
 * @param definitions of all that the steps could change
 */
public record Baseline(List<String> schemas, List<Subject> subjects, Definitions definitions) {
    /**
     * What a step was about.
     *
     * @param step its index in the plan
     * @param lossy whether it converts values in a way that no cast undoes
     */
    public record Subject(int step, ObjectId id, boolean lossy) {}
}

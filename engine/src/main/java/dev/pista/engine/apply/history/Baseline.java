package dev.pista.engine.apply.history;

import dev.pista.engine.schema.ObjectId;
import java.util.List;

/**
 * What a run started from, which is what a revert goes back to.
 *
 * @param schemas those that the run was about
 * @param subjects one for each step but the {@code execute} statements
 * @param roots the objects that the steps could change, each with all that hangs on it, whether or not it existed
 * @param definitions of those that existed
 */
public record Baseline(List<String> schemas, List<Subject> subjects, List<ObjectId> roots, Definitions definitions) {
    /**
     * What a step was about.
     *
     * @param step its index in the plan
     * @param converted the columns whose values it changes in a way that no cast undoes
     */
    public record Subject(int step, ObjectId id, List<ObjectId> converted) {}
}

package dev.pista.engine.plan.steps;

import dev.pista.engine.schema.ObjectId;
import org.jspecify.annotations.Nullable;

/**
 * A fact that a step waits for.
 *
 * @param part the inline default or constraint that has this need, and could be a statement of its own
 */
record Need(Fact fact, Strength strength, @Nullable ObjectId part) {
    enum Strength {
        /** The step cannot run without it, and is held back with it. */
        FIRM,
        /** As {@link #FIRM}, but where the step cannot wait, the two share a transaction. */
        REPLACEMENT,
        /** The step comes later if both run. */
        ORDER,
        /** A guess at the code that the step runs. It gives way in a cycle, but has the step wait for a transaction. */
        LIKELY,
        /** Any other guess from a text, which gives way in a cycle and pulls no step into a transaction. */
        GUESS
    }
}

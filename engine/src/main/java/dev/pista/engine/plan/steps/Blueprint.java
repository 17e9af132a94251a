package dev.pista.engine.plan.steps;

import dev.pista.engine.diff.Alignment;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.Plan;
import java.util.List;

/**
 * A plan together with what it was made from.
 *
 * @param carriedOut the differences that the steps remove, and the objects that they rebuild on the way
 */
public record Blueprint(Plan plan, Alignment alignment, List<Difference> carriedOut) {
    public Blueprint {

        carriedOut = List.copyOf(carriedOut);
    }

    public Blueprint withPlan(Plan other) {
        return new Blueprint(other, alignment, carriedOut);
    }
}

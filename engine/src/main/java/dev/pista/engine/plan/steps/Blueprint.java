package dev.pista.engine.plan.steps;

import dev.pista.engine.diff.Alignment;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.schema.ObjectId;
import java.util.List;
import java.util.Map;

/**
 * A plan together with what it was made from.
 *
 * @param carriedOut the differences that the steps remove, and the objects that they rebuild on the way
 * @param rebuilds the objects that are dropped and created again
 * @param helpers for each object that lives only while the plan runs, the object whose change it serves
 */
public record Blueprint(
        Plan plan,
        Alignment alignment,
        List<Difference> carriedOut,
        Map<ObjectId, Rebuild> rebuilds,
        Map<ObjectId, ObjectId> helpers) {
    /**
     * Why an object is rebuilt.
     *
     * @param because a clause, such as {@code it depends on column public.orders.total}
     * @param causes the objects whose change it makes way for
     */
    public record Rebuild(String because, List<ObjectId> causes) {}

    public Blueprint {

        carriedOut = List.copyOf(carriedOut);
    }

    public Blueprint withPlan(Plan other) {
        return new Blueprint(other, alignment, carriedOut, rebuilds, helpers);
    }
}

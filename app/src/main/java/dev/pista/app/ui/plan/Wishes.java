package dev.pista.app.ui.plan;

import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.schema.Hazard;
import dev.pista.engine.workflow.review.Change;
import dev.pista.engine.workflow.suggest.Consent;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * How the user wants a plan made, whatever it is made from.
 *
 * @param oneTransaction whether to show the locks that steps hold when the whole plan is one transaction
 */
record Wishes(
        PlanOptions options,
        Set<Consent> consents,
        Set<Change> leftOut,
        boolean oneTransaction,
        List<Hazard> refusedHazards) {
    /** The options with the consents that pass the test. */
    PlanOptions allowing(Predicate<Consent> holds) {
        Set<PlanOptions.Allowed> objects = new HashSet<>(options.allowedObjects());
        consents.stream()
                .filter(holds)
                .forEach(consent -> objects.add(new PlanOptions.Allowed(consent.kind(), consent.subject())));
        return new PlanOptions(
                options.scope(), options.allowedDrops(), objects, options.switches(), options.leftAlone());
    }

    Wishes leavingNothingOut() {
        return new Wishes(options, consents, Set.of(), oneTransaction, refusedHazards);
    }
}

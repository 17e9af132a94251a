package dev.pista.engine.workflow;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.locks.Hazards;
import dev.pista.engine.plan.print.PlanText;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.text.PistaException;
import java.util.LinkedHashSet;
import java.util.Set;

/** A plan has a hazard that an option or a directive forbids, or would block clients although it is to be online. */
public final class RefusedException extends PistaException {
    public RefusedException(String message) {
        super(message);
    }

    /** For an apply, which shows no plan: the message lists the statements itself. */
    static RefusedException listing(Plan plan, Hazards.Refusal refusal) {
        Set<Step> refused = steps(plan, refusal);
        PlanText text = new PlanText(plan, PlanText.Detail.PLAIN, PreSql.NONE, refused);
        String statements =
                refused.stream().flatMap(step -> text.statement(step).stream()).collect(joining("\n"));
        return new RefusedException(refusal.message() + ":\n" + statements);
    }

    public static Set<Step> steps(Plan plan, Hazards.Refusal refusal) {
        return refusal.steps().stream().map(plan.steps()::get).collect(toCollection(LinkedHashSet::new));
    }
}

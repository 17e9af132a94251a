package dev.pista.engine.plan.locks;

import dev.pista.engine.database.catalog.ServerFacts;
import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.BulkAlter;
import dev.pista.engine.plan.action.IndexAction;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.RewriteAction;
import dev.pista.engine.plan.action.TableClause;
import dev.pista.engine.plan.action.TypeAction;
import java.util.ArrayList;
import java.util.List;

/** Says what each action of a plan locks, reads and rewrites. */
public final class LockAnalyzer {
    private LockAnalyzer() {}

    /**
     * Gives each step its impact, as it would run after those before it on the database of the snapshot. Without a
     * server, whatever depends on its types and functions is {@code may rewrite}.
     */
    public static Plan explain(Plan plan, Snapshot snapshot, ServerFacts server) {
        if (plan.actions().isEmpty()) {
            return plan;
        }
        SimulatedSchema simulated = new SimulatedSchema(snapshot, server);
        Sizes sizes = new Sizes();
        List<Step> steps = new ArrayList<>();
        HeldLocks held = new HeldLocks();
        int group = 0;
        for (Step step : plan.steps()) {
            Action action = step.action();
            if (action == null) {
                steps.add(step);
                continue;
            }
            StatementEffects footprint = new StatementEffects();
            explain(action, new Rules.Context(simulated, footprint, plan.searchPathOf(step)));
            if (step.group() != group) {
                group = step.group();
                held = new HeldLocks();
            }
            Impact impact = footprint.impact(sizes);
            steps.add(OnlineAdvice.advise(step.withImpact(group == 0 ? impact : held.after(impact)), action));
        }
        return plan.withSteps(steps);
    }

    /** The same plan with the locks that each step still holds when all of it is one transaction. */
    public static Plan asOneTransaction(Plan plan) {
        HeldLocks held = new HeldLocks();
        return plan.withSteps(plan.steps().stream()
                .map(step -> step.withImpact(held.after(step.impact())))
                .toList());
    }

    private static void explain(Action action, Rules.Context context) {
        if (action instanceof TableClause clause) {
            new AlterTableRules(context).explain(clause.table(), List.of(clause));
        } else if (action instanceof BulkAlter bulk) {
            new AlterTableRules(context).explain(bulk.table(), bulk.clauses());
        } else if (action instanceof IndexAction index) {
            new IndexRules(context).explain(index);
        } else if (action instanceof RewriteAction rewrite) {
            new RewriteRules(context).explain(rewrite);
        } else if (action instanceof TypeAction type) {
            new DomainRules(context).explain(type);
        } else {
            new ObjectRules(context).explain((ObjectAction) action);
        }
    }
}

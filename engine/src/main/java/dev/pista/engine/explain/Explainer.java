package dev.pista.engine.explain;

import dev.pista.engine.action.Action;
import dev.pista.engine.action.BulkAlter;
import dev.pista.engine.action.IndexAction;
import dev.pista.engine.action.ObjectAction;
import dev.pista.engine.action.TableClause;
import dev.pista.engine.action.TypeAction;
import dev.pista.engine.catalog.Snapshot;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says what each action of a plan locks, reads and rewrites. It remembers what it has asked the server for as long as
 * it is given the same snapshot.
 */
public final class Explainer {
    private final @Nullable Connection connection;
    private ServerFacts server;
    private @Nullable Snapshot askedAbout;

    /** Without a connection, whatever depends on the server's types and functions is {@code may rewrite}. */
    public Explainer(@Nullable Connection connection) {
        this.connection = connection;
        server = new ServerFacts(connection);
    }

    /** Gives each step its impact, as it would run after those before it on the database of the snapshot. */
    public Plan explain(Plan plan, Snapshot snapshot) {
        if (plan.actions().isEmpty()) {
            return plan;
        }
        Picture picture = new Picture(snapshot, factsFor(snapshot));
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
            Footprint footprint = new Footprint();
            explain(action, new Rules.Context(picture, footprint, plan.searchPathOf(step)));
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

    @SuppressWarnings("ReferenceEquality") // Another snapshot is another moment, even if its contents are equal.
    private ServerFacts factsFor(Snapshot snapshot) {
        if (snapshot != askedAbout) {
            askedAbout = snapshot;
            server = new ServerFacts(connection);
        }
        return server;
    }

    private static void explain(Action action, Rules.Context context) {
        if (action instanceof TableClause clause) {
            new AlterTableRules(context).explain(clause.table(), List.of(clause));
        } else if (action instanceof BulkAlter bulk) {
            new AlterTableRules(context).explain(bulk.table(), bulk.clauses());
        } else if (action instanceof IndexAction index) {
            new IndexRules(context).explain(index);
        } else if (action instanceof TypeAction type) {
            new DomainRules(context).explain(type);
        } else {
            new ObjectRules(context).explain((ObjectAction) action);
        }
    }
}

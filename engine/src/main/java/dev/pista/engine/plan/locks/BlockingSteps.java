package dev.pista.engine.plan.locks;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.catalog.ServerFacts;
import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.text.Diagnostic;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The steps that keep clients waiting for as long as it takes to read a table, which an online apply runs only if told to. */
public final class BlockingSteps {
    private BlockingSteps() {}

    /** For a plan that is only shown, what would refuse its online apply. */
    public static List<Diagnostic> warnings(Plan plan, ServerFacts facts) {
        return describe(plan, facts).stream()
                .map(step -> Diagnostic.warning("an online apply needs --allow-blocking. " + step, null))
                .toList();
    }

    /** Leaves out the tables that the server finds empty now. */
    public static List<String> describe(Plan plan, ServerFacts server) {
        return describe(plan, effect -> server.holdsRows(effect.table()));
    }

    /**
     * One sentence for each, such as {@code Step 4 blocks writes while it reads public.orders: Create index ...}.
     *
     * @param hasRows tells the effects on tables that are not known to be empty
     */
    public static List<String> describe(Plan plan, Predicate<Effect> hasRows) {
        List<String> found = new ArrayList<>();
        for (int index = 0; index < plan.steps().size(); index++) {
            Step step = plan.steps().get(index);
            LockMode lock = step.impact().heaviestWork() == Work.NONE
                    ? null
                    : step.impact().strongestLock().orElse(null);
            if (lock == null || !lock.blocksWrites()) {
                continue;
            }
            String work = step.impact().effects().stream()
                    .filter(effect -> effect.work() != Work.NONE && hasRows.test(effect))
                    .map(effect -> verb(effect.work()) + " " + effect.table())
                    .collect(joining(" and "));
            if (!work.isEmpty()) {
                found.add("Step " + (index + 1) + " blocks " + (lock.blocksReads() ? "reads and writes" : "writes")
                        + " while it " + work + ": " + step.reason() + ".");
            }
        }
        return found;
    }

    private static String verb(Work work) {
        return work == Work.SCAN ? "reads" : work == Work.REWRITE ? "rewrites" : "may rewrite";
    }
}

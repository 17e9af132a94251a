package dev.pista.engine.apply;

import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.schema.Name;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares what is about to run with what was reviewed: statements, locks and work, but not sizes or positions. */
public final class Review {
    private record Touch(Name table, LockMode lock, Work work) {}

    private record Essence(
            String sql,
            List<String> searchPath,
            @Nullable String check,
            List<String> guards,
            boolean grouped,
            Set<Touch> touches) {}

    private Review() {}

    public static boolean same(Plan reviewed, Plan actual) {
        return essence(reviewed).equals(essence(actual));
    }

    private static List<Essence> essence(Plan plan) {
        return plan.steps().stream()
                .map(step -> new Essence(
                        step.sql(),
                        plan.searchPathOf(step),
                        step.check(),
                        step.guards(),
                        step.group() != 0,
                        touches(step)))
                .toList();
    }

    private static Set<Touch> touches(Step step) {
        return step.impact().effects().stream()
                .map(effect -> new Touch(effect.table(), effect.lock(), effect.work()))
                .collect(Collectors.toSet());
    }
}

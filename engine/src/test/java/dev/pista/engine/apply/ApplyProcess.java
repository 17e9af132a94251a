package dev.pista.engine.apply;

import dev.pista.engine.apply.history.History;
import dev.pista.engine.apply.history.Provenance;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.testing.SystemPrograms;
import dev.pista.engine.testing.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A recorded apply to be killed. Arguments: connection string, history folder, then each step as role, group and SQL. */
final class ApplyProcess {
    private ApplyProcess() {}

    static ProcessBuilder of(TestDatabase database, Path history, Plan plan) {
        List<String> arguments = new ArrayList<>(List.of(database.connectionString(), history.toString()));
        plan.steps()
                .forEach(step ->
                        arguments.addAll(List.of(step.role().name(), String.valueOf(step.group()), step.sql())));
        return SystemPrograms.java(ApplyProcess.class, arguments);
    }

    public static void main(String[] arguments) {
        List<Step> steps = new ArrayList<>();
        for (int at = 2; at < arguments.length; at += 3) {
            steps.add(TestPlans.step(
                    arguments[at + 2],
                    Step.Role.valueOf(arguments[at]),
                    Integer.parseInt(arguments[at + 1]),
                    List.of(),
                    null));
        }
        Target target = Target.parse(arguments[0], Map.of());
        new Applier(target, ApplyOptions.DEFAULTS.with(ApplyOptions.Exclusion.AT_ONCE))
                .apply(
                        connection -> TestPlans.of(steps.toArray(Step[]::new)),
                        new Cancellation(),
                        new History(Path.of(arguments[1])).start(target, "test", Provenance.UNKNOWN, null));
    }
}

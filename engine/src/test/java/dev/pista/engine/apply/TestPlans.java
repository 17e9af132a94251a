package dev.pista.engine.apply;

import dev.pista.engine.plan.Census;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.TransactionObstacle;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.workflow.session.PlanningSession;
import java.sql.Connection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** TestPlans written out by hand, so that a test says just what is sent. */
public final class TestPlans {
    private TestPlans() {}

    public static Plan of(Step... steps) {
        boolean concurrent = Stream.of(steps).anyMatch(step -> step.role() == Step.Role.CONCURRENT_INDEX);
        return new Plan(
                List.of("public"),
                List.of("public"),
                new Census(0, 0, 0, 0, 0, 0, null),
                List.of(steps),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                concurrent ? List.of(TransactionObstacle.CONCURRENT_INDEX) : List.of());
    }

    public static Step ddl(String sql) {
        return grouped(0, sql);
    }

    static Step grouped(int group, String sql) {
        return step(sql, Step.Role.DDL, group, List.of(), null);
    }

    static Step concurrent(String sql) {
        return step(sql, Step.Role.CONCURRENT_INDEX, 0, List.of(), null);
    }

    static Step execute(String sql, @Nullable String check) {
        return step(sql, Step.Role.EXECUTE, 0, List.of(), check);
    }

    static Step step(String sql, Step.Role role, int group, List<String> searchPath, @Nullable String check) {
        return new Step(
                null,
                sql,
                "As the test says",
                null,
                null,
                role,
                group,
                searchPath,
                check,
                List.of(),
                Impact.NONE,
                List.of(),
                null,
                null);
    }

    /** The real planner, with every drop allowed. */
    static Function<Connection, Plan> toReach(String schema, PlanOptions.Switch... switches) {
        ParsedFiles files = Plans.parse(schema);
        return connection -> PlanningSession.on(connection, Plans.PUBLIC).planForApply(files, Plans.options(switches));
    }
}

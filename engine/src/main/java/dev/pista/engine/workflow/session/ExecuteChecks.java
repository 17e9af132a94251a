package dev.pista.engine.workflow.session;

import static dev.pista.engine.text.Quoting.quoteAll;

import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Evaluates the checks of {@code execute} statements at plan time, each once. */
final class ExecuteChecks {
    private record Check(String sql, List<String> searchPath) {}

    private record Verdict(boolean runs, @Nullable String error) {}

    private final Connection connection;
    private final Map<Check, Verdict> verdicts = new HashMap<>();

    ExecuteChecks(Connection connection) {
        this.connection = connection;
    }

    /** The plan without the steps whose check is false, and with a caution on those whose check fails. */
    Plan settle(Plan plan) {
        List<Step> steps = new ArrayList<>();
        for (Step step : plan.steps()) {
            Verdict verdict = step.check() == null
                    ? new Verdict(true, null)
                    : verdicts.computeIfAbsent(new Check(step.check(), plan.searchPathOf(step)), this::evaluate);
            if (verdict.runs()) {
                steps.add(
                        verdict.error() == null
                                ? step
                                : step.withCaution(new Caution(Caution.Type.CHECK_NOT_EVALUATED, verdict.error())));
            }
        }
        return plan.withSteps(steps);
    }

    private Verdict evaluate(Check check) {
        try {
            connection.setAutoCommit(false);
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                statement.execute("SET LOCAL search_path TO " + quoteAll(check.searchPath()));
                try (ResultSet row = statement.executeQuery(check.sql())) {
                    return row.next() && row.getObject(1) instanceof Boolean runs
                            ? new Verdict(runs, null)
                            : new Verdict(true, "the check gave no boolean");
                }
            } finally {
                connection.rollback();
                connection.setAutoCommit(true);
            }
        } catch (SQLException e) {
            return new Verdict(true, ServerErrors.describe(e));
        }
    }
}

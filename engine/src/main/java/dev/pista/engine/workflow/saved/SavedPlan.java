package dev.pista.engine.workflow.saved;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.session.PlanningSession;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A plan, and the state of the database that it was made for.
 *
 * @param formatVersion of the file that it was read from
 * @param target the database that it was planned against, for people; it may be applied to any in the same state
 * @param online whether it was planned with {@code --online}, which sets the default timeouts of its apply
 * @param fingerprints see {@link Fingerprints}
 */
public record SavedPlan(
        int formatVersion,
        int serverVersion,
        String target,
        Scope scope,
        PreSql preSql,
        boolean online,
        Plan plan,
        Map<String, String> fingerprints) {
    public SavedPlan {
        fingerprints = Collections.unmodifiableMap(new TreeMap<>(fingerprints));
    }

    /** Takes a plan that the session has just made with these options. */
    public static SavedPlan of(Plan plan, PreSql preSql, PlanOptions options, Target target, PlanningSession session) {
        plan.steps().forEach(SavedPlan::requireCheckEvaluated);
        return new SavedPlan(
                PlanFile.VERSION,
                majorVersion(session),
                target.describe(),
                options.scope(),
                preSql,
                options.has(PlanOptions.Switch.ONLINE),
                plan,
                Fingerprints.of(session, options.scope(), plan));
    }

    /**
     * What is no longer as it was, such as {@code table public.users has changed}; empty if the plan still holds.
     *
     * @param file what to call the plan in an error, which says why it can run on no state of this database
     */
    public List<String> drift(Connection connection, String file) {
        requireGuardedConversions(file);
        try (PlanningSession session = PlanningSession.on(connection, schemasInvolved())) {
            if (majorVersion(session) != serverVersion) {
                throw new PistaException("plan file " + file + " was written against PostgreSQL " + serverVersion
                        + ", and this server is " + majorVersion(session) + ": run plan again");
            }
            return differences(Fingerprints.of(session, scope, plan));
        }
    }

    /** Version 1 has no guards, so nothing would stop such a step from changing stored values. */
    private void requireGuardedConversions(String file) {
        for (Step step : plan.steps()) {
            if (formatVersion == 1
                    && step.cautions().stream().anyMatch(caution -> caution.type() == Caution.Type.LOSES_PRECISION)) {
                throw new PistaException("plan file " + file + " is version 1, and would convert " + step.subject()
                        + " without checking that its values survive: run plan again");
            }
        }
    }

    /** A plan may also rebuild what depends on its schemas. */
    private Scope schemasInvolved() {
        Set<String> schemas = new LinkedHashSet<>(scope.schemas());
        for (Step step : plan.steps()) {
            if (step.subject() != null && !step.subject().schema().isEmpty()) {
                schemas.add(step.subject().schema());
            }
        }
        return Scope.of(List.copyOf(schemas), scope.managed());
    }

    private List<String> differences(Map<String, String> now) {
        Set<String> objects = new TreeSet<>(fingerprints.keySet());
        objects.addAll(now.keySet());
        List<String> differences = new ArrayList<>();
        for (String object : objects) {
            if (!now.containsKey(object)) {
                differences.add(object + " is gone");
            } else if (!fingerprints.containsKey(object)) {
                differences.add(object + " is new");
            } else if (!now.get(object).equals(fingerprints.get(object))) {
                differences.add(object + " has changed");
            }
        }
        return differences;
    }

    private static int majorVersion(PlanningSession session) {
        return requireNonNull(session.snapshot().server()).majorVersion();
    }

    private static void requireCheckEvaluated(Step step) {
        for (Caution caution : step.cautions()) {
            if (caution.type() == Caution.Type.CHECK_NOT_EVALUATED) {
                throw new PistaException("failed to evaluate check SQL for --out: " + step.check() + ": "
                        + caution.message() + " (plan connects read-only; --no-read-only answers a check that writes)");
            }
        }
    }
}

package dev.pista.engine.schema.ddl;

import static dev.pista.engine.text.Quoting.quote;
import static dev.pista.engine.text.Quoting.quoteAll;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Deferral;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.schema.Rule;
import dev.pista.engine.schema.Statistics;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.text.Quoting;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Triggers, rules, policies and statistics. */
public final class MemberDdl {
    private MemberDdl() {}

    static String trigger(Trigger trigger, boolean replace) {
        Trigger.AsConstraint constraint = trigger.constraint();
        String events = trigger.events().stream()
                .map(event -> event.equals("UPDATE") && !trigger.columns().isEmpty()
                        ? "UPDATE OF " + quoteAll(trigger.columns())
                        : event)
                .collect(joining(" OR "));
        String transitions =
                Clauses.named(" OLD TABLE AS", trigger.oldTable()) + Clauses.named(" NEW TABLE AS", trigger.newTable());
        return "CREATE " + (replace ? "OR REPLACE " : "") + (constraint == null ? "" : "CONSTRAINT ") + "TRIGGER "
                + quote(trigger.name())
                + " " + trigger.timing() + " " + events + " ON " + trigger.table()
                + (constraint == null ? "" : constraintClauses(constraint))
                + (transitions.isEmpty() ? "" : " REFERENCING" + transitions)
                + (trigger.forEachRow() ? " FOR EACH ROW" : " FOR EACH STATEMENT")
                + (trigger.condition() == null ? "" : " WHEN (" + trigger.condition() + ")")
                + " EXECUTE FUNCTION " + trigger.function()
                + trigger.arguments().stream().map(Quoting::literal).collect(joining(", ", "(", ");"));
    }

    private static String constraintClauses(Trigger.AsConstraint constraint) {
        return (constraint.from() == null ? "" : " FROM " + constraint.from()) + " "
                + constraint.deferral().sql()
                + (constraint.deferral() == Deferral.INITIALLY_DEFERRED ? "" : " INITIALLY IMMEDIATE");
    }

    static String rule(Rule rule, boolean replace) {
        String actions = rule.actions().stream().map(Expression::sql).collect(joining("; "));
        return "CREATE " + (replace ? "OR REPLACE " : "") + "RULE " + quote(rule.name()) + " AS ON " + rule.event()
                + " TO " + rule.table()
                + (rule.condition() == null ? "" : " WHERE " + rule.condition())
                + (rule.instead() ? " DO INSTEAD " : " DO ")
                + (actions.isEmpty() ? "NOTHING" : rule.actions().size() == 1 ? actions : "(" + actions + ")") + ";";
    }

    static String policy(Policy policy) {
        return "CREATE " + Designations.of(policy) + (policy.permissive() ? "" : " AS RESTRICTIVE")
                + (policy.command().equals("ALL") ? "" : " FOR " + policy.command())
                + policyClauses(
                        policy.roles().equals(List.of(Grant.PUBLIC)) ? List.of() : policy.roles(),
                        policy.using(),
                        policy.withCheck())
                + ";";
    }

    /** The parts that {@code CREATE POLICY} and {@code ALTER POLICY} share, leaving out what is empty or null. */
    public static String policyClauses(List<String> roles, @Nullable Expression using, @Nullable Expression withCheck) {
        return (roles.isEmpty()
                        ? ""
                        : " TO " + roles.stream().map(Quoting::quote).collect(joining(", ")))
                + (using == null ? "" : " USING (" + using + ")")
                + (withCheck == null ? "" : " WITH CHECK (" + withCheck + ")");
    }

    static String statistics(Statistics statistics) {
        return "CREATE STATISTICS " + statistics.name() + Clauses.names(" ", statistics.kinds()) + " ON "
                + statistics.keys().stream().map(IndexDdl::element).collect(joining(", ")) + " FROM "
                + statistics.table() + ";";
    }

    public static String statisticsTarget(Statistics statistics) {
        return "ALTER STATISTICS " + statistics.name() + " SET STATISTICS "
                + Objects.requireNonNullElse(statistics.target(), -1) + ";";
    }
}

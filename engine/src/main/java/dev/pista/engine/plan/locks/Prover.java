package dev.pista.engine.plan.locks;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.Token;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Says whether a table's constraints spare PostgreSQL a scan. It proves what the server's prover does and no more. A
 * check passes when it is null, so {@code CHECK (v > 0)} does not prove that {@code v} is not null.
 */
final class Prover {
    private static final Set<String> NUMBERS =
            Set.of("smallint", "integer", "bigint", "numeric", "real", "double precision");
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");
    private static final Pattern ISO_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

    private final SimulatedSchema simulated;
    private final SimulatedRelation table;
    private final Condition facts;

    Prover(SimulatedSchema simulated, SimulatedRelation table) {
        this.simulated = simulated;
        this.table = table;
        List<Condition> known = new ArrayList<>();
        table.columns.forEach((name, column) -> {
            if (column.notNull) {
                known.add(new Condition.NullTest(name, false));
            }
        });
        table.allChecks().values().stream()
                .filter(KnownCheck::valid)
                .forEach(check -> known.add(Conditions.parse(check.expression(), table::hasTimeZone)));
        facts = new Condition.All(known);
    }

    boolean proves(Condition goal) {
        return implies(facts, goal);
    }

    /** On a composite value {@code IS NOT NULL} tests the fields, which is not what a column's {@code NOT NULL} does. */
    boolean provesNotNull(String name) {
        KnownColumn column = table.columns.get(name);
        if (column == null || column.notNull) {
            return column != null;
        }
        if (!proves(new Condition.NullTest(name, false))) {
            return false;
        }
        TypeUse base = simulated.types.base(column.type);
        return base.array()
                || simulated.types.form(base.type()) != KnownType.Form.COMPOSITE
                || table.allChecks().values().stream()
                        .filter(KnownCheck::valid)
                        .map(check -> check.expression().syntax().root().unwrapped().tokens().stream()
                                .map(Token::value)
                                .toList())
                        .anyMatch(List.of(name, "is", "distinct", "from", "null")::equals);
    }

    boolean implies(Condition fact, Condition goal) {
        if (goal instanceof Condition.All all) {
            return all.parts().stream().allMatch(part -> implies(fact, part));
        }
        if (fact instanceof Condition.Any any) {
            return any.parts().stream().allMatch(part -> implies(part, goal));
        }
        if (goal instanceof Condition.Any any && any.parts().stream().anyMatch(part -> implies(fact, part))) {
            return true;
        }
        if (fact instanceof Condition.All all) {
            return all.parts().stream().anyMatch(part -> implies(part, goal));
        }
        if (fact instanceof Condition.Comparison given && goal instanceof Condition.Comparison wanted) {
            return given.operand().equals(wanted.operand()) && implies(given, wanted);
        }
        return fact.equals(goal);
    }

    /** Whether every stretch of values that the one comparison allows is allowed by the other. */
    private boolean implies(Condition.Comparison given, Condition.Comparison wanted) {
        Optional<Integer> order = compare(given.operand(), given.constant(), wanted.constant());
        if (order.isEmpty()) {
            return false;
        }
        if (order.get() == 0) {
            return (!given.below() || wanted.below())
                    && (!given.equal() || wanted.equal())
                    && (!given.above() || wanted.above());
        }
        return order.get() < 0 ? !given.above() && wanted.below() : !given.below() && wanted.above();
    }

    private Optional<Integer> compare(String operand, String left, String right) {
        if (left.equals(right)) {
            return Optional.of(0);
        }
        if (bothMatch(ISO_DATE, left, right)) {
            return Optional.of(left.compareTo(right));
        }
        KnownColumn column = table.columns.get(operand);
        TypeRef type = column == null ? null : simulated.types.base(column.type).onServer();
        if (bothMatch(NUMBER, left, right) && (type == null || NUMBERS.stream().anyMatch(type::isBuiltIn))) {
            return Optional.of(new BigDecimal(left).compareTo(new BigDecimal(right)));
        }
        Name collation = column == null ? null : simulated.types.collation(column.type, column.collation);
        return simulated.server.compare(left, right, type == null ? TypeRef.TEXT : type.withoutModifier(), collation);
    }

    private static boolean bothMatch(Pattern pattern, String left, String right) {
        return pattern.matcher(left).matches() && pattern.matcher(right).matches();
    }
}

package dev.pista.engine.plan.locks;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.text.syntax.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The condition that a partition's bound puts on its rows, built the way PostgreSQL builds it. */
final class PartitionConstraint {
    private PartitionConstraint() {}

    /** What the rows of a partition must meet, the bounds of the tables above it included. */
    static Condition withAncestors(SimulatedRelation partition) {
        List<Condition> bounds = new ArrayList<>();
        for (SimulatedRelation level : partition.withPartitionParents()) {
            SimulatedRelation parent = level.partitionParent();
            if (parent != null) {
                bounds.add(
                        level == parent.defaultPartition ? ofDefault(parent) : of(parent, requireNonNull(level.bound)));
            }
        }
        return new Condition.All(bounds);
    }

    /** The condition of a bound other than {@code DEFAULT}. */
    static Condition of(SimulatedRelation parent, Expression bound) {
        List<String> keys = parent.partitionKey.stream().map(Phrases::outline).toList();
        Condition condition = !(bound.syntax().root() instanceof Node.Bound read)
                ? null
                : switch (read.strategy()) {
                    case LIST -> keys.size() == 1 ? list(keys.get(0), read.values()) : null;
                    case RANGE -> range(keys, read.values(), read.upper());
                    case HASH -> null;
                };
        return condition != null ? condition : new Condition.Opaque(bound.sql(), true);
    }

    /** The server joins the other bounds into one before it negates them, and its prover does not take that apart. */
    private static Condition ofDefault(SimulatedRelation parent) {
        List<String> keys = parent.partitionKey.stream().map(Phrases::outline).toList();
        List<Node> listed = new ArrayList<>();
        List<Condition> ranges = new ArrayList<>();
        for (SimulatedRelation sibling : parent.children) {
            Expression bound = requireNonNull(sibling.bound);
            if (sibling == parent.defaultPartition) {
                continue;
            }
            if (bound.syntax().root() instanceof Node.Bound read && read.strategy() == Node.Bound.Strategy.LIST) {
                listed.addAll(read.values());
            } else {
                Condition range = of(parent, bound);
                ranges.add(
                        range instanceof Condition.All all
                                ? new Condition.All(all.parts()
                                        .subList(keys.size(), all.parts().size()))
                                : range);
            }
        }
        if (!listed.isEmpty()) {
            Condition any = list(keys.get(0), listed);
            return any == null ? new Condition.Opaque("the default of " + parent.name, true) : any.negated();
        }
        List<Condition> parts = new ArrayList<>();
        keys.forEach(key -> parts.add(new Condition.NullTest(key, false)));
        parts.add(new Condition.Any(ranges));
        return ranges.isEmpty() ? Condition.TRUE : new Condition.All(parts).negated();
    }

    private static @Nullable Condition list(String key, List<Node> items) {
        List<String> constants = new ArrayList<>();
        boolean takesNull = false;
        for (Node item : items) {
            String constant = Conditions.constant(item);
            if (constant != null) {
                constants.add(constant);
            } else if (item.uncast().is("null")) {
                takesNull = true;
            } else {
                return null;
            }
        }
        List<Condition> parts = List.of(new Condition.NullTest(key, takesNull), Conditions.oneOf(key, constants));
        return takesNull ? new Condition.Any(parts) : new Condition.All(parts);
    }

    private static @Nullable Condition range(List<String> keys, List<Node> from, List<Node> to) {
        boolean readable = from.size() == keys.size()
                && to.size() == keys.size()
                && Stream.concat(from.stream(), to.stream())
                        .allMatch(item -> isOpenEnd(item) || Conditions.constant(item) != null);
        if (!readable) {
            return null;
        }
        List<Condition> parts = new ArrayList<>();
        keys.forEach(key -> parts.add(new Condition.NullTest(key, false)));
        int first = 0;
        for (; first < keys.size() - 1; first++) {
            String constant = Conditions.constant(from.get(first));
            if (constant == null || !constant.equals(Conditions.constant(to.get(first)))) {
                break;
            }
            parts.add(Condition.Comparison.of(keys.get(first), "=", constant));
        }
        parts.add(end(keys, from, first, true));
        parts.add(end(keys, to, first, false));
        return new Condition.All(parts);
    }

    /** One end of a range, from a key on: {@code a > 1 OR (a = 1 AND b >= 2)}. */
    private static Condition end(List<String> keys, List<Node> values, int first, boolean lower) {
        List<Condition> arms = new ArrayList<>();
        List<Condition> equalSoFar = new ArrayList<>();
        for (int i = first; i < keys.size() && !isOpenEnd(values.get(i)); i++) {
            String constant = requireNonNull(Conditions.constant(values.get(i)));
            boolean inclusive =
                    i == keys.size() - 1 ? lower : values.get(i + 1).uncast().is(lower ? "minvalue" : "maxvalue");
            List<Condition> arm = new ArrayList<>(equalSoFar);
            arm.add(new Condition.Comparison(keys.get(i), constant, !lower, inclusive, lower));
            arms.add(new Condition.All(arm));
            equalSoFar.add(Condition.Comparison.of(keys.get(i), "=", constant));
        }
        return arms.isEmpty() ? Condition.TRUE : new Condition.Any(arms);
    }

    private static boolean isOpenEnd(Node item) {
        return item.uncast().is("minvalue") || item.uncast().is("maxvalue");
    }
}

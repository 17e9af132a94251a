package dev.pista.engine.schema.ddl;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Table;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.syntax.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Writes a partition's bound as a check from which PostgreSQL can prove it, and so attach the partition without a scan.
 * Its prover needs the very form in which the server builds the bound, which {@link BoundCondition} does not keep to.
 */
public final class BoundCheck {
    /** A value of a bound, with its text. */
    private record Value(Node node, String sql) {
        boolean is(String word) {
            return node.uncast().is(word);
        }

        boolean isOpen() {
            return is("minvalue") || is("maxvalue");
        }
    }

    private final List<String> keys;

    private BoundCheck(List<String> keys) {
        this.keys = keys;
    }

    /** What the rows of a partition must meet, at every level above it. Empty if no check proves one of those. */
    public static Optional<String> within(Table partition, Schema schema) {
        List<String> levels = new ArrayList<>();
        Table.Partition place = partition.partition();
        while (place != null) {
            Table parent = schema.table(place.parent());
            if (parent == null) {
                return Optional.empty();
            }
            List<Expression> bounds = !place.isDefault()
                    ? List.of(place.bound())
                    : schema.children(parent.name()).stream()
                            .map(sibling -> requireNonNull(sibling.partition()))
                            .filter(sibling -> !sibling.isDefault())
                            .map(Table.Partition::bound)
                            .toList();
            if (!bounds.isEmpty()) {
                Optional<String> any = anyOf(parent, bounds);
                if (any.isEmpty()) {
                    return any;
                }
                levels.add(place.isDefault() ? "NOT (" + any.get() + ")" : any.get());
            }
            place = parent.partition();
        }
        return levels.isEmpty() ? Optional.empty() : Optional.of(String.join(" AND ", levels));
    }

    /** That a row lies within one of the bounds. Empty for a hash bound, for {@code DEFAULT}, and for a key with an order of its own. */
    public static Optional<String> anyOf(Table parent, List<Expression> bounds) {
        Table.PartitionKey key = parent.partitionKey();
        if (key == null
                || key.keys().stream()
                        .anyMatch(part -> part.collation().explicit()
                                || part.operatorClass().explicit())) {
            return Optional.empty();
        }
        BoundCheck check = new BoundCheck(key.keys().stream()
                .map(IndexKey::expression)
                .map(part -> part.asColumn().map(Quoting::quote).orElse("(" + part + ")"))
                .toList());
        List<Value> listed = new ArrayList<>();
        List<String> ranges = new ArrayList<>();
        for (Expression bound : bounds) {
            if (!(bound.syntax().root() instanceof Node.Bound read)
                    || !read.strategy().name().equals(key.strategy())) {
                return Optional.empty();
            } else if (read.strategy() == Node.Bound.Strategy.LIST) {
                listed.addAll(values(bound, read.values()));
            } else if (read.strategy() == Node.Bound.Strategy.RANGE
                    && read.values().size() == key.keys().size()
                    && read.upper().size() == key.keys().size()) {
                ranges.add(check.range(values(bound, read.values()), values(bound, read.upper())));
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(ranges.isEmpty() ? check.list(listed) : check.notNullAnd(ranges));
    }

    private static List<Value> values(Expression bound, List<Node> nodes) {
        return nodes.stream()
                .map(node -> new Value(
                        node,
                        node.uncast() instanceof Node.Constant
                                ? bound.syntax().text(node)
                                : "(" + bound.syntax().text(node) + ")"))
                .toList();
    }

    private String list(List<Value> items) {
        String key = keys.get(0);
        List<String> values =
                items.stream().filter(item -> !item.is("null")).map(Value::sql).toList();
        String listed = key + " IN (" + String.join(", ", values) + ")";
        if (values.size() == items.size()) {
            return key + " IS NOT NULL AND " + listed;
        }
        return values.isEmpty() ? key + " IS NULL" : "(" + key + " IS NULL OR " + listed + ")";
    }

    private String notNullAnd(List<String> ranges) {
        return keys.stream().map(key -> key + " IS NOT NULL AND ").collect(joining()) + either(ranges);
    }

    private String range(List<Value> from, List<Value> to) {
        List<String> parts = new ArrayList<>();
        int first = 0;
        while (first < keys.size() - 1
                && !from.get(first).isOpen()
                && from.get(first).sql().equals(to.get(first).sql())) {
            parts.add(keys.get(first) + " = " + from.get(first).sql());
            first++;
        }
        end(from, first, true).ifPresent(parts::add);
        end(to, first, false).ifPresent(parts::add);
        return parts.isEmpty() ? "true" : String.join(" AND ", parts);
    }

    /** One end of a range, from a key on: {@code (a > 1 OR a = 1 AND b >= 2)}. */
    private Optional<String> end(List<Value> values, int first, boolean lower) {
        List<String> arms = new ArrayList<>();
        StringBuilder equalSoFar = new StringBuilder();
        for (int i = first; i < keys.size() && !values.get(i).isOpen(); i++) {
            boolean inclusive = i == keys.size() - 1 ? lower : values.get(i + 1).is(lower ? "minvalue" : "maxvalue");
            arms.add(equalSoFar
                    + keys.get(i)
                    + (lower ? " >" : " <")
                    + (inclusive ? "= " : " ")
                    + values.get(i).sql());
            equalSoFar
                    .append(keys.get(i))
                    .append(" = ")
                    .append(values.get(i).sql())
                    .append(" AND ");
        }
        return arms.isEmpty() ? Optional.empty() : Optional.of(either(arms));
    }

    private static String either(List<String> arms) {
        return arms.size() == 1 ? arms.get(0) : "(" + String.join(" OR ", arms) + ")";
    }
}

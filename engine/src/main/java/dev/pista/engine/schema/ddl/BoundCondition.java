package dev.pista.engine.schema.ddl;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Table;
import dev.pista.engine.text.syntax.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes a partition's bound as a condition on its parent's key. */
public final class BoundCondition {
    private static final Pattern MODULUS = Pattern.compile("(?i)\\bmodulus\\s+([1-9]\\d{0,9})");

    private final List<String> keys;
    private final Expression bound;

    private BoundCondition(List<String> keys, Expression bound) {
        this.keys = keys;
        this.bound = bound;
    }

    /** True, and never null, for the rows that belong within it. Empty for a hash bound and for {@code DEFAULT}. */
    public static Optional<String> of(Table.PartitionKey key, Expression bound) {
        List<String> keys = key.keys().stream().map(BoundCondition::compared).toList();
        return new BoundCondition(keys, bound).condition().map(sql -> "coalesce(" + sql + ", false)");
    }

    /** True for the rows that some partition of the table takes. Empty where that turns on hash values. */
    public static Optional<String> anyPartition(Table table, Schema schema) {
        Table.PartitionKey key = table.partitionKey();
        if (key == null) {
            return Optional.of("true");
        }
        List<String> bounds = new ArrayList<>();
        List<String> taken = new ArrayList<>();
        String fallback = "false";
        List<Table> partitions = schema.children(table.name());
        for (Table partition : partitions) {
            Table.Partition place = requireNonNull(partition.partition());
            String below = anyPartition(partition, schema).orElse(null);
            String within = of(key, place.bound()).orElse(null);
            if (below == null || (key.strategy().equals("HASH") && !below.equals("true"))) {
                return Optional.empty();
            } else if (within != null) {
                bounds.add(within);
                taken.add(below.equals("true") ? within : "(" + within + " AND " + below + ")");
            } else {
                fallback = below;
            }
        }
        if (key.strategy().equals("HASH")) {
            return coversAllHashes(partitions) ? Optional.of("true") : Optional.empty();
        }
        if (fallback.equals("true") && taken.equals(bounds)) {
            return Optional.of("true");
        }
        bounds.add("false");
        taken.add("(" + fallback + " AND NOT (" + String.join(" OR ", bounds) + "))");
        return Optional.of("(" + String.join(" OR ", taken) + ")");
    }

    /** Each modulus divides the next larger one, and no two partitions overlap. */
    private static boolean coversAllHashes(List<Table> partitions) {
        List<Long> moduli = partitions.stream()
                .map(partition -> MODULUS.matcher(
                        requireNonNull(partition.partition()).bound().sql()))
                .filter(Matcher::find)
                .map(found -> Long.valueOf(found.group(1)))
                .toList();
        long largest = moduli.stream().max(Long::compare).orElse(1L);
        return moduli.stream().mapToLong(modulus -> largest / modulus).sum() == largest;
    }

    /** A key of an index or of partitioning, under the collation that it is compared by. */
    public static String compared(IndexKey key) {
        return "(" + key.expression() + ")"
                + (key.collation().explicit() ? " COLLATE " + key.collation().name() : "");
    }

    private Optional<String> condition() {
        if (!(bound.syntax().root() instanceof Node.Bound read)) {
            return Optional.empty();
        }
        return switch (read.strategy()) {
            case LIST ->
                Optional.of(values(read.values()).stream()
                        .map(value -> keys.get(0) + " IS NOT DISTINCT FROM (" + value + ")")
                        .collect(joining(" OR ")));
            case RANGE ->
                Optional.of("pg_catalog.num_nulls(" + String.join(", ", keys) + ") = 0 AND "
                        + reaches(values(read.values()), 0) + " AND NOT " + reaches(values(read.upper()), 0));
            case HASH -> Optional.empty();
        };
    }

    /** Whether the keys from one on sort at or after an end of a range. */
    private String reaches(List<String> end, int index) {
        if (index >= Math.min(keys.size(), end.size()) || end.get(index).equalsIgnoreCase("minvalue")) {
            return "true";
        }
        return end.get(index).equalsIgnoreCase("maxvalue")
                ? "false"
                : "(%1$s > (%2$s) OR %1$s = (%2$s) AND %3$s)"
                        .formatted(keys.get(index), end.get(index), reaches(end, index + 1));
    }

    private List<String> values(List<Node> list) {
        return list.stream().map(bound.syntax()::text).toList();
    }
}

package dev.pista.engine.preflight;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.model.Expression;
import dev.pista.engine.model.Table;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.List;
import java.util.Optional;

/** Writes a partition's bound as a condition on its parent's key. */
final class BoundCondition {
    private final List<String> keys;
    private final Expression bound;

    private BoundCondition(List<String> keys, Expression bound) {
        this.keys = keys;
        this.bound = bound;
    }

    /** True, and never null, for the rows that belong within it. Empty for a hash bound and for {@code DEFAULT}. */
    static Optional<String> of(Table.PartitionKey key, Expression bound) {
        List<String> keys = key.keys().stream().map(RowQueries::compared).toList();
        return new BoundCondition(keys, bound).condition().map(sql -> "coalesce(" + sql + ", false)");
    }

    private Optional<String> condition() {
        List<Token> tokens = Tokens.of(bound.sql());
        if (tokens.size() > 3 && tokens.get(2).is("in")) {
            return Optional.of(values(Tokens.enclosed(tokens, 3)).stream()
                    .map(value -> keys.get(0) + " IS NOT DISTINCT FROM (" + value + ")")
                    .collect(joining(" OR ")));
        }
        if (tokens.size() > 3 && tokens.get(2).is("from")) {
            List<Token> from = Tokens.enclosed(tokens, 3);
            List<Token> to = Tokens.enclosed(tokens, from.size() + 6);
            return Optional.of("pg_catalog.num_nulls(" + String.join(", ", keys) + ") = 0 AND "
                    + reaches(values(from), 0) + " AND NOT " + reaches(values(to), 0));
        }
        return Optional.empty();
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

    private List<String> values(List<Token> list) {
        return Tokens.split(list, ",").stream()
                .map(value -> bound.sql()
                        .substring(
                                value.get(0).start(),
                                value.get(value.size() - 1).end()))
                .toList();
    }
}

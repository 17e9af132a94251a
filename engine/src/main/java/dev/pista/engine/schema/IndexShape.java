package dev.pista.engine.schema;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an index holds and how, whether it stands alone or backs a constraint. Parameters are as in {@link Storage}. */
public record IndexShape(
        String method,
        List<IndexKey> keys,
        List<String> include,
        boolean nullsNotDistinct,
        @Nullable Expression predicate,
        Options parameters,
        @Nullable String tablespace) {
    public IndexShape {
        keys = List.copyOf(keys);
        include = List.copyOf(include);
    }

    /** Whether it has a predicate, or a key that is not a column. */
    public boolean hasExpressions() {
        return predicate != null || !keys.stream().allMatch(IndexKey::isColumn);
    }

    /** Whether it names nothing but columns: no function, operator, operator class or collation. */
    public boolean namesOnlyColumns() {
        return !hasExpressions()
                && keys.stream()
                        .noneMatch(key -> key.operatorClass().explicit()
                                || key.collation().explicit());
    }

    public boolean hasStatisticsTargets() {
        for (IndexKey key : keys) {
            if (key.statistics() != null) {
                return true;
            }
        }
        return false;
    }

    /** With the statistics target of one key, counted from 0. */
    public IndexShape withStatistics(int key, @Nullable Integer target) {
        List<IndexKey> changed = new ArrayList<>(keys);
        changed.set(key, keys.get(key).withStatistics(target));
        return new IndexShape(method, changed, include, nullsNotDistinct, predicate, parameters, tablespace);
    }

    /** As a copy of it starts out, on a partition or through {@code LIKE}. */
    public IndexShape withoutStatistics() {
        List<IndexKey> plain =
                keys.stream().map(key -> key.withStatistics(null)).toList();
        return new IndexShape(method, plain, include, nullsNotDistinct, predicate, parameters, tablespace);
    }

    public IndexShape withStorage(Options otherParameters, @Nullable String otherTablespace) {
        return new IndexShape(method, keys, include, nullsNotDistinct, predicate, otherParameters, otherTablespace);
    }

    /** With the other's statistics targets, wherever this has an expression without one. */
    public IndexShape withStatisticsOf(IndexShape other) {
        IndexShape result = this;
        for (int key = 0; key < Math.min(keys.size(), other.keys.size()); key++) {
            if (keys.get(key).statistics() == null && !keys.get(key).isColumn()) {
                result = result.withStatistics(key, other.keys.get(key).statistics());
            }
        }
        return result;
    }
}

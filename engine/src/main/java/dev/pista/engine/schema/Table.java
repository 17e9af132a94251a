package dev.pista.engine.schema;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A plain, partitioned or foreign table. Its constraints, indexes, triggers and policies are objects of their own.
 *
 * @param columns all of them in order, inherited ones included, with what they inherit filled in
 * @param partitionKey how it is partitioned, if it is
 * @param partition where it is a partition, if it is one
 * @param inherits its {@code INHERITS} parents; empty for a partition
 * @param ofType the composite type of a typed table
 */
public record Table(
        Name name,
        List<Column> columns,
        @Nullable PartitionKey partitionKey,
        @Nullable Partition partition,
        List<Name> inherits,
        @Nullable Name ofType,
        Storage storage,
        RowSecurity rowSecurity,
        ReplicaIdentity replicaIdentity,
        @Nullable Foreign foreign)
        implements SchemaObject {
    public Table {
        columns = List.copyOf(columns);
        inherits = List.copyOf(inherits);
    }

    /** The strategy is {@code RANGE}, {@code LIST} or {@code HASH}. The keys have no sort order. */
    public record PartitionKey(String strategy, List<IndexKey> keys) {
        public PartitionKey {
            keys = List.copyOf(keys);
        }
    }

    /** The bound is {@code DEFAULT} or starts with {@code FOR VALUES}. */
    public record Partition(Name parent, Expression bound) {
        public boolean isDefault() {
            return bound.sql().equalsIgnoreCase("DEFAULT");
        }
    }

    public record RowSecurity(boolean enabled, boolean forced) {
        public static final RowSecurity OFF = new RowSecurity(false, false);

        /** Written out for speed, as in {@link ObjectId}. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof RowSecurity that && enabled == that.enabled && forced == that.forced;
        }
    }

    /** The mode is {@code DEFAULT}, {@code FULL}, {@code NOTHING}, or {@code USING INDEX} with the index's name. */
    public record ReplicaIdentity(String mode, @Nullable String index) {
        public static final ReplicaIdentity DEFAULT = new ReplicaIdentity("DEFAULT", null);

        /** Written out for speed, as in {@link ObjectId}. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof ReplicaIdentity that && mode.equals(that.mode) && Objects.equals(index, that.index);
        }
    }

    public record Foreign(String server, Options options) {}

    @Override
    public ObjectId id() {
        return ObjectId.of(Kind.TABLE, name);
    }

    public Optional<Column> column(String wanted) {
        for (Column column : columns) {
            if (column.name().equals(wanted)) {
                return Optional.of(column);
            }
        }
        return Optional.empty();
    }

    public boolean isPartitioned() {
        return partitionKey != null;
    }

    /** The tables that it takes columns from, as a partition or by inheritance. */
    public List<Name> parents() {
        return partition != null ? List.of(partition.parent()) : inherits;
    }

    public Table withColumns(List<Column> others) {
        return new Table(
                name,
                others,
                partitionKey,
                partition,
                inherits,
                ofType,
                storage,
                rowSecurity,
                replicaIdentity,
                foreign);
    }

    public Table withParents(@Nullable Partition otherPartition, List<Name> otherInherits) {
        return new Table(
                name,
                columns,
                partitionKey,
                otherPartition,
                otherInherits,
                ofType,
                storage,
                rowSecurity,
                replicaIdentity,
                foreign);
    }

    public Table withStorage(Storage other) {
        return new Table(
                name, columns, partitionKey, partition, inherits, ofType, other, rowSecurity, replicaIdentity, foreign);
    }
}

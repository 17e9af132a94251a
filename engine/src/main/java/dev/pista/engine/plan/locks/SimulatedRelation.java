package dev.pista.engine.plan.locks;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableSize;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A table or view as it stands at one point of a plan. It keeps its identity through renames, and one that is dropped
 * and created again is another.
 */
final class SimulatedRelation {
    enum Form {
        TABLE,
        PARTITIONED,
        FOREIGN,
        MATERIALIZED_VIEW,
        VIEW
    }

    final Form form;
    /** Whether it was there before the plan. Only then can a step get in anyone's way. */
    final boolean existed;

    final @Nullable TableSize size;
    final Map<String, KnownColumn> columns = new LinkedHashMap<>();
    final Set<SimulatedRelation> parents = new LinkedHashSet<>();
    final Set<SimulatedRelation> children = new LinkedHashSet<>();
    final List<KnownIndex> indexes = new ArrayList<>();
    /** Its own checks and foreign keys, by name. Those that it has through a parent are the parent's. */
    final Map<String, KnownCheck> checks = new LinkedHashMap<>();

    final Map<String, KnownForeignKey> foreignKeys = new LinkedHashMap<>();
    final Set<KnownForeignKey> referencedBy = new LinkedHashSet<>();

    /** Whether the plan has made it and moved rows into it. */
    boolean filled;

    Name name;
    List<Expression> partitionKey = List.of();

    @Nullable
    Expression bound;

    @Nullable
    SimulatedRelation defaultPartition;
    /** For a plain view, what its query reads. */
    Supplier<List<QueryReads.Read>> reads = List::of;

    SimulatedRelation(Name name, Form form, boolean existed, @Nullable TableSize size) {
        this.name = name;
        this.form = form;
        this.existed = existed;
        this.size = size;
    }

    boolean hasRows() {
        return form == Form.TABLE || form == Form.MATERIALIZED_VIEW;
    }

    boolean hasTimeZone(String columnName) {
        KnownColumn column = columns.get(columnName);
        TypeUse type = column == null ? null : column.type;
        while (type != null && type.type().base != null) {
            type = type.type().base;
        }
        return type != null && type.onServer().isBuiltIn("timestamp with time zone");
    }

    boolean isPartitioned() {
        return form == Form.PARTITIONED;
    }

    @Nullable
    SimulatedRelation partitionParent() {
        return bound == null ? null : parents.iterator().next();
    }

    /** Itself and all its partitions or children, parents first. */
    List<SimulatedRelation> family() {
        return closure(relation -> relation.children);
    }

    /** Itself and all its partitions. Keys, indexes and triggers do not reach inheritance children. */
    List<SimulatedRelation> withPartitions() {
        return isPartitioned() ? family() : List.of(this);
    }

    /** Itself and the partitioned tables above it. */
    List<SimulatedRelation> withPartitionParents() {
        return bound == null ? List.of(this) : closure(relation -> relation.parents);
    }

    /** The checks that bind its rows by name, inherited ones included. */
    Map<String, KnownCheck> allChecks() {
        Map<String, KnownCheck> all = new LinkedHashMap<>();
        for (SimulatedRelation holder : closure(relation -> relation.parents)) {
            holder.checks.forEach((checkName, check) -> {
                if (holder == this || !check.noInherit()) {
                    all.putIfAbsent(checkName, check);
                }
            });
        }
        return all;
    }

    /** The foreign keys that bind its rows, those of partitioned tables above it included. */
    List<KnownForeignKey> allForeignKeys() {
        return withPartitionParents().stream()
                .flatMap(holder -> holder.foreignKeys.values().stream())
                .toList();
    }

    /** The foreign keys that point at its rows, directly or through a partitioned table above it. */
    List<KnownForeignKey> allReferences() {
        return withPartitionParents().stream()
                .flatMap(holder -> holder.referencedBy.stream())
                .toList();
    }

    @Nullable
    KnownIndex index(String indexName) {
        return indexes.stream()
                .filter(index -> index.name.equals(indexName))
                .findFirst()
                .orElse(null);
    }

    /** Makes it a child, or with a bound a partition, of the parent. */
    void join(SimulatedRelation parent, Table.@Nullable Partition place) {
        parents.add(parent);
        parent.children.add(this);
        if (place != null) {
            bound = place.bound();
            if (place.isDefault()) {
                parent.defaultPartition = this;
            }
        }
    }

    void leave(SimulatedRelation parent) {
        parents.remove(parent);
        parent.children.remove(this);
        bound = null;
        if (parent.defaultPartition == this) {
            parent.defaultPartition = null;
        }
    }

    void renameColumn(String from, String to) {
        KnownColumn column = columns.remove(from);
        if (column != null) {
            columns.put(to, column);
        }
        checks.replaceAll((checkName, check) -> check.withColumnRenamed(from, to));
        indexes.forEach(index -> index.renameColumn(from, to));
        foreignKeys.values().forEach(key -> Collections.replaceAll(key.columns, from, to));
        referencedBy.forEach(key -> Collections.replaceAll(key.targetColumns, from, to));
        partitionKey = partitionKey.stream()
                .map(key -> Phrases.withColumnRenamed(key, from, to))
                .toList();
    }

    private List<SimulatedRelation> closure(Function<SimulatedRelation, Set<SimulatedRelation>> next) {
        List<SimulatedRelation> found = new ArrayList<>(List.of(this));
        Set<SimulatedRelation> seen = new HashSet<>(found);
        for (int i = 0; i < found.size(); i++) {
            next.apply(found.get(i)).stream().filter(seen::add).forEach(found::add);
        }
        return found;
    }
}

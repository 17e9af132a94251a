package dev.pista.engine.plan.locks;

import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Name;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An index, alone or behind a constraint, as it stands at one point of a plan. */
final class KnownIndex {
    final SimulatedRelation table;
    final boolean unique;
    /** The copies on partitions that are attached to it. */
    final Set<KnownIndex> copies = new LinkedHashSet<>();

    String name;
    IndexShape shape;
    boolean backsConstraint;
    boolean primary;
    boolean valid;

    @Nullable
    KnownIndex parent;

    KnownIndex(SimulatedRelation table, Index index) {
        this.table = table;
        unique = index.unique();
        name = index.name().name();
        shape = index.shape();
        valid = index.valid();
    }

    Name qualifiedName() {
        return table.name.sibling(name);
    }

    void attachTo(@Nullable KnownIndex other) {
        if (parent != null) {
            parent.copies.remove(this);
        }
        parent = other;
        if (other != null) {
            other.copies.add(this);
        }
    }

    void back(Constraint constraint) {
        backsConstraint = true;
        primary = constraint.body() instanceof Constraint.Key key && key.primary();
    }

    boolean uses(String column) {
        return shape.include().contains(column)
                || shape.keys().stream().anyMatch(key -> Phrases.mentions(key.expression(), column))
                || (shape.predicate() != null && Phrases.mentions(shape.predicate(), column));
    }

    void renameColumn(String from, String to) {
        Expression predicate = shape.predicate();
        shape = new IndexShape(
                shape.method(),
                shape.keys().stream()
                        .map(key -> key.withExpression(Phrases.withColumnRenamed(key.expression(), from, to)))
                        .toList(),
                shape.include().stream()
                        .map(column -> column.equals(from) ? to : column)
                        .toList(),
                shape.nullsNotDistinct(),
                predicate == null ? null : Phrases.withColumnRenamed(predicate, from, to),
                shape.parameters(),
                shape.tablespace());
    }

    /** Whether PostgreSQL would attach this index of a partition to the parent's rather than build a copy. */
    boolean canBeCopyOf(KnownIndex other) {
        return parent == null
                && (backsConstraint || !other.backsConstraint)
                && unique == other.unique
                && shape.method().equals(other.shape.method())
                && shape.include().equals(other.shape.include())
                && shape.nullsNotDistinct() == other.shape.nullsNotDistinct()
                && outline().equals(other.outline());
    }

    /** The keys and the predicate, whoever spelt them. Sort order is left out, as PostgreSQL leaves it out. */
    private List<String> outline() {
        List<String> outline = new ArrayList<>();
        for (IndexKey key : shape.keys()) {
            outline.add(Phrases.outline(key.expression()));
            outline.add(chosen(key.collation()));
            outline.add(chosen(key.operatorClass()));
        }
        if (shape.predicate() != null) {
            outline.add(Conditions.parse(shape.predicate(), table::hasTimeZone).toString());
        }
        return outline;
    }

    private static String chosen(IndexKey.Choice choice) {
        return choice.explicit() && choice.name() != null ? choice.name().name() : "";
    }
}

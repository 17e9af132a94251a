package dev.pista.engine.plan.locks;

import dev.pista.engine.schema.Name;
import org.jspecify.annotations.Nullable;

/** A column as it stands at one point of a plan. Its relation knows its name. */
final class KnownColumn {
    final SimulatedRelation relation;
    /** A generated column that is computed on reading, so that no row holds it. */
    final boolean virtual;

    TypeUse type;

    @Nullable
    Name collation;

    boolean notNull;
    boolean local;

    KnownColumn(SimulatedRelation relation, TypeUse type, boolean virtual) {
        this.relation = relation;
        this.type = type;
        this.virtual = virtual;
        type.type().columns.add(this);
    }

    void retype(TypeUse other, @Nullable Name otherCollation) {
        forget();
        type = other;
        collation = otherCollation;
        other.type().columns.add(this);
    }

    void forget() {
        type.type().columns.remove(this);
    }
}

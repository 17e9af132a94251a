package dev.pista.engine.schema;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A constraint of a table. The checks and foreign keys that a table has only through its parent are not listed; a
 * partition's copy of a key is, since it has a name of its own.
 */
public record Constraint(Name table, String name, Body body, Deferral deferral, boolean valid, boolean enforced)
        implements TableMember {
    public sealed interface Body {}

    /** The expression has no parentheses of the {@code CHECK} around it. */
    public record Check(Expression expression, boolean noInherit) implements Body {}

    /** A constraint that is backed by an index of its own name. */
    public sealed interface Indexed extends Body {
        IndexShape index();

        /** In a partition, the index of the parent's constraint that this one is attached to. */
        @Nullable
        Name parentIndex();
    }

    /** A primary or unique key. Its index is a B-tree of plain columns, or GiST when it is {@code WITHOUT OVERLAPS}. */
    public record Key(
            boolean primary,
            IndexShape index,
            boolean withoutOverlaps,
            @Nullable Name parentIndex) implements Indexed {
        public List<String> columns() {
            List<String> columns = new ArrayList<>();
            for (IndexKey key : index.keys()) {
                key.expression().asColumn().ifPresent(columns::add);
            }
            return List.copyOf(columns);
        }
    }

    /** One operator for each key of the index, without its schema. */
    public record Exclusion(
            IndexShape index,
            List<String> operators,
            @Nullable Name parentIndex) implements Indexed {
        public Exclusion {
            operators = List.copyOf(operators);
        }
    }

    /**
     * A foreign key.
     *
     * @param targetColumns filled in from the primary key where a file omits them; empty if that key is unknown
     * @param deleteColumns those named by {@code ON DELETE SET NULL (...)} or {@code SET DEFAULT (...)}
     * @param period whether the last column on each side is a {@code PERIOD}
     */
    public record ForeignKey(
            List<String> columns,
            Name target,
            List<String> targetColumns,
            boolean matchFull,
            Reaction onUpdate,
            Reaction onDelete,
            List<String> deleteColumns,
            boolean period)
            implements Body {
        public ForeignKey {
            columns = List.copyOf(columns);
            targetColumns = List.copyOf(targetColumns);
            deleteColumns = List.copyOf(deleteColumns);
        }

        /** Written out for speed, as in {@link ObjectId}. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof ForeignKey that
                    && columns.equals(that.columns)
                    && target.equals(that.target)
                    && targetColumns.equals(that.targetColumns)
                    && matchFull == that.matchFull
                    && onUpdate == that.onUpdate
                    && onDelete == that.onDelete
                    && deleteColumns.equals(that.deleteColumns)
                    && period == that.period;
        }
    }

    public enum Reaction {
        NO_ACTION,
        RESTRICT,
        CASCADE,
        SET_NULL,
        SET_DEFAULT;

        public String sql() {
            return name().replace('_', ' ');
        }
    }

    @Override
    public ObjectId id() {
        return ObjectId.member(Kind.CONSTRAINT, table, name);
    }

    public Constraint withBody(Body other) {
        return new Constraint(table, name, other, deferral, valid, enforced);
    }

    public Constraint withValid(boolean other) {
        return new Constraint(table, name, body, deferral, other, enforced);
    }
}

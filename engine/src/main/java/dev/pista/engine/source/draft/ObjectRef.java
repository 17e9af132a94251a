package dev.pista.engine.source.draft;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How {@code COMMENT}, {@code GRANT}, {@code ALTER} and {@code DROP} name an object.
 *
 * @param id complete, except that a routine may lack its arguments, and that {@code TABLE} may stand for any relation
 * @param hasArguments false for a routine that is named without parentheses
 */
public record ObjectRef(ObjectId id, boolean hasArguments) {
    /** The id of the declared object, column, key's index or identity sequence; null if there is none. */
    public @Nullable ObjectId find(SchemaDraft draft) {
        return switch (id.kind()) {
            case TABLE, VIEW, INDEX, SEQUENCE -> relation(draft);
            case ROUTINE -> routine(draft);
            case COLUMN -> draft.origin(id) != null || hasUnknownColumns(draft) ? id : null;
            default -> {
                draft.partitionIndexes().keep(id);
                yield draft.find(id) != null || isNamedNotNull(draft) ? id : null;
            }
        };
    }

    /** Whether it stands for this object of a database. */
    public boolean names(ObjectId other) {
        boolean anyRelation = id.kind() == Kind.TABLE && (other.kind() == Kind.VIEW || other.kind() == Kind.SEQUENCE);
        return (anyRelation || other.kind() == id.kind())
                && other.qualifiedName().equals(id.qualifiedName())
                && (id.kind() != Kind.ROUTINE || !hasArguments || other.equals(id));
    }

    private @Nullable ObjectId relation(SchemaDraft draft) {
        Name name = id.qualifiedName();
        ObjectId holder = draft.names().holder(name);
        if (holder == null) {
            return draft.annotations().renamedIndex(name);
        }
        draft.partitionIndexes().keep(holder);
        return switch (holder.kind()) {
            case CONSTRAINT -> ObjectId.of(Kind.INDEX, name);
            case COLUMN -> ObjectId.of(Kind.SEQUENCE, name);
            default -> holder;
        };
    }

    /** Before PostgreSQL 18, a {@code NOT NULL} is no constraint that a name could find. */
    private boolean isNamedNotNull(SchemaDraft draft) {
        return id.kind() == Kind.CONSTRAINT
                && draft.outside().majorVersion() >= 18
                && draft.find(ObjectId.of(Kind.TABLE, id.parentName())) instanceof Table table
                && table.columns().stream()
                        .anyMatch(column -> column.notNullId().equals(Optional.of(id)));
    }

    private boolean hasUnknownColumns(SchemaDraft draft) {
        return draft.find(ObjectId.of(Kind.VIEW, id.parentName())) != null
                || draft.tables().isIncomplete(id.parentName());
    }

    private @Nullable ObjectId routine(SchemaDraft draft) {
        if (hasArguments && draft.find(id) != null) {
            return id;
        }
        List<ObjectId> overloads = draft.overloads(id.qualifiedName()).stream()
                .filter(other -> !hasArguments || listsAllParameters(draft.find(other)))
                .toList();
        if (overloads.size() > 1) {
            throw new Mistake("routine name " + id.qualifiedName() + " is not unique; add its argument types");
        }
        return overloads.isEmpty() ? null : overloads.get(0);
    }

    /** A procedure may also be named with its {@code OUT} parameters, and without saying which those are. */
    private boolean listsAllParameters(@Nullable SchemaObject object) {
        return object instanceof Routine routine
                && routine.isProcedure()
                && routine.parameters().stream().map(Parameter::type).toList().equals(id.arguments());
    }

    @Override
    public String toString() {
        return id.kind() == Kind.ROUTINE && !hasArguments ? "routine " + id.qualifiedName() : id.toString();
    }
}

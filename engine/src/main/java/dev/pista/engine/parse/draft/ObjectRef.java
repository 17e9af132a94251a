package dev.pista.engine.parse.draft;

import dev.pista.engine.model.Definition;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Routine;
import dev.pista.engine.model.SchemaObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How {@code COMMENT}, {@code GRANT}, {@code ALTER} and {@code DROP} name an object.
 *
 * @param id complete, except that a routine may lack its arguments, and that {@code TABLE} may stand for any relation
 * @param hasArguments false for a routine that is named without parentheses
 */
public record ObjectRef(ObjectId id, boolean hasArguments) {
    /** The id of the declared object, column, key's index or identity sequence; null if there is none. */
    public @Nullable ObjectId find(Draft draft) {
        return switch (id.kind()) {
            case TABLE, VIEW, INDEX, SEQUENCE -> relation(draft);
            case ROUTINE -> routine(draft);
            case COLUMN -> draft.origin(id) != null || hasUnknownColumns(draft) ? id : null;
            default -> {
                draft.partitionIndexes().keep(id);
                yield draft.find(id) != null ? id : null;
            }
        };
    }

    private @Nullable ObjectId relation(Draft draft) {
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

    private boolean hasUnknownColumns(Draft draft) {
        return draft.find(ObjectId.of(Kind.VIEW, id.parentName())) != null
                || draft.tables().isIncomplete(id.parentName());
    }

    private @Nullable ObjectId routine(Draft draft) {
        if (hasArguments) {
            return draft.find(id) != null ? id : null;
        }
        List<ObjectId> overloads = draft.objects().stream()
                .filter(object -> object instanceof Routine || object instanceof Definition)
                .map(SchemaObject::id)
                .filter(other ->
                        other.kind() == Kind.ROUTINE && other.qualifiedName().equals(id.qualifiedName()))
                .toList();
        if (overloads.size() > 1) {
            throw new Mistake("routine name " + id.qualifiedName() + " is not unique; add its argument types");
        }
        return overloads.isEmpty() ? null : overloads.get(0);
    }

    @Override
    public String toString() {
        return id.kind() == Kind.ROUTINE && !hasArguments ? "routine " + id.qualifiedName() : id.toString();
    }
}

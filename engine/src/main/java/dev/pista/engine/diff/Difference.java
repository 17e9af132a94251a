package dev.pista.engine.diff;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An object that is not as declared. A table's columns differ on their own, unless the whole table comes or goes.
 *
 * @param before as it is in the database, under the names that it has after the renames; null if it is new
 * @param after as it should be; null if it should go
 * @param aspects in what it differs. A comment, an owner and grants lie beside their object, which may be a mere part
 *     such as a key's index, so a difference in them has neither a before nor an after
 */
public record Difference(
        ObjectId id,
        Change change,
        @Nullable SchemaObject before,
        @Nullable SchemaObject after,
        Set<Aspect> aspects) {
    private static final Set<Aspect> DEFINITION = Set.of(Aspect.DEFINITION);

    public enum Change {
        CREATE,
        DROP,
        /** PostgreSQL can make the change in place. */
        ALTER,
        /** The object must be dropped and created again. */
        RECREATE
    }

    public Difference(ObjectId id, Change change, @Nullable SchemaObject before, @Nullable SchemaObject after) {
        this(id, change, before, after, DEFINITION);
    }

    public static Difference create(SchemaObject after) {
        return new Difference(after.id(), Change.CREATE, null, after);
    }

    public static Difference drop(SchemaObject before) {
        return new Difference(before.id(), Change.DROP, before, null);
    }

    /** Whether it is about a comment, an owner or grants. */
    public boolean isAnnotation() {
        return before == null && after == null;
    }

    /** The same seen from the other side, where the object has this id. */
    public Difference reversed(ObjectId other, Schema from, Schema to) {
        Change back = change == Change.CREATE ? Change.DROP : change == Change.DROP ? Change.CREATE : change;
        return new Difference(
                other, back, after == null ? null : from.get(other), before == null ? null : to.get(other), aspects);
    }

    /** The object as it should be or, if it should go, as it is. */
    public SchemaObject object() {
        return requireNonNull(after != null ? after : before);
    }

    public <T extends SchemaObject> T before(Class<T> type) {
        return type.cast(requireNonNull(before));
    }

    public <T extends SchemaObject> T after(Class<T> type) {
        return type.cast(requireNonNull(after));
    }

    public boolean creates() {
        return change == Change.CREATE || change == Change.RECREATE;
    }

    public boolean drops() {
        return change == Change.DROP || change == Change.RECREATE;
    }
}

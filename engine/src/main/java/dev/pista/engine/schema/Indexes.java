package dev.pista.engine.schema;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Treats a plain index and the index of a key or exclusion constraint alike. */
public final class Indexes {
    private Indexes() {}

    /** The object itself if it is an index, the index behind it if it is such a constraint, and otherwise null. */
    public static @Nullable Index of(SchemaObject object) {
        if (object instanceof Constraint constraint && constraint.body() instanceof Constraint.Indexed body) {
            return new Index(
                    constraint.table().sibling(constraint.name()),
                    constraint.table(),
                    body instanceof Constraint.Key,
                    body.index(),
                    body.parentIndex(),
                    true);
        }
        return object instanceof Index index ? index : null;
    }

    public static ObjectId indexId(Constraint constraint) {
        return ObjectId.of(Kind.INDEX, constraint.table().sibling(constraint.name()));
    }

    /** The index that the object is a partition's copy of, if any. */
    public static @Nullable Name parent(SchemaObject object) {
        if (object instanceof Constraint constraint && constraint.body() instanceof Constraint.Indexed body) {
            return body.parentIndex();
        }
        return object instanceof Index index ? index.parent() : null;
    }

    /** The index or key that the object is a partition's copy of. */
    public static Optional<ObjectId> original(SchemaObject object, Schema schema) {
        return Optional.ofNullable(parent(object)).flatMap(name -> schema.backer(ObjectId.of(Kind.INDEX, name)));
    }

    /** The copies of an index or key on the direct partitions of its table. */
    public static List<TableMember> copies(SchemaObject object, Schema schema) {
        Index index = of(object);
        return index == null
                ? List.of()
                : schema.children(index.table()).stream()
                        .flatMap(child -> schema.members(child.name()).stream())
                        .filter(member -> index.name().equals(parent(member)))
                        .toList();
    }

    /** The same index or constraint under another name, on another table, or attached to another parent. */
    public static TableMember placed(SchemaObject object, Name table, String name, @Nullable Name parent) {
        if (object instanceof Index index) {
            return new Index(table.sibling(name), table, index.unique(), index.shape(), parent, index.valid());
        }
        Constraint constraint = (Constraint) object;
        Constraint.Body body = constraint.body();
        if (body instanceof Constraint.Key key) {
            body = new Constraint.Key(key.primary(), key.index(), key.withoutOverlaps(), parent);
        } else if (body instanceof Constraint.Exclusion exclusion) {
            body = new Constraint.Exclusion(exclusion.index(), exclusion.operators(), parent);
        }
        return new Constraint(table, name, body, constraint.deferral(), constraint.valid(), constraint.enforced());
    }

    /** The name that PostgreSQL gives to a copy of the index or key on a partition. */
    public static String generatedName(SchemaObject object, Name partition, Predicate<String> taken) {
        IndexShape shape = requireNonNull(of(object)).shape();
        List<String> columns = KeyNames.distinct(Stream.concat(
                        shape.keys().stream().map(key -> KeyNames.of(key.expression())), shape.include().stream())
                .toList());
        Constraint.Body body = object instanceof Constraint constraint ? constraint.body() : null;
        if (body instanceof Constraint.Key key && key.primary()) {
            return GeneratedNames.free(partition.name(), "", "pkey", taken);
        }
        return GeneratedNames.free(
                partition.name(),
                String.join("_", columns),
                body == null ? "idx" : body instanceof Constraint.Key ? "key" : "excl",
                taken);
    }

    /** The same index, key or exclusion constraint with another shape. */
    public static TableMember withShape(SchemaObject object, IndexShape shape) {
        if (object instanceof Index index) {
            return index.withShape(shape);
        }
        Constraint constraint = (Constraint) object;
        return constraint.withBody(
                constraint.body() instanceof Constraint.Key key
                        ? new Constraint.Key(key.primary(), shape, key.withoutOverlaps(), key.parentIndex())
                        : new Constraint.Exclusion(
                                shape, ((Constraint.Exclusion) constraint.body()).operators(), parent(constraint)));
    }
}

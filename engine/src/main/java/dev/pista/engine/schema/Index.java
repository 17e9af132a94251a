package dev.pista.engine.schema;

import org.jspecify.annotations.Nullable;

/**
 * An index that backs no constraint.
 *
 * @param parent in a partition, the parent's index that this one is attached to. A catalog lists every such copy;
 *     files list only those that they declare
 * @param valid false after a failed concurrent build, or while a partition lacks its copy
 */
public record Index(
        Name name,
        Name table,
        boolean unique,
        IndexShape shape,
        @Nullable Name parent,
        boolean valid) implements TableMember {
    @Override
    public ObjectId id() {
        return ObjectId.of(Kind.INDEX, name);
    }

    public Index withShape(IndexShape other) {
        return new Index(name, table, unique, other, parent, valid);
    }
}

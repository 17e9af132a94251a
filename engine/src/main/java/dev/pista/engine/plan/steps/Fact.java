package dev.pista.engine.plan.steps;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import org.jspecify.annotations.Nullable;

/** Something that holds once every step that provides it has run. With no provider, it holds from the start. */
record Fact(Type type, ObjectId id) {
    enum Type {
        /** The object exists as declared. */
        READY,
        /** The object no longer uses what it used in the database. */
        RELEASED,
        /** Nothing has this name. */
        FREE,
        /** The object has been dropped or retyped, so what was in its way can come back. */
        DISTURBED,
        /** The table has left its old parents and row type, or the sequence its old owner. */
        DETACHED,
        NOT_NULL,
        /** The table has gained, lost and retyped its columns, or the domain has checked its values. */
        SHAPED,
        /** Every change to the table's columns, or to the domain's default, is made. */
        SETTLED,
        /** The table is logged or unlogged as declared. */
        LOGGED,
        /** The table has left the publications that it leaves. */
        UNPUBLISHED,
        /** The table has its replica identity. */
        IDENTIFIED,
        /** The statements that rewrite the table, or fill a new column of it, have run. */
        REWRITTEN,
        /** The partitions that leave a table have left. */
        ROOM,
        /** The index of a key or unique index has been built, perhaps under another name. */
        BUILT,
        /** The routines of this name that go have gone, so that a call finds the right one. */
        OVERLOADS,
        /** The unique indexes that a table loses have gone, so that a foreign key does not pick one of them. */
        KEYS,
        /** What the plan needs of a column, sequence, index or cast that goes has been done. */
        READ,
        /** The privileges that a relation loses have been revoked, and with them those on its columns. */
        REVOKED,
        /** The object, or the sequences of the table, have their owner. */
        OWNED,
        /** The object has its owner, its privileges, its policies and, if it is a materialized view, its rows. */
        USABLE,
        /** All renames are made. */
        RENAMED
    }

    static Fact ready(ObjectId id) {
        return new Fact(Type.READY, id);
    }

    static Fact usable(ObjectId id) {
        return new Fact(Type.USABLE, id);
    }

    static Fact released(ObjectId id) {
        return new Fact(Type.RELEASED, id);
    }

    /** Relations, indexes, sequences and types share one name space. */
    static Fact free(ObjectId id) {
        return new Fact(
                Type.FREE,
                switch (id.kind()) {
                    case VIEW, INDEX, SEQUENCE, TYPE -> id.withKind(Kind.TABLE);
                    default -> id;
                });
    }

    /** The table has no primary key. */
    static Fact keyless(Name table) {
        return new Fact(Type.FREE, ObjectId.member(Kind.CONSTRAINT, table, ""));
    }

    static Fact about(Type type, Name name) {
        return new Fact(type, ObjectId.of(Kind.TABLE, name));
    }

    /** Written out for speed, as in {@link ObjectId}. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Fact that && type == that.type && id.equals(that.id);
    }

    @Override
    public int hashCode() {
        return id.hashCode() * 31 + type.name().hashCode();
    }
}

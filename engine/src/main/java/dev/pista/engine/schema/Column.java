package dev.pista.engine.schema;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table.
 *
 * @param collation null when it is the type's own
 * @param notNull true also where a primary key, a serial, an identity or a parent implies it
 * @param notNullName the name of its {@code NOT NULL} constraint, unless that ends in {@code _not_null}
 * @param local whether the table itself declares it, rather than only inheriting it; never so in a partition
 */
public record Column(
        Name table,
        String name,
        TypeRef type,
        @Nullable Name collation,
        boolean notNull,
        @Nullable String notNullName,
        ColumnValue value,
        Tuning tuning,
        boolean local)
        implements TableMember {
    /**
     * Settings that leave the column's values as they are. Each is null or empty at its default.
     *
     * @param storage {@code PLAIN}, {@code MAIN}, {@code EXTERNAL} or {@code EXTENDED}; files may spell out the type's own
     * @param compression {@code pglz} or {@code lz4}
     * @param options such as {@code n_distinct}
     */
    public record Tuning(
            @Nullable String storage,
            @Nullable String compression,
            @Nullable Integer statistics,
            Options options,
            Options foreignOptions) {
        public static final Tuning DEFAULT = new Tuning(null, null, null, Options.NONE, Options.NONE);

        /** Written out for speed, as in {@link ObjectId}. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Tuning that
                    && Objects.equals(storage, that.storage)
                    && Objects.equals(compression, that.compression)
                    && Objects.equals(statistics, that.statistics)
                    && options.equals(that.options)
                    && foreignOptions.equals(that.foreignOptions);
        }
    }

    @Override
    public ObjectId id() {
        return ObjectId.member(Kind.COLUMN, table, name);
    }

    /** Its own {@code NOT NULL} constraint, if that has a chosen name and so can have a comment. */
    public Optional<ObjectId> notNullId() {
        return notNullName == null || !local
                ? Optional.empty()
                : Optional.of(ObjectId.member(Kind.CONSTRAINT, table, notNullName));
    }

    /** The same column in another table, as its own or as an inherited one. */
    public Column placed(Name otherTable, boolean own) {
        return new Column(otherTable, name, type, collation, notNull, notNullName, value, tuning, own);
    }

    public Column withValue(ColumnValue other) {
        return new Column(table, name, type, collation, notNull, notNullName, other, tuning, local);
    }

    public Column withType(TypeRef otherType, @Nullable Name otherCollation) {
        return new Column(table, name, otherType, otherCollation, notNull, notNullName, value, tuning, local);
    }

    public Column withNotNull(boolean other) {
        return new Column(table, name, type, collation, other, other ? notNullName : null, value, tuning, local);
    }

    public Column withTuning(Tuning other) {
        return new Column(table, name, type, collation, notNull, notNullName, value, other, local);
    }

    /** The default, if that is where its value comes from. */
    public @Nullable Expression defaultValue() {
        return value instanceof ColumnValue.Default given ? given.expression() : null;
    }
}

package dev.pista.engine.schema;

import static dev.pista.engine.text.Quoting.literal;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.text.Quoting;

/** Tells a serial column from one that merely reads a sequence. */
public final class Serials {
    private Serials() {}

    /** Whether the sequence is exactly what {@code serial}, {@code bigserial} or {@code smallserial} would make. */
    public static boolean isSerial(Sequence sequence, Schema schema) {
        return isShapedAsSerial(sequence, schema)
                && requireNonNull(schema.table(requireNonNull(sequence.owner()).parentName()))
                                .storage()
                                .unlogged()
                        == sequence.unlogged();
    }

    /** The same, except that only one of the sequence and its table may be unlogged. */
    static boolean isShapedAsSerial(Sequence sequence, Schema schema) {
        ObjectId owner = sequence.owner();
        return owner != null
                && schema.get(owner) instanceof Column column
                && column.notNull()
                && sequence.options().areDefault()
                && sequence.options().type().equals(column.type())
                && sequence.name()
                        .equals(column.table().sibling(GeneratedNames.of(owner.parent(), owner.name(), "seq")))
                && reads(column, sequence);
    }

    /** Whether the column's default is the sequence's next value, as the server prints it under any search path. */
    public static boolean reads(Column column, Sequence sequence) {
        String bare =
                "nextval(" + literal(Quoting.quoteLikeServer(sequence.name().name())) + "::regclass)";
        return column.value() instanceof ColumnValue.Default value
                && (value.expression().equals(sequence.nextValue())
                        || value.expression().sql().equals(bare));
    }

    /** The serial pseudo-type for an integer type. */
    public static String typeName(TypeRef type) {
        return type.isBuiltIn("smallint") ? "smallserial" : type.isBuiltIn("bigint") ? "bigserial" : "serial";
    }
}

package dev.pista.engine.plan.random;

/**
 * The types that the same expressions suit. Any of them can stand for a number from 1 to 6, so a row keeps a known value
 * through a change of type.
 */
enum Sort {
    NUMBER(
            "%s",
            "%s::integer", "integer", "bigint", "smallint", "numeric", "numeric(6)", "numeric(9)", "@amount", "@price"),
    TEXT(
            "'%s'",
            "%s::integer",
            "text",
            "varchar(9)",
            "varchar(20)",
            "varchar",
            "text COLLATE \"C\"",
            "text COLLATE @sorting",
            "@code"),
    CASELESS("'%s'", "%s::text::integer", "@citext"),
    ENUM("'%s'", "%s::text::integer", "@grade", "@grade", "@mark"),
    ARRAY("'{%s}'", "%s[1]::text::integer", "integer[]", "bigint[]", "text[]", "@grade[]", "@amount[]"),
    COMPOSITE(
            "json_populate_record(NULL::@pair, json_build_object(trim('\"' FROM '@x'), %s))",
            "(%s).@x::integer", "@pair"),
    RANGE("'[%s,9)'", "lower(%s)", "int4range", "@span"),
    TIME("'2020-01-0%s'", "extract(day FROM %s)::integer", "date", "timestamp", "timestamp(0)", "timestamptz");

    private final String literal;
    private final String reading;
    private final String types;

    Sort(String literal, String reading, String... types) {
        this.literal = literal;
        this.reading = reading;
        this.types = String.join(";", types);
    }

    /** The sort of a column. It differs between the schemas only where the values convert. */
    static Sort choose(Choices choices) {
        String shape = choices.fixed().maybe("shape", 0.3, "ARRAY", "ARRAY", "COMPOSITE", "COMPOSITE", "RANGE", "TIME");
        if (!shape.isEmpty()) {
            return valueOf(shape);
        }
        return choices.has("caseless", 0.01)
                ? CASELESS
                : choices.has("enum", 0.2) ? ENUM : choices.has("text", 0.4) ? TEXT : NUMBER;
    }

    String chooseType(Choices choices) {
        return choices.pick(name(), types.split(";", -1));
    }

    /** The value that stands for the number. */
    String literal(int number) {
        return literal.formatted(number);
    }

    /** The number that a column's value stands for. */
    String reading(String column) {
        return reading.formatted(column);
    }
}

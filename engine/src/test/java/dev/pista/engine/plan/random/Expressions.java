package dev.pista.engine.plan.random;

import dev.pista.engine.plan.random.Relation.Column;

/** Immutable expressions over one column, many of which use {@link SharedObjects}. */
final class Expressions {
    private Expressions() {}

    /** A positive number or null. The qualifier, such as {@code new.}, goes before the column. */
    static String number(Choices choices, String qualifier, Column column) {
        String name = qualifier + column.name();
        String plain = switch (column.sort()) {
            case NUMBER -> name;
            case TEXT ->
                choices.usually(
                                "of text",
                                "length(%s)",
                                0.25,
                                "(@levenshtein(%s, 'x') + 1)",
                                "(length(to_tsvector('@lookup', %s)) + 1)")
                        .formatted(name);
            case CASELESS -> "length(" + name + "::text)";
            case ENUM ->
                choices.pick(
                                "of enum",
                                "CASE WHEN %s::@grade = '1' THEN 1 ELSE 2 END",
                                "@rank_of(%s)",
                                "%s::@grade::@as_number")
                        .formatted(name);
            case ARRAY -> "cardinality(" + name + ")";
            case COMPOSITE -> "(" + name + ").@x";
            case RANGE -> "lower(" + name + ")";
            case TIME -> "CASE WHEN isfinite(" + name + ") THEN 1 ELSE 2 END";
        };
        String integer = column.sort() == Sort.NUMBER || column.sort() == Sort.COMPOSITE ? plain + "::integer" : plain;
        return switch (choices.number("operation", 8)) {
            case 1 -> plain + " + 1";
            case 2 -> plain + " * @one()";
            case 3 -> "@twice(" + integer + ")";
            case 4 -> "(" + integer + " @add 1)";
            case 5 -> "coalesce(" + plain + ", 1)";
            default -> plain;
        };
    }

    /** A condition that no row fails. */
    static String condition(Choices choices, String qualifier, Column column) {
        String name = qualifier + column.name();
        return switch (choices.number("condition", 5)) {
            case 0 -> name + " IS NOT NULL OR @one() > 0";
            case 1 -> comparison(choices, name, column.sort());
            default ->
                number(choices, qualifier, column) + choices.pick("bound", " > 0", " <> 0", " BETWEEN 0 AND 99999");
        };
    }

    private static String comparison(Choices choices, String name, Sort sort) {
        return switch (sort) {
            case NUMBER -> name + choices.pick("comparison", " <> 0", " NOT IN (0, -1)");
            case TEXT, CASELESS -> name + choices.pick("comparison", " <> ''", " NOT IN ('', '0')");
            case ENUM -> name + "::@grade IN ('1', '2', '3', '4', '5', '6')";
            case ARRAY -> name + " <> '{}'";
            case RANGE -> "NOT isempty(" + name + ")";
            case TIME -> "isfinite(" + name + ")";
            case COMPOSITE -> "(" + name + ").@x <> 0";
        };
    }
}

package dev.pista.engine.plan.random;

import dev.pista.engine.plan.random.Relation.Column;
import dev.pista.engine.plan.random.Script.Declared;

/** Writes an index on a table or a materialized view. */
final class Indexes {
    private Indexes() {}

    static void write(Script script, String key, Relation relation) {
        Choices choices = script.choices.of(key);
        Column column = relation.column(choices, "column");
        String id = relation.id().name();
        boolean unique = choices.has("unique", 0.25);
        String keys = switch (choices.number("keys", 7)) {
            case 1 -> column.name() + " DESC";
            case 2, 3 -> "(" + Expressions.number(choices, "", column) + " + 2)";
            case 4 ->
                choices.has("class", 0.4) ? "(" + id + "::integer + 1) @int_order" : column.name() + " NULLS FIRST";
            default -> column.name();
        };
        // A unique index on the id alone would compete with the table's key for its foreign keys.
        String method = unique || !keys.equals(column.name()) ? "" : method(choices, column.sort());
        String definition = " ON " + relation.name() + method + " (" + keys + (unique ? ", " + id : "") + ")"
                + (method.isEmpty()
                        ? choices.maybe("include", 0.12, " INCLUDE (" + id + ")")
                                + choices.maybe("storage", 0.1, " WITH (fillfactor = 50)")
                        : "")
                + (choices.has("partial", 0.25)
                        ? " WHERE "
                                + Expressions.condition(choices.of("where"), "", relation.column(choices, "filtered"))
                        : "");
        String create = "CREATE " + (unique ? "UNIQUE " : "") + "INDEX";
        if (choices.has("named", 0.6)) {
            String name = script.bareName(key, "INDEX on " + relation.key());
            String schema = relation.name().substring(0, relation.name().indexOf('.') + 1);
            script.declare(new Declared(key, "INDEX", schema + name), create + " " + name + definition);
        } else {
            script.add(create + definition);
        }
    }

    private static String method(Choices choices, Sort sort) {
        return !choices.has("method", 0.4)
                ? ""
                : switch (sort) {
                    case NUMBER, TIME -> " USING brin";
                    case TEXT, CASELESS -> " USING hash";
                    case ARRAY -> " USING gin";
                    case RANGE -> " USING gist";
                    case ENUM, COMPOSITE -> "";
                };
    }
}

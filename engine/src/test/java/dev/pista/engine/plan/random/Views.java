package dev.pista.engine.plan.random;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.plan.random.Relation.Column;
import dev.pista.engine.plan.random.Relation.Origin;
import dev.pista.engine.plan.random.Script.Declared;
import java.util.List;

/** Writes a view or a routine that reads the relations before it. */
final class Views {
    private record Query(String sql, List<Column> columns) {}

    private final Script script;
    private final String key;
    private final Choices choices;
    private final List<Table> tables;
    private final List<Relation> relations;
    private final Relation source;
    private final Column column;

    Views(Script script, String key, List<Table> tables, List<Relation> relations) {
        this.script = script;
        this.key = key;
        this.tables = tables;
        this.relations = relations;
        choices = script.choices.of(key);
        source = choices.among("source", relations, Relation::key);
        column = source.column(choices, "column");
    }

    Relation view() {
        Query query = query();
        boolean materialized = choices.has("materialized", 0.3);
        String name = materialized
                ? script.create(key, "MATERIALIZED VIEW", Tables.storage(choices) + " AS " + query.sql())
                : script.create(
                        key, "VIEW", choices.maybe("option", 0.12, " WITH (security_barrier)") + " AS " + query.sql());
        Relation view = new Relation(key, name, query.columns());
        Column shown = view.column(choices, "annotated");
        script.register(new Declared(key + " column", "COLUMN", name + "." + shown.name()));
        script.check("(SELECT count(*) >= 0 FROM " + name + ")");
        if (materialized && choices.has("index", 0.5)) {
            Indexes.write(script, key + "_index", view);
        } else if (!materialized && choices.has("member", 0.2)) {
            script.add(
                    switch (choices.number("member kind", 3)) {
                        case 0 ->
                            "CREATE TRIGGER instead INSTEAD OF INSERT ON " + name
                                    + " FOR EACH ROW EXECUTE FUNCTION @touch()";
                        case 1 -> "CREATE RULE keep AS ON DELETE TO " + name + " DO INSTEAD NOTHING";
                        default ->
                            "ALTER VIEW " + name + " ALTER " + shown.name() + " SET DEFAULT "
                                    + shown.sort().literal(1);
                    });
        }
        return view;
    }

    void procedure() {
        String query = "SELECT " + Expressions.number(choices, "", column) + " FROM " + source.name();
        String name = script.createRoutine(
                key,
                "PROCEDURE",
                "integer",
                "(" + choices.pick("parameter", "n integer", "m integer DEFAULT 1") + ") LANGUAGE sql "
                        + choices.pick("form", "BEGIN ATOMIC %s; END", "AS $$%s$$")
                                .formatted(query));
        if (choices.has("private", 0.3)) {
            script.add("REVOKE EXECUTE ON PROCEDURE " + name + " FROM PUBLIC");
        }
    }

    private Query query() {
        Column id = source.id();
        String from = " FROM " + source.name() + " s";
        String where = choices.has("filter", 0.3)
                ? " WHERE " + Expressions.condition(choices.of("where"), "s.", source.column(choices, "filtered"))
                : "";
        Column number = output("n", Sort.NUMBER);
        Column value = output("v", column.sort());
        String first = "SELECT s." + id.name() + ", ";
        return switch (choices.number("shape", 11)) {
            case 0 -> new Query(first + "s." + column.name() + " AS v" + from + where, List.of(id, value));
            case 1 -> new Query("SELECT " + allColumns() + from + where, source.columns());
            case 2 -> new Query("SELECT " + columnList() + from + where, source.columns());
            case 3 ->
                new Query(
                        first + Expressions.number(choices, "s.", column) + " AS n" + from + where,
                        List.of(id, number));
            case 4 -> join(first, from, where);
            case 5 ->
                new Query(
                        first + "@total((" + Expressions.number(choices, "s.", column) + ")::integer) AS n" + from
                                + where + " GROUP BY 1",
                        List.of(id, number));
            case 6 ->
                new Query(
                        first + "s." + column.name() + " AS v" + from + where + " GROUP BY " + grouping(),
                        List.of(id, value));
            case 7 -> new Query(first + reader() + "() AS n" + from + where, List.of(id, number));
            case 8 ->
                new Query(
                        first + "s." + column.name() + " AS v" + (hasFirmOrder() ? " FROM " + rows() + "() s" : from)
                                + where,
                        List.of(id, value));
            case 9 -> new Query(first + ofRow() + "(s) AS n" + from + where, List.of(id, number));
            default ->
                new Query(
                        "WITH w AS (SELECT " + columnList() + from + where + ") " + first + "s." + column.name()
                                + " AS v FROM w s",
                        List.of(id, value));
        };
    }

    private String columnList() {
        return source.columns().stream().map(Column::name).collect(joining(", "));
    }

    /** A generated column moves to the end if it is rebuilt, and the order of columns is not compared. */
    private String allColumns() {
        return hasFirmOrder() ? "*" : columnList();
    }

    private boolean hasFirmOrder() {
        return source.columns().stream().noneMatch(one -> one.key().endsWith("derived"));
    }

    private Query join(String first, String from, String where) {
        Relation other = choices.among("other", relations, Relation::key);
        Column shown = other.column(choices, "shown");
        return new Query(
                first + "o." + shown.name() + " AS v" + from + " JOIN " + other.name() + " o ON o."
                        + other.id().name() + " = s." + source.id().name() + where,
                List.of(source.id(), output("v", shown.sort())));
    }

    /** Beside a primary key the second column makes no difference to the query plan, so leaving it out is no change. */
    private String grouping() {
        boolean keyed = tables.stream()
                .anyMatch(
                        table -> table.relation().equals(source) && table.key().equals(Table.PRIMARY_KEY));
        boolean wasKeyed =
                !script.exchange(key + " keyed", String.valueOf(keyed)).equals("false");
        return column.equals(source.id()) || (keyed && wasKeyed) ? "1" : "1, 2";
    }

    private String reader() {
        Choices own = choices.of("reader");
        return script.createRoutine(
                key + "_count",
                "FUNCTION",
                "",
                "() RETURNS bigint STABLE" + SharedRoutines.path(own)
                        + SharedRoutines.body(
                                own, "(SELECT 1 + count(" + column.name() + ") FROM " + source.name() + ")"));
    }

    /** A parsed body keeps the old name of a renamed column as an alias, which means nothing there. */
    private String rows() {
        boolean renamed = source.columns().stream()
                .anyMatch(one -> !script.renaming(one.key()).isEmpty());
        String form = !renamed && choices.has("parsed rows", 0.5)
                ? "BEGIN ATOMIC %s; END"
                : "SET search_path = public AS $$%s$$";
        return script.createRoutine(
                key + "_rows",
                "FUNCTION",
                "",
                "() RETURNS SETOF " + source.name() + " STABLE LANGUAGE sql "
                        + form.formatted("SELECT * FROM " + source.name()));
    }

    private String ofRow() {
        Choices own = choices.of("of row");
        return script.createRoutine(
                key + "_of",
                "FUNCTION",
                source.name(),
                "(r " + source.name() + ") RETURNS numeric STABLE" + SharedRoutines.path(own)
                        + SharedRoutines.body(own, Expressions.number(own, "(r).", column)));
    }

    private Column output(String name, Sort sort) {
        return new Column(key + name, name, sort, Origin.PLAIN, false);
    }
}

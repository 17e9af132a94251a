package dev.pista.engine.plan.steps;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * A valid schema that follows from a set of named choices, so that a second one can differ in only some of them. Every
 * column can hold the value 1, which lets one row survive any change.
 */
final class RandomSchema {
    private static final int TABLES = 3;
    private static final int COLUMNS = 4;
    private static final List<String> RENAMEABLE = List.of("grade", "amount", "t0", "t1", "log", "c0", "c1", "note");

    private final Random random;
    private final Map<String, Integer> choices;
    private final Map<String, List<String>> earlierColumns;
    private final Set<String> renamed = new TreeSet<>();
    private final StringBuilder sql = new StringBuilder();
    private final Map<String, List<String>> columns = new LinkedHashMap<>();
    private final List<String> views = new ArrayList<>();

    RandomSchema(Random random) {
        this(random, new TreeMap<>(), Map.of());
    }

    private RandomSchema(Random random, Map<String, Integer> choices, Map<String, List<String>> earlierColumns) {
        this.random = random;
        this.choices = choices;
        this.earlierColumns = earlierColumns;
        if (!earlierColumns.isEmpty() && random.nextBoolean()) {
            RENAMEABLE.stream().filter(name -> random.nextInt(4) == 0).forEach(renamed::add);
        }
        addTypesAndRoutines();
        for (int table = 0; table < TABLES; table++) {
            if (table == 0 || often("t" + table)) {
                addTable("t" + table);
            }
        }
        addPartitionedTable();
        addViews();
        columns.forEach(this::addDependents);
    }

    /** Another schema, with about this share of the choices made anew, and perhaps with some names changed. */
    RandomSchema changed(double share) {
        Map<String, Integer> kept = new TreeMap<>(choices);
        kept.keySet().removeIf(choice -> random.nextDouble() < share);
        return new RandomSchema(random, kept, columns);
    }

    String sql() {
        return withNewNames(sql.toString());
    }

    /** By table, the columns that took a value in the schema that this one was changed from. */
    Map<String, List<String>> keptColumns() {
        Map<String, List<String>> kept = new LinkedHashMap<>();
        columns.forEach((table, names) -> kept.put(
                withNewNames(table),
                names.stream()
                        .filter(column -> hadColumn(table, column))
                        .map(this::withNewNames)
                        .toList()));
        return kept;
    }

    /** Gives each table one row of ones. */
    String rows() {
        return columns.entrySet().stream()
                .map(table -> "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE VALUES (%s);"
                        .formatted(
                                table.getKey(),
                                String.join(", ", table.getValue()),
                                String.join(
                                        ", ",
                                        Collections.nCopies(table.getValue().size(), "'1'"))))
                .collect(joining("\n"));
    }

    private void addTypesAndRoutines() {
        add(renaming("grade", true) + "CREATE TYPE grade AS ENUM ("
                + pick("grade", "'1'", "'1', '2'", "'0', '1', '2'", "'2', '1'") + ")");
        add(renaming("amount", true) + "CREATE DOMAIN amount AS " + pick("amount", "int", "int", "bigint", "numeric")
                + pick("amount default", "", " DEFAULT 1")
                + pick("amount check", "", " CHECK (VALUE > 0)", " CHECK (VALUE BETWEEN 0 AND 9)"));
        add("CREATE FUNCTION one() RETURNS " + pick("one type", "int", "int", "bigint") + " LANGUAGE sql IMMUTABLE "
                + pick("one body", "AS 'SELECT 1'", "RETURN 1", "RETURN 2 - 1"));
        add("CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN " + pick("touch", "", "NULL; ")
                + "RETURN new; END'");
    }

    private void addTable(String table) {
        List<String> names = new ArrayList<>(List.of("id"));
        List<String> elements = new ArrayList<>();
        elements.add(
                "id " + pick(table + " id", "int", "bigint", "serial", "bigserial", "int GENERATED ALWAYS AS IDENTITY")
                        + " PRIMARY KEY");
        for (int number = 0; number < COLUMNS; number++) {
            String column = "c" + number;
            if (often(table + column)) {
                names.add(column);
                elements.add(renaming(column, hadColumn(table, column)) + column + " "
                        + columnDefinition(table + column, column));
            }
        }
        for (String target : columns.keySet()) {
            if (often(table + target)) {
                names.add(target + "_id");
                elements.add(target + "_id int"
                        + pick(
                                table + target + " key",
                                "",
                                " REFERENCES " + target,
                                " REFERENCES " + target + " ON DELETE CASCADE",
                                " REFERENCES " + target + " DEFERRABLE"));
            }
        }
        if (rarely(table + " generated")) {
            elements.add("derived bigint GENERATED ALWAYS AS (" + pick(table + " derived", "id + 1", "id * one()")
                    + ") STORED");
        }
        add(renaming(table, hadColumn(table, "id")) + "CREATE TABLE " + table + " (" + String.join(", ", elements) + ")"
                + pick(table + " storage", "", "", " WITH (fillfactor = 70)"));
        columns.put(table, names);
        names.forEach(column -> addMembers(table, column));
    }

    private String columnDefinition(String key, String column) {
        String type = pick(key + " type", "int", "bigint", "numeric(5)", "text", "varchar(9)", "grade", "amount");
        // A check that survives a change between number types would print a quoted 1 in another way than a new one.
        String one = Set.of("text", "varchar(9)", "grade").contains(type) ? "'1'" : "1";
        return type
                + pick(key + " value", "", "", " DEFAULT '1'", " NOT NULL DEFAULT '1'")
                + pick(
                        key + " constraint",
                        "",
                        "",
                        " UNIQUE",
                        " CHECK (" + column + " IS NOT NULL OR id > 0)",
                        " CHECK (" + column + " = " + one + " OR one() > 0)");
    }

    private void addMembers(String table, String column) {
        String key = table + "_" + column;
        if (rarely(key + " index")) {
            add("CREATE INDEX " + pick(key + " index name", "", key + "_lookup") + " ON " + table
                    + pick(
                                    key + " keys",
                                    " (%s)",
                                    " (%s DESC, id)",
                                    " (id) WHERE %s IS NOT NULL",
                                    " ((%s IS NULL))",
                                    " (id) INCLUDE (%s)")
                            .formatted(column));
        }
        if (rarely(key + " comment")) {
            add("COMMENT ON COLUMN " + table + "." + column + " IS " + pick(key + " text", "'one'", "'it''s two'"));
        }
        if (rarely(key + " trigger")) {
            add("CREATE TRIGGER " + key + " BEFORE UPDATE" + pick(key + " event", "", " OF " + column) + " ON " + table
                    + " FOR EACH ROW" + pick(key + " when", "", " WHEN (new." + column + " IS NULL)")
                    + " EXECUTE FUNCTION touch()");
        }
        if (rarely(key + " policy")) {
            add("CREATE POLICY " + key + " ON " + table + pick(key + " command", "", " FOR SELECT") + " USING ("
                    + column + pick(key + " using", " IS NULL)", " IS NOT NULL AND one() = 1)"));
        }
    }

    private void addPartitionedTable() {
        if (!often("log")) {
            return;
        }
        boolean existed = hadColumn("log", "id");
        add(renaming("log", existed) + "CREATE TABLE log (id int NOT NULL, " + renaming("note", existed) + "note "
                + pick("log note", "text", "varchar(9)", "text DEFAULT '1'")
                + pick("log key", "", ", PRIMARY KEY (id)", ", CHECK (id > 0)", ", FOREIGN KEY (id) REFERENCES t0")
                + ") PARTITION BY RANGE (id)");
        add("CREATE TABLE log_low PARTITION OF log FOR VALUES FROM (0) TO (" + pick("log bound", "10", "20") + ")");
        if (often("log rest")) {
            add("CREATE TABLE log_rest PARTITION OF log "
                    + pick("log rest bound", "DEFAULT", "FOR VALUES FROM (20) TO (MAXVALUE)"));
        }
        if (often("log index")) {
            add("CREATE INDEX log_notes ON log " + pick("log index keys", "(note)", "(note, id)"));
        }
        columns.put("log", List.of("id", "note"));
    }

    private void addViews() {
        columns.forEach((table, names) -> {
            if (often(table + " view")) {
                String shown = pick(
                        table + " shown",
                        String.join(", ", names),
                        "id",
                        "id, " + names.get(names.size() - 1) + " AS other",
                        "id, one()");
                addView(
                        table + "_view",
                        "SELECT " + shown + " FROM " + table + pick(table + " filter", "", " WHERE id IN (1, 2)"));
            }
        });
        for (String view : List.copyOf(views)) {
            if (rarely(view + " stacked")) {
                addView(view + "_top", "SELECT id FROM " + view + " JOIN t0 USING (id)");
            }
        }
    }

    /** The rarer things that stand in the way when a table's last column changes. */
    private void addDependents(String table, List<String> names) {
        String column = names.get(names.size() - 1);
        if (rarely(table + " reader")) {
            add("CREATE FUNCTION " + table + "_count() RETURNS bigint LANGUAGE sql RETURN (SELECT count("
                    + pick(table + " counted", "id", column) + ") FROM " + table + ")");
            addView(table + "_total", "SELECT " + table + "_count() AS id");
        }
        if (rarely(table + " statistics") && !column.equals("id")) {
            add("CREATE STATISTICS " + table + "_pairs" + pick(table + " kinds", "", " (ndistinct)") + " ON id, "
                    + column + " FROM " + table);
        }
        if (rarely(table + " rule")) {
            add("CREATE RULE keep AS ON DELETE TO " + table + " WHERE old." + column + " IS NULL DO INSTEAD NOTHING");
        }
        if (rarely(table + " column grant")) {
            add("GRANT SELECT" + pick(table + " granted", "", " (" + column + ")") + " ON " + table + " TO pg_monitor");
        }
        if (rarely(table + " grouped") && !table.equals("log")) {
            addView(table + "_groups", "SELECT id, " + column + " AS last, count(*) FROM " + table + " GROUP BY id");
        }
        if (rarely(table + " child") && !table.equals("log")) {
            add("CREATE TABLE " + table + "_child (" + pick(table + " own", "", "extra int", "CHECK (id > 0)")
                    + ") INHERITS (" + table + ")");
        }
    }

    private void addView(String view, String query) {
        boolean materialized = rarely(view + " materialized");
        add("CREATE " + (materialized ? "MATERIALIZED " : "") + "VIEW " + view + " AS " + query);
        if (materialized && often(view + " index")) {
            add("CREATE INDEX ON " + view + " (id)");
        }
        if (rarely(view + " grant")) {
            add("GRANT SELECT ON " + view + " TO pg_monitor");
        }
        views.add(view);
    }

    private boolean hadColumn(String table, String column) {
        return earlierColumns.getOrDefault(table, List.of()).contains(column);
    }

    /** The old name is quoted, which keeps it from being replaced. */
    private String renaming(String name, boolean existed) {
        return existed && renamed.contains(name) ? "\n-- pista:renamed-from \"" + name + "\"\n" : "";
    }

    private String withNewNames(String text) {
        return Pattern.compile("\"?\\w+")
                .matcher(text)
                .replaceAll(word -> renamed.contains(word.group()) ? "new_$0" : "$0");
    }

    private void add(String statement) {
        sql.append(statement).append(";\n");
    }

    private String pick(String choice, String... options) {
        return options[choose(choice, options.length)];
    }

    private boolean often(String choice) {
        return choose(choice, 4) > 0;
    }

    private boolean rarely(String choice) {
        return choose(choice, 4) == 0;
    }

    private int choose(String choice, int options) {
        return choices.computeIfAbsent(choice, key -> random.nextInt(options));
    }
}

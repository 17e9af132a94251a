package dev.pista.engine.plan.random;

import dev.pista.engine.plan.random.Relation.Column;
import dev.pista.engine.plan.random.Relation.Origin;
import java.util.ArrayList;
import java.util.List;

/** Writes a whole schema. It is small, so that a pair is quick to judge and its changes meet in the same objects. */
record RandomSchema(Script script) {
    void write() {
        Choices choices = script.choices;
        Annotations annotations = new Annotations(script);
        annotations.defaultPrivileges("early default privileges");
        List<Table> tables = new ArrayList<>(List.of(Tables.write(script, "t")));
        if (choices.has("u", 0.35)) {
            tables.add(Tables.write(script, "u"));
        }
        tables.forEach(table -> new TableMembers(script, table, tables).write());
        List<Relation> relations =
                new ArrayList<>(tables.stream().map(Table::relation).toList());
        for (String key : List.of("v", "w")) {
            if (choices.has(key, key.equals("v") ? 0.5 : 0.25)) {
                relations.add(new Views(script, key, tables, List.copyOf(relations)).view());
            }
        }
        if (choices.has("job", 0.06)) {
            new Views(script, "job", tables, relations).procedure();
        }
        if (choices.has("typed", 0.04)) {
            typedTable();
        }
        if (choices.has("outside", 0.04)) {
            foreignTable(choices.of("outside"));
        }
        if (choices.has("feed", 0.1)) {
            publication(choices.of("feed"), tables);
        }
        if (choices.has("watch", 0.03)) {
            eventTrigger(choices.of("watch"));
        }
        if (choices.has("unused", 0.15)) {
            script.expand(choices.pick(
                    "unused object",
                    "@grade",
                    "@price",
                    "@pair",
                    "@span",
                    "@twice",
                    "@total",
                    "@as_number",
                    "@int_order",
                    "@lookup",
                    "@counter",
                    "@sorting"));
        }
        annotations.write();
        annotations.defaultPrivileges("late default privileges");
    }

    private void typedTable() {
        String name = script.create("typed", "TABLE", " OF @pair");
        script.addData("INSERT INTO " + name + " (@x) VALUES (4)");
        if (script.existed("typed")) {
            script.check("(SELECT @x = 4 FROM " + name + ")");
        }
    }

    private void foreignTable(Choices choices) {
        script.create(
                "outside",
                "FOREIGN TABLE",
                " (id integer" + choices.maybe("not null", 0.3, " NOT NULL")
                        + choices.maybe(
                                "column", 0.7, ", a text", ", a @grade", ", a @amount", ", a text OPTIONS (b '1')")
                        + ") SERVER @remote" + SharedObjects.options(choices));
    }

    private void publication(Choices choices, List<Table> tables) {
        Table table = choices.among("table", tables, one -> one.relation().key());
        Relation plain = table.relation().upTo(Origin.PLAIN);
        Column column = plain.column(choices, "column");
        String id = plain.id().name();
        String narrowing = script.version < 15 || table.partitioned()
                ? ""
                : choices.maybe("list", 0.4, " (" + id + (column.equals(plain.id()) ? "" : ", " + column.name()) + ")")
                        + choices.maybe("filter", 0.4, " WHERE (" + id + " > 0)");
        String what = table.unlogged()
                ? ""
                : choices.usually("scope", " FOR TABLE " + table.name() + narrowing, 0.2, "", " FOR ALL TABLES");
        script.createGlobal(
                "feed",
                "PUBLICATION",
                what
                        + choices.maybe(
                                "option", 0.3, " WITH (publish = 'insert')", " WITH (publish_via_partition_root)"));
    }

    private void eventTrigger(Choices choices) {
        String function = script.createRoutine(
                "on_ddl",
                "FUNCTION",
                "",
                "() RETURNS event_trigger LANGUAGE plpgsql AS $$BEGIN " + choices.maybe("body", 0.5, "NULL; ")
                        + "END$$");
        script.createGlobal(
                "watch",
                "EVENT TRIGGER",
                " ON "
                        + choices.pick(
                                "event", "ddl_command_end", "sql_drop", "ddl_command_start WHEN TAG IN ('ALTER TABLE')")
                        + " EXECUTE FUNCTION " + function + "()");
    }
}

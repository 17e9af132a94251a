package dev.pista.engine.plan.random;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.plan.random.Relation.Column;
import dev.pista.engine.plan.random.Relation.Origin;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The columns of one table: how they are declared, what they hold at first, and what they must hold in the end. */
final class Columns {
    /**
     * One column.
     *
     * @param copy as much of the definition as a child or a partition needs
     * @param value its value in the row with an id; null if it is generated
     * @param expected the number that it must stand for in the row with an id, as SQL; null if that is not known
     */
    private record Entry(
            Column column,
            String directives,
            String definition,
            String copy,
            @Nullable IntFunction<String> value,
            @Nullable IntFunction<String> expected) {}

    private final Script script;
    private final String table;
    private final List<Entry> entries = new ArrayList<>();
    /** What else must hold for every row. */
    private final List<String> invariants = new ArrayList<>();

    /** Whether the id has a sequence of its own. */
    private boolean counts;

    Columns(Script script, String table, boolean partitioned) {
        this.script = script;
        this.table = table;
        Choices choices = script.choices.of(table);
        addId(choices.of("id"), partitioned);
        for (int slot = 0; slot < 3; slot++) {
            String key = table + "abc".charAt(slot);
            if (script.choices.has(key, 0.85 - 0.3 * slot)) {
                addValue(key, slot);
            }
        }
        if (choices.has("ref", 0.35)) {
            addReference(table + "ref");
        }
        if (choices.has("derived", 0.25)) {
            addDerived(table + "derived");
        }
        // A plan adds a column at the end, wherever the file has it.
        entries.sort(Comparator.comparing(entry -> script.isAdded(entry.column().key())));
    }

    List<Column> all() {
        return entries.stream().map(Entry::column).toList();
    }

    List<String> definitions() {
        return entries.stream()
                .map(entry -> entry.directives() + entry.column().name() + " " + entry.definition())
                .toList();
    }

    /** The same columns for a table that is, or may become, a child or a partition. */
    List<String> copies(boolean withAdded) {
        return entries.stream()
                .filter(entry -> withAdded || !script.isAdded(entry.column().key()))
                .map(entry -> entry.directives() + entry.column().name() + " " + entry.copy())
                .toList();
    }

    void insert(String target, List<Integer> ids) {
        List<Entry> given =
                entries.stream().filter(entry -> entry.value() != null).toList();
        script.addData("INSERT INTO " + target + " ("
                + given.stream().map(entry -> entry.column().name()).collect(joining(", "))
                + ")" + (counts ? " OVERRIDING SYSTEM VALUE" : "") + " VALUES "
                + ids.stream()
                        .map(id -> given.stream()
                                .map(entry -> entry.value().apply(id))
                                .collect(joining(", ", "(", ")")))
                        .collect(joining(", ")));
    }

    /** Has the id's sequence, if there is one, stand behind the rows. One of its own must still do so in the end. */
    void advanceSequence(String target, int lastId) {
        if (entries.get(0).definition().contains("@counter")) {
            script.addData("SELECT setval('@counter', " + lastId + ")");
        }
        if (counts) {
            String sequence = "pg_get_serial_sequence('%s', '%s')"
                    .formatted(target, all().get(0).name().replace("\"", ""));
            script.addData("SELECT setval(" + sequence + ", " + lastId + ")");
            if (script.existed(table)) {
                script.check("nextval(" + sequence + ") > " + lastId);
            }
        }
    }

    /** The relation must hold just these rows, with the values that they had or were to get. */
    void expect(String source, List<Integer> ids) {
        List<Entry> known =
                entries.stream().filter(entry -> entry.expected() != null).toList();
        script.check("(SELECT count(*) = " + ids.size() + " AND bool_and(("
                + known.stream()
                        .map(entry ->
                                entry.column().sort().reading(entry.column().name()))
                        .collect(joining(", "))
                + ") IN ("
                + ids.stream()
                        .map(id -> known.stream()
                                .map(entry -> entry.expected().apply(id))
                                .collect(joining(", ", "(", ")")))
                        .collect(joining(", "))
                + ") IS TRUE) AND count(DISTINCT " + all().get(0).name() + ") = count(*) FROM " + source + ")");
        invariants.forEach(invariant -> script.check("(SELECT bool_and(" + invariant + ") FROM " + source + ")"));
    }

    private void addId(Choices choices, boolean partitioned) {
        boolean big = (partitioned ? choices.calm() : choices).has("big", 0.4);
        String type = big ? "bigint" : "integer";
        String source = choices.maybe(
                "source",
                0.4,
                "serial",
                " GENERATED ALWAYS AS IDENTITY",
                " GENERATED BY DEFAULT AS IDENTITY (INCREMENT 2)",
                " DEFAULT nextval('@counter')");
        counts = !source.isEmpty() && !source.contains("@");
        Column column = column(table + "id", Sort.NUMBER, Origin.PLAIN, true);
        String own = source.equals("serial") ? (big ? "bigserial" : "serial") : type + " NOT NULL" + source;
        entries.add(new Entry(
                column, script.renaming(column.key()), own, type + " NOT NULL", String::valueOf, String::valueOf));
    }

    /** Whether the first columns of all tables are alike, so that one can refer to another. */
    static boolean haveTwins(Script script) {
        return script.choices.fixed().has("twins", 0.4);
    }

    private void addValue(String key, int slot) {
        boolean twin = slot == 0 && haveTwins(script);
        Choices choices = script.choices.of(twin ? "twin" : key);
        Sort sort = Sort.choose(choices);
        // PostgreSQL has no foreign key on a domain over an enum.
        String type = twin && sort == Sort.ENUM ? "@grade" : sort.chooseType(choices);
        boolean added = script.existed(table) && script.isAdded(key);
        Column column = column(key, sort, Origin.PLAIN, !added);
        String directives = script.renaming(key);
        String fallback = choices.has("default", 0.35) ? defaultValue(choices, sort) : "";
        boolean notNull = choices.has("not null", 0.3);
        IntUnaryOperator number = id -> 1 + (id + 2 * slot) % 6;
        IntFunction<String> expected = id -> String.valueOf(number.applyAsInt(id));
        String oldType = script.exchange(key, sort == Sort.NUMBER && !type.contains("@") ? type : "");
        if (added && notNull && fallback.isEmpty()) {
            boolean fromId = sort == Sort.NUMBER && choices.has("backfill reads", 0.5);
            directives += script.directive("backfill " + (fromId ? all().get(0).name() : sort.literal(3)));
            expected = id -> fromId ? String.valueOf(id) : "3";
        } else if (added) {
            expected = fallback.equals(sort.literal(1)) ? id -> "1" : null;
        } else if (sort == Sort.NUMBER && !oldType.isEmpty() && !oldType.equals(type) && choices.has("using", 0.3)) {
            directives +=
                    script.directive("retype-from " + oldType) + script.directive("retype-using 7 - " + column.name());
            expected = id -> String.valueOf(7 - number.applyAsInt(id));
        }
        String definition = type + (notNull ? " NOT NULL" : "") + (fallback.isEmpty() ? "" : " DEFAULT " + fallback);
        entries.add(new Entry(
                column, directives, definition, definition, id -> sort.literal(number.applyAsInt(id)), expected));
    }

    private static String defaultValue(Choices choices, Sort sort) {
        String literal = sort.literal(1);
        return switch (sort) {
            case NUMBER -> choices.pick("number default", literal, "@one()", "@twice(2)", "nextval('@counter')");
            case TEXT -> choices.pick("text default", literal, "@one()::text", "(1 + floor(random()))::text");
            case ENUM -> choices.pick("enum default", literal, "@best()");
            default -> literal;
        };
    }

    /** It holds ids, so that it can refer to any table that has rows. */
    private void addReference(String key) {
        boolean existed = script.existed(key);
        Column column = column(key, Sort.NUMBER, Origin.PLAIN, false);
        IntFunction<String> value = id -> id == 2 ? "2" : "1";
        String type = script.choices.of(key).pick("type", "integer", "bigint");
        entries.add(new Entry(column, script.renaming(key), type, type, value, existed ? value : null));
    }

    /** A generated column, or a plain one with the values that the simplest expression gives. */
    private void addDerived(String key) {
        Choices choices = script.choices.of(key);
        String id = all().get(0).name();
        Origin origin = choices.has("plain", 0.2)
                ? Origin.PLAIN
                : choices.has("virtual", 0.2) && script.version >= 18 ? Origin.VIRTUAL : Origin.STORED;
        boolean simple = origin != Origin.STORED || !choices.has("elaborate", 0.7);
        String expression = simple
                ? id + " + 100"
                : Expressions.number(choices, "", new Relation(table, table, all()).column(choices, "source"));
        boolean wasSimple = script.exchange(key, String.valueOf(simple)).equals("true");
        String type = choices.pick("type", "bigint", "integer", "numeric");
        Column column = column(key, Sort.NUMBER, origin, false);
        IntFunction<String> plain = row -> String.valueOf(row + 100);
        String generated = type + " GENERATED ALWAYS AS (" + expression + ") " + origin;
        entries.add(
                origin == Origin.PLAIN
                        ? new Entry(column, script.renaming(key), type, type, plain, wasSimple ? plain : null)
                        : new Entry(column, script.renaming(key), generated, generated, null, simple ? plain : null));
        if (!simple) {
            invariants.add(column.name() + " IS NOT DISTINCT FROM (" + expression + ")");
        }
    }

    private Column column(String key, Sort sort, Origin origin, boolean distinct) {
        return new Column(key, script.bareName(key, "COLUMN"), sort, origin, distinct);
    }
}

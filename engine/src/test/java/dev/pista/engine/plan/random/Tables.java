package dev.pista.engine.plan.random;

import dev.pista.engine.plan.random.Relation.Column;
import dev.pista.engine.plan.random.Script.Declared;
import java.util.ArrayList;
import java.util.List;

/** Writes one table with its partitions or its child, and its rows. */
final class Tables {
    private static final List<Integer> IDS = List.of(1, 2, 11);
    private static final List<Integer> CHILD_IDS = List.of(9);

    private final Script script;
    private final String key;
    private final Choices choices;
    private final boolean partitionable;
    private final String strategy;
    private final Columns columns;
    private final String name;
    private Table.Growth growth = Table.Growth.NONE;

    private Tables(Script script, String key) {
        this.script = script;
        this.key = key;
        choices = script.choices.of(key);
        // An inheritance child's rows would move into a table that becomes partitioned, so a table has only one of the
        // two.
        partitionable = choices.fixed().has("partitionable", 0.3);
        strategy = partitionable ? choices.calm().maybe("strategy", 0.7, "RANGE", "RANGE", "LIST", "HASH") : "";
        columns = new Columns(script, key, !strategy.isEmpty());
        name = script.qualifiedName(key, "TABLE");
    }

    static Table write(Script script, String key) {
        return new Tables(script, key).write();
    }

    private Table write() {
        boolean partitioned = !strategy.isEmpty();
        boolean unlogged = !partitioned && choices.has("unlogged", 0.06);
        String unique = choices.usually("key", Table.PRIMARY_KEY, 0.35, "", "UNIQUE");
        List<String> elements = new ArrayList<>(columns.definitions());
        if (!unique.isEmpty()) {
            elements.add(unique + " (" + id() + ")");
        }
        script.declare(
                new Declared(key, "TABLE", name),
                "CREATE " + (unlogged ? "UNLOGGED " : "") + "TABLE " + name + " (" + String.join(", ", elements) + ")"
                        + (partitioned ? " PARTITION BY " + strategy + " (" + id() + ")" : storage(choices)));
        columns.all()
                .forEach(column -> script.register(new Declared(column.key(), "COLUMN", name + "." + column.name())));
        if (partitioned) {
            addPartitions();
        } else if (!partitionable && choices.has("child", 0.15)) {
            addChild(key + "_child");
        }
        if (script.declared().stream()
                .anyMatch(object -> object.key().startsWith(key + "_") && script.isAdded(object.key()))) {
            growth = Table.Growth.NEW_CHILD;
        }
        columns.insert(name, IDS);
        columns.advanceSequence(name, IDS.get(IDS.size() - 1));
        if (script.existed(key)) {
            columns.expect((partitioned ? "" : "ONLY ") + name, IDS);
        }
        return new Table(new Relation(key, name, columns.all()), partitioned, unlogged, growth, unique);
    }

    /** Whatever the bounds are, each row stays in its partition. */
    private void addPartitions() {
        switch (strategy) {
            case "RANGE" -> {
                addPartition("low", "FOR VALUES FROM (0) TO (5)", "FOR VALUES FROM (MINVALUE) TO (10)");
                addPartition("high", "FOR VALUES FROM (10) TO (20)", "FOR VALUES FROM (10) TO (50)", "DEFAULT");
                addSpare("FOR VALUES FROM (100) TO (200)");
            }
            case "LIST" -> {
                addPartition("low", "FOR VALUES IN (1, 2)", "FOR VALUES IN (1, 2, 3)");
                addPartition("high", "FOR VALUES IN (11)", "DEFAULT");
                addSpare("FOR VALUES IN (100)");
            }
            default -> {
                addPartition("low", "FOR VALUES WITH (MODULUS 2, REMAINDER 0)");
                addPartition("high", "FOR VALUES WITH (MODULUS 2, REMAINDER 1)");
            }
        }
    }

    private void addPartition(String part, String... bounds) {
        String partKey = key + "_" + part;
        Choices own = script.choices.of(partKey);
        boolean divided = own.calm().has("divided", 0.1);
        // ATTACH PARTITION does not pass an identity on to the partitions of a partition.
        String bound = divided || bounds.length == 1 ? bounds[0] : own.pick(strategy, bounds);
        if (divided) {
            String middle = script.create(
                    partKey, "TABLE", " PARTITION OF " + name + " " + bound + " PARTITION BY HASH (" + id() + ")");
            script.create(
                    partKey + "_all", "TABLE", " PARTITION OF " + middle + " FOR VALUES WITH (MODULUS 1, REMAINDER 0)");
        } else {
            addOwnMembers(
                    partKey, script.create(partKey, "TABLE", " PARTITION OF " + name + " " + bound + storage(own)));
        }
    }

    /** An empty partition, which may also be a table of its own. */
    private void addSpare(String bound) {
        String spare = key + "_spare";
        if (!choices.has("spare", 0.4)) {
            return;
        }
        if (choices.has("spare detached", 0.35)) {
            script.create(spare, "TABLE", " (" + String.join(", ", columns.copies(true)) + ")");
        } else {
            script.create(spare, "TABLE", " PARTITION OF " + name + " " + bound);
        }
    }

    /** PostgreSQL cannot make a child's own column an inherited one, so only a child that repeats them all comes and goes. */
    private void addChild(String childKey) {
        Choices own = script.choices.of(childKey);
        boolean repeats = own.fixed().has("repeats", 0.3);
        boolean inherits = !repeats || !own.has("alone", 0.4);
        String inherited = script.exchange(childKey, String.valueOf(inherits));
        boolean stays = inherits && inherited.equals("true");
        if (inherits && inherited.equals("false")) {
            growth = Table.Growth.ADOPTION;
        }
        List<String> elements = new ArrayList<>(repeats ? columns.copies(!stays) : List.of());
        if (own.has("extra", 0.4)) {
            elements.add("extra " + own.pick("extra type", "integer", "text"));
        }
        String child = script.create(
                childKey,
                "TABLE",
                " (" + String.join(", ", elements) + ")" + (inherits ? " INHERITS (" + name + ")" : ""));
        columns.insert(child, CHILD_IDS);
        if (script.existed(childKey)) {
            columns.expect(child, CHILD_IDS);
        }
        addOwnMembers(childKey, child);
    }

    private void addOwnMembers(String childKey, String child) {
        Choices own = script.choices.of(childKey);
        if (own.has("member", 0.2)) {
            Column column = new Relation(key, name, columns.all())
                    .upTo(Relation.Origin.STORED)
                    .column(own, "column");
            script.add(
                    own.has("check", 0.5)
                            ? "ALTER TABLE " + child + " ADD CONSTRAINT " + childKey + "_ok CHECK ("
                                    + Expressions.condition(own, "", column) + ")"
                            : "CREATE INDEX " + childKey + "_own ON " + child + " (" + column.name() + ") WHERE " + id()
                                    + " <> 77");
        }
    }

    private String id() {
        return columns.all().get(0).name();
    }

    static String storage(Choices choices) {
        return choices.maybe(
                "storage", 0.1, " WITH (fillfactor = 70)", " WITH (fillfactor = 80, autovacuum_enabled = false)");
    }
}

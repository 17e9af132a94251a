package dev.pista.engine.plan.random;

import dev.pista.engine.plan.random.Relation.Column;
import dev.pista.engine.plan.random.Relation.Origin;
import dev.pista.engine.plan.random.Script.Declared;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the constraints, triggers and other objects of one table, once all the tables are there. */
final class TableMembers {
    private final Script script;
    private final Table table;
    private final List<Table> tables;
    private final Relation stored;
    private final Relation plain;
    private final Choices choices;

    TableMembers(Script script, Table table, List<Table> tables) {
        this.script = script;
        this.table = table;
        this.tables = tables;
        stored = table.relation().upTo(Origin.STORED);
        plain = table.relation().upTo(Origin.PLAIN);
        choices = script.choices.of(stored.key());
    }

    private interface Member {
        void write(String key, Choices own);
    }

    void write() {
        perhaps("check", 0.35, this::check);
        perhaps("unique", 0.22, this::unique);
        perhaps("exclusion", 0.05, this::exclusion);
        perhaps("foreign", 0.8, this::foreignKey);
        if (Columns.haveTwins(script)) {
            perhaps("twin", 0.6, this::foreignKeyToTwin);
        }
        perhaps("index", 0.4, (key, own) -> Indexes.write(script, key, stored));
        // On partitions, the names of two like indexes' copies would depend on which is built first.
        if (!table.partitioned()) {
            perhaps("index2", 0.12, (key, own) -> Indexes.write(script, key, stored));
        }
        perhaps("statistics", 0.1, this::statistics);
        perhaps("trigger", 0.17, this::trigger);
        perhaps("rule", 0.07, this::rule);
        perhaps("policy", 0.15, this::policy);
        perhaps("setting", 0.15, this::setting);
        perhaps("tuning", 0.1, this::columnSetting);
        perhaps("sequence", 0.05, this::ownedSequence);
    }

    private void perhaps(String suffix, double probability, Member member) {
        String key = stored.key() + "_" + suffix;
        if (choices.has(suffix, probability)) {
            member.write(key, script.choices.of(key));
        }
    }

    private void check(String key, Choices own) {
        Column column = stored.column(own, "column");
        // A table that becomes a child needs its parent's checks as its own, and they stay its own.
        String trait = table.growth() == Table.Growth.ADOPTION
                ? " NO INHERIT"
                : own.maybe("trait", 0.2, " NOT VALID", " NO INHERIT");
        // A new child's copy of a check is valid if the child comes second, and a plan need not keep that order.
        boolean unfit = trait.contains("INHERIT") ? table.partitioned() : table.growth() == Table.Growth.NEW_CHILD;
        constraint(key, own, "CHECK (" + Expressions.condition(own, "", column) + ")" + (unfit ? "" : trait));
    }

    private void unique(String key, Choices own) {
        Column column = stored.column(own, "column");
        if (column.equals(stored.id())) {
            return;
        }
        boolean alone = column.distinct() && !table.partitioned() && !own.has("with id", 0.3);
        constraint(
                key,
                own,
                "UNIQUE (" + column.name() + (alone ? "" : ", " + stored.id().name()) + ")"
                        + own.maybe(
                                "trait",
                                0.3,
                                " DEFERRABLE",
                                " DEFERRABLE INITIALLY DEFERRED",
                                " WITH (fillfactor = 60)",
                                " INCLUDE (" + stored.id().name() + ")"));
    }

    private void exclusion(String key, Choices own) {
        if (!table.partitioned()) {
            constraint(
                    key,
                    own,
                    "EXCLUDE (" + stored.id().name() + " WITH =)"
                            + (own.has("partial", 0.6)
                                    ? " WHERE (" + Expressions.condition(own, "", stored.column(own, "column")) + ")"
                                    : ""));
        }
    }

    /** A table that has rows can refer only to one that has them too. */
    private void foreignKey(String key, Choices own) {
        String source = stored.key() + "ref";
        List<Table> targets = tables.stream()
                .filter(target -> !target.key().isEmpty() && (table.unlogged() || !target.unlogged()))
                .filter(target -> !script.existed(source)
                        || script.existed(target.relation().key()))
                .toList();
        Column column = plain.columns().stream()
                .filter(one -> one.key().equals(source))
                .findFirst()
                .orElse(null);
        if (column == null || targets.isEmpty()) {
            return;
        }
        Table target = own.among("target", targets, one -> one.relation().key());
        String trait = own.maybe(
                "trait",
                0.5,
                " ON DELETE CASCADE",
                " ON UPDATE SET NULL",
                " DEFERRABLE INITIALLY DEFERRED",
                " MATCH FULL",
                " NOT VALID");
        constraint(
                key,
                own,
                "FOREIGN KEY (" + column.name() + ") REFERENCES " + target.name() + " ("
                        + target.relation().id().name() + ")"
                        + (table.partitioned() && trait.contains("VALID") ? "" : trait));
    }

    /** Both ends of this foreign key change their type together, and to any type. */
    private void foreignKeyToTwin(String key, Choices own) {
        Table target = tables.get(0);
        Column from = twin(table);
        Column to = twin(target);
        if (from != null
                && to != null
                && !table.equals(target)
                && !target.partitioned()
                && (table.unlogged() || !target.unlogged())) {
            script.add("ALTER TABLE " + target.name() + " ADD CONSTRAINT twin_key UNIQUE (" + to.name() + ")");
            constraint(
                    key, own, "FOREIGN KEY (" + from.name() + ") REFERENCES " + target.name() + " (" + to.name() + ")");
        }
    }

    private static @Nullable Column twin(Table table) {
        return table.relation().columns().stream()
                .filter(column -> column.key().equals(table.relation().key() + "a") && column.distinct())
                .findFirst()
                .orElse(null);
    }

    /** The id may have a sequence already, so another column owns this one. */
    private void ownedSequence(String key, Choices own) {
        Column column = plain.column(own, "column");
        // It would keep its table's owner when it is untied, and no script declares another.
        if (!column.equals(plain.id())
                && !Annotations.haveOwners(script)
                && !table.name().contains(".")
                && !script.expand("@counter").contains(".")) {
            script.add("ALTER SEQUENCE @counter OWNED BY " + table.name() + "." + column.name());
        }
    }

    private void constraint(String key, Choices own, String definition) {
        if (own.has("named", 0.5)) {
            String name = script.bareName(key, definition.substring(0, definition.indexOf(' ')));
            script.declare(
                    new Declared(key, "CONSTRAINT", name + " ON " + table.name()),
                    "ALTER TABLE " + table.name() + " ADD CONSTRAINT " + name + " " + definition);
        } else {
            script.add("ALTER TABLE " + table.name() + " ADD " + definition);
        }
    }

    private void statistics(String key, Choices own) {
        Column column = stored.column(own, "column");
        String other = column.equals(stored.id()) || own.has("expression", 0.3)
                ? "(" + Expressions.number(own, "", column) + " + 2)"
                : column.name();
        String name = script.create(
                key,
                "STATISTICS",
                own.maybe("kinds", 0.4, " (ndistinct)", " (mcv, dependencies)") + " ON "
                        + stored.id().name() + ", " + other + " FROM " + table.name());
        if (own.has("target", 0.3)) {
            script.add("ALTER STATISTICS " + name + " SET STATISTICS 50");
        }
    }

    private void trigger(String key, Choices own) {
        Column column = plain.column(own, "column");
        boolean constraint = own.has("constraint", 0.15);
        // The constraint of a constraint trigger keeps its name when the trigger is renamed.
        String name = constraint ? key : script.bareName(key, "TRIGGER");
        script.declare(
                new Declared(key, "TRIGGER", name + " ON " + table.name()),
                "CREATE " + (constraint ? "CONSTRAINT " : "") + "TRIGGER " + name
                        + (constraint ? " AFTER" : own.pick("time", " BEFORE", " AFTER"))
                        + own.pick("event", " UPDATE", " INSERT OR UPDATE", " UPDATE OF %s")
                                .formatted(column.name())
                        + " ON " + table.name() + " FOR EACH ROW"
                        + (own.has("when", 0.4) ? " WHEN (" + Expressions.condition(own, "new.", column) + ")" : "")
                        + " EXECUTE FUNCTION @touch(" + own.maybe("argument", 0.2, "'a'") + ")");
        String state = own.maybe("state", 0.15, " DISABLE", " ENABLE ALWAYS");
        if (!state.isEmpty() && !table.partitioned()) {
            script.add("ALTER TABLE " + table.name() + state + " TRIGGER " + name);
        }
    }

    private void rule(String key, Choices own) {
        Relation other = own.among("other", tables, one -> one.relation().key()).relation();
        String name = script.bareName(key, "RULE");
        script.declare(
                new Declared(key, "RULE", name + " ON " + table.name()),
                "CREATE RULE " + name + " AS ON DELETE TO " + table.name() + " WHERE "
                        + Expressions.condition(own, "old.", plain.column(own, "column"))
                        + own.pick(
                                "action",
                                " DO INSTEAD NOTHING",
                                " DO ALSO SELECT o."
                                        + other.column(own, "shown").name() + " AS shown FROM " + other.name() + " o"));
    }

    private void policy(String key, Choices own) {
        Relation other = own.among("other", tables, one -> one.relation().key()).relation();
        String condition = own.has("subquery", 0.3) && !other.key().equals(stored.key())
                ? "EXISTS (SELECT FROM " + other.name() + " o WHERE "
                        + Expressions.condition(own, "o.", other.column(own, "read")) + ")"
                : Expressions.condition(own, "", stored.column(own, "column"));
        String name = script.bareName(key, "POLICY");
        script.declare(
                new Declared(key, "POLICY", name + " ON " + table.name()),
                "CREATE POLICY " + name + " ON " + table.name() + own.maybe("restrictive", 0.2, " AS RESTRICTIVE")
                        + own.maybe("command", 0.4, " FOR SELECT", " FOR UPDATE")
                        + own.maybe("role", 0.3, " TO pg_monitor") + " USING (" + condition + ")");
    }

    private void setting(String key, Choices own) {
        String setting = own.pick(
                "kind",
                "ENABLE ROW LEVEL SECURITY",
                "ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY",
                "REPLICA IDENTITY FULL",
                "REPLICA IDENTITY USING INDEX %s",
                "CLUSTER ON %s");
        if (setting.contains("%s")) {
            if (table.partitioned()) {
                return;
            }
            script.add("CREATE UNIQUE INDEX " + key + " ON " + table.name() + " ("
                    + stored.id().name() + own.maybe("order", 0.5, " DESC") + ")");
        }
        script.add("ALTER TABLE " + table.name() + " " + setting.formatted(key));
    }

    /** Without {@code ONLY}, the clause would reach the children too. */
    private void columnSetting(String key, Choices own) {
        script.add("ALTER TABLE ONLY " + table.name() + " ALTER "
                + stored.column(own, "column").name()
                + own.pick("kind", " SET STATISTICS 50", " SET (n_distinct = 3)", " SET STORAGE PLAIN"));
    }
}

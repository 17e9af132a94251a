package dev.pista.engine.workflow.lint;

import static dev.pista.engine.text.Quoting.quote;
import static dev.pista.engine.text.Quoting.quoteAll;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.syntax.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The checks of foreign keys. */
final class ForeignKeyChecks {
    private static final Set<String> FIND_EQUAL_VALUES = Set.of("btree", "hash", "gist");

    private ForeignKeyChecks() {}

    static void needsIndex(Inspection in) {
        in.forEachConstraint(Constraint.ForeignKey.class, (constraint, key) -> {
            Table table = in.schema.table(constraint.table());
            if (table == null || !constraint.enforced()) {
                return;
            }
            List<String> columns =
                    key.period() ? key.columns().subList(0, key.columns().size() - 1) : key.columns();
            Predicate<Table> indexed = some -> in.schema.members(some.name()).stream()
                    .map(Indexes::of)
                    .anyMatch(index -> index != null && serves(index, columns));
            if (in.withAncestors(table).stream().noneMatch(indexed)
                    && !in.holdsThroughout(table, indexed)
                    && !(table.inherits().isEmpty() && in.isIncomplete(table))
                    && !in.mayBeDoneByCode(table.name(), "index")) {
                in.report(
                        constraint.id(),
                        "no index starts with (" + quoteAll(columns) + ")",
                        new Fix.AddIndex(constraint.id(), columns));
            }
        });
    }

    static void sameType(Inspection in) {
        in.forEachConstraint(Constraint.ForeignKey.class, (constraint, key) -> {
            for (int i = 0; i < key.targetColumns().size() && i < key.columns().size(); i++) {
                Column own = in.column(constraint.table(), key.columns().get(i));
                Column target = in.column(key.target(), key.targetColumns().get(i));
                if (own != null
                        && target != null
                        && !matches(in.schema.baseType(own.type()), in.schema.baseType(target.type()))) {
                    in.report(
                            constraint.id(),
                            quote(own.name()) + " is " + own.type() + ", but "
                                    + target.id().label() + " is " + target.type() + consequence(own, target),
                            mend(own, target));
                }
            }
        });
    }

    static void actionFails(Inspection in) {
        in.forEachConstraint(Constraint.ForeignKey.class, (constraint, key) -> {
            List<String> onDelete = key.deleteColumns().isEmpty() ? key.columns() : key.deleteColumns();
            checkAction(in, constraint, "ON DELETE ", key.onDelete(), onDelete);
            checkAction(in, constraint, "ON UPDATE ", key.onUpdate(), key.columns());
        });
    }

    static void duplicate(Inspection in) {
        Map<String, Constraint> first = new HashMap<>();
        in.forEachConstraint(Constraint.ForeignKey.class, (constraint, key) -> {
            String link = constraint.table() + " (" + quoteAll(key.columns()) + ") " + key.target() + " ("
                    + quoteAll(key.targetColumns()) + ")";
            Constraint earlier = first.putIfAbsent(link, constraint);
            if (earlier != null) {
                boolean same = earlier.body().equals(key) && earlier.deferral() == constraint.deferral();
                in.report(
                        constraint.id(),
                        quote(earlier.name()) + " links the same columns" + (same ? "" : ", with other options"),
                        same && earlier.valid() ? new Fix.Remove(constraint.id(), false) : null);
            }
        });
    }

    static void fromSerial(Inspection in) {
        in.forEachConstraint(Constraint.ForeignKey.class, (constraint, key) -> {
            Column column = key.columns().size() == 1
                    ? in.column(constraint.table(), key.columns().get(0))
                    : null;
            if (column != null
                    && (column.value() instanceof ColumnValue.Identity
                            || Widening.sequenceOf(column, in.declared)
                                    .filter(sequence -> column.id().equals(sequence.owner()))
                                    .isPresent())) {
                in.report(constraint.id(), quote(column.name()) + " takes its default from a sequence of its own");
            }
        });
    }

    static void toInheritanceParent(Inspection in) {
        in.forEachConstraint(Constraint.ForeignKey.class, (constraint, key) -> {
            List<Table> children = in.schema.children(key.target());
            if (!children.isEmpty() && children.get(0).partition() == null) {
                in.report(
                        constraint.id(),
                        "it does not see the rows of " + children.get(0).name() + ", which inherits from "
                                + key.target());
            }
        });
    }

    /** Whether the first keys of an index are these columns, in any order. */
    static boolean leadWith(List<String> keys, List<String> columns) {
        return keys.size() >= columns.size() && keys.subList(0, columns.size()).containsAll(columns);
    }

    /** Whether the index finds the rows with given values in these columns. */
    private static boolean serves(Index index, List<String> columns) {
        IndexShape shape = index.shape();
        List<String> keys = shape.keys().stream()
                .map(key -> key.collation().explicit()
                        ? ""
                        : key.expression().asColumn().orElse(""))
                .toList();
        // A unique index on some of the columns leaves one row to look at.
        return FIND_EQUAL_VALUES.contains(shape.method())
                && (leadWith(keys, columns) || (index.unique() && columns.containsAll(keys)))
                && (shape.predicate() == null
                        || onlySkipsNulls(shape.predicate().syntax().root(), columns));
    }

    private static boolean onlySkipsNulls(Node predicate, List<String> columns) {
        Node node = predicate.unwrapped();
        if (node.is("and")) {
            return node.children().stream().allMatch(part -> onlySkipsNulls(part, columns));
        }
        return node.is("is not null")
                && node.children().get(0).unwrapped() instanceof Node.Column column
                && columns.contains(column.name().name());
    }

    /** The same type, with room for all of the target's values. {@code text} and {@code varchar} compare alike. */
    private static boolean matches(TypeRef own, TypeRef target) {
        if (!own.withoutModifier().equals(target.withoutModifier()) && !(isText(own) && isText(target))) {
            return false;
        }
        return own.modifier().isEmpty()
                || own.modifier().equals(target.modifier())
                || (own.modifierNumber(0, 0) >= target.modifierNumber(0, Integer.MAX_VALUE)
                        && own.modifierNumber(1, 0) == target.modifierNumber(1, 0));
    }

    private static boolean isText(TypeRef type) {
        return type.isBuiltIn("text") || type.isBuiltIn("character varying");
    }

    private static String consequence(Column own, Column target) {
        if (own.type().isBuiltIn("bigint") && Widening.isNarrow(target.type())) {
            return ", so the key runs out long before its references do";
        }
        return target.type().isBuiltIn("bigint") && Widening.isNarrow(own.type())
                ? ", so not every key can be referenced"
                : "";
    }

    /** The narrower of two integers gives way; otherwise the referencing column. */
    private static Fix mend(Column own, Column target) {
        if (own.type().isBuiltIn("bigint") && Widening.isNarrow(target.type())) {
            return new Fix.Widen(target.id());
        }
        return target.type().isBuiltIn("bigint") && Widening.isNarrow(own.type())
                ? new Fix.Widen(own.id())
                : new Fix.Retype(own.id(), target.type());
    }

    private static void checkAction(
            Inspection in, Constraint constraint, String event, Constraint.Reaction action, List<String> columns) {
        for (String name : columns) {
            Column column = action == Constraint.Reaction.SET_NULL || action == Constraint.Reaction.SET_DEFAULT
                    ? in.column(constraint.table(), name)
                    : null;
            boolean getsNull = column != null
                    && (action == Constraint.Reaction.SET_NULL
                            || (column.value() instanceof ColumnValue.None
                                    && !(in.schema.type(column.type().name()) instanceof Domain)));
            if (column != null && getsNull && column.notNull()) {
                in.report(
                        constraint.id(),
                        event + action.sql() + " puts NULL into " + quote(name) + ", which is NOT NULL");
                return;
            }
        }
    }
}

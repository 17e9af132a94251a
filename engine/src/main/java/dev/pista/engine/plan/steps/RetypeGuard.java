package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.UserType;
import dev.pista.engine.schema.ddl.LockedBlock;
import dev.pista.engine.text.Quoting;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The check that runs before a type change, under its lock: the column is as planned, and no value would change. */
final class RetypeGuard {
    private static final String ROW = ColumnClause.ChangeType.ROW;

    private final PlanDraft draft;
    private final Column column;
    private final TypeRef from;
    private final Name table;

    /** The table is the column's, under the name that it has when the check runs. */
    RetypeGuard(PlanDraft draft, Column column, TypeRef from, Name table) {
        this.table = table;
        this.draft = draft;
        this.column = column;
        this.from = from;
    }

    /**
     * Writes the check.
     *
     * @param replaced the old type, if a new one of the same name replaces it and the change must not run twice
     * @param changes the condition that a changed value meets; null if the rows need no search
     */
    String sql(@Nullable UserType replaced, @Nullable String changes) {
        String label = column.id().label();
        String planned = hasPlannedType();
        LockedBlock block = new LockedBlock(table)
                .failIf(
                        "NOT (" + planned + (replaced == null ? "" : " AND " + isDefinedAs(replaced)) + ")",
                        literal("column " + label + " no longer has the type that this step was planned for ("
                                + (replaced == null ? from.sql() : "the old " + replaced.name()) + ")"),
                        "Another apply may have converted it already. Plan again.");
        if (changes != null) {
            block.declare("pista_row text")
                    .readingAllRows(
                            draft.forcesRowSecurity(column.table()),
                            "pista_row := (SELECT " + key() + " FROM " + table + " AS " + ROW + "\n    WHERE " + changes
                                    + " LIMIT 1);")
                    .failIf(
                            "pista_row IS NOT NULL",
                            literal("converting " + label + " to " + column.type()
                                            + " would change its value in the row ")
                                    + " || pista_row",
                            "Correct such rows, or write the conversion with -- pista:retype-using and -- pista:retype-from."
                                    + " To accept rounding, use --allow-drop=precision.")
                    .explainingBadValues("cannot convert " + label + " to " + column.type() + ": ");
        }
        return block.sql();
    }

    /** The condition that the column still has the type that the plan converts from. */
    String hasPlannedType() {
        return hasAttribute(literal(table.sql()) + "::regclass", column.name(), from);
    }

    /** Names a row by a key whose columns are there both before the plan and after it, or else by its place. */
    private String key() {
        List<String> columns = draft.current
                .keys(column.table())
                .map(Constraint.Key::columns)
                .filter(names -> names.stream()
                        .map(name -> ObjectId.member(Kind.COLUMN, column.table(), name))
                        .noneMatch(draft.changes::drops))
                .findFirst()
                .orElse(List.of("ctid"));
        return literal("(" + Quoting.quoteAll(columns) + ")=") + " || ROW("
                + columns.stream().map(name -> ROW + "." + quote(name)).collect(joining(", ")) + ")::text";
    }

    /** A second run sets the new type aside under the same name as the first did the old. */
    private String isDefinedAs(UserType type) {
        String oid = "to_regtype(" + literal(from.element().withoutModifier().sql()) + ")";
        if (type instanceof Domain domain) {
            return "EXISTS (SELECT FROM pg_type WHERE oid = " + oid + " AND "
                    + isType("typbasetype", "typtypmod", domain.base()) + ")";
        }
        if (type instanceof CompositeType composite) {
            String relation = "(SELECT typrelid FROM pg_type WHERE oid = " + oid + ")";
            return composite.attributes().stream()
                    .map(attribute -> hasAttribute(relation, attribute.name(), attribute.type()))
                    .reduce("true", (one, other) -> one + " AND " + other);
        }
        List<String> labels = type instanceof EnumType old ? old.values() : List.of();
        return "ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = " + oid
                + " ORDER BY enumsortorder) = ARRAY["
                + labels.stream().map(Quoting::literal).collect(joining(", ")) + "]::text[]";
    }

    private String hasAttribute(String relation, String name, TypeRef type) {
        return "EXISTS (SELECT FROM pg_attribute WHERE attrelid = " + relation + " AND attname = " + literal(name)
                + "\n      AND " + isType("atttypid", "atttypmod", type) + ")";
    }

    /** The name of a type that is not built in is printed by the search path, so it is compared by its number. */
    private String isType(String oid, String modifier, TypeRef type) {
        String printed = "format_type(" + oid + ", " + modifier + ")";
        if (type.name().schema().isEmpty() && !type.modifier().isEmpty()) {
            return printed + " = " + literal(type.sql());
        }
        Casts casts = new Casts(draft);
        String named = oid + " = to_regtype(" + literal(type.withoutModifier().sql()) + ")";
        if (casts.isReplaced(type)) {
            // A type inside the old one is set aside before this step or after it.
            named = "(" + named + " OR " + oid + " = to_regtype("
                    + literal(casts.setAside(type).sql()) + "))";
        }
        return named + " AND "
                + (type.modifier().isEmpty()
                        ? modifier + " = -1"
                        : "strpos(" + printed + ", " + literal(type.modifier()) + ") > 0");
    }
}

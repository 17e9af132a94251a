package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.rewrite.RowMapping;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Records;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.mapping.QueryText;
import dev.pista.engine.schema.mapping.RenamedObjects;
import dev.pista.engine.text.TextEdit;
import java.util.List;

/**
 * The enums that are replaced while a table that holds them is rewritten online. The copy needs the new type long before
 * clients may find it under its name, so it is made under another, and the two types change names in the swap.
 */
final class EarlyEnums {
    private final PlanDraft draft;

    EarlyEnums(PlanDraft draft) {
        this.draft = draft;
    }

    /** The new versions of those that the table holds. */
    List<EnumType> heldBy(Name table) {
        return requireNonNull(draft.current.table(table)).columns().stream()
                .map(column -> column.type().name())
                .distinct()
                .filter(name -> draft.current.type(name) instanceof EnumType
                        && draft.changes.rebuilds(ObjectId.of(Kind.TYPE, name)))
                .map(draft.future::type)
                .filter(EnumType.class::isInstance)
                .map(EnumType.class::cast)
                .toList();
    }

    /** The values are part of the name, so that a stopped run is resumed only for the same ones. */
    private static Name early(EnumType type) {
        return PlanDraft.temporary(
                type.name()
                        .sibling(type.name().name() + "_"
                                + Integer.toHexString(type.values().hashCode())),
                "new");
    }

    /** To be called before any step is written. The copy converts each column that holds such a type. */
    void convertColumns(Name table) {
        for (EnumType type : heldBy(table)) {
            for (Column column : requireNonNull(draft.current.table(table)).columns()) {
                if (column.type().name().equals(type.name())
                        && draft.changes.force(column.id(), Difference.Change.ALTER)) {
                    draft.changes.addCause(column.id(), type.id());
                }
            }
        }
    }

    /** Writes the steps that create the type, and says whether it is such a one. */
    boolean create(EnumType type) {
        ObjectId early = ObjectId.of(Kind.TYPE, early(type));
        if (draft.changes.rewritten().stream().noneMatch(table -> heldBy(table).contains(type))) {
            if (!draft.options.allows(DropKind.ENUM, type.id()) && draft.changes.rebuilds(type.id())) {
                // The change may only lack its consent, and the copy of a stopped run then stays, with its type.
                draft.claim(early);
            }
            return false;
        }
        draft.claim(early);
        if (!draft.current.has(early)) {
            draft.add(
                            new ObjectAction.Create(new EnumType(early.qualifiedName(), type.values())),
                            Phase.TYPE,
                            "Create the new " + type.name() + " under another name, for the copy")
                    .inUnit(null)
                    .provides(new Fact(Fact.Type.BUILT, type.id()));
        }
        draft.add(
                        new ObjectAction.Rename(early, type.id(), "TYPE " + early.label()),
                        Phase.TYPE,
                        "Give the new type the name " + type.name())
                .creates(type.id());
        return true;
    }

    /** Has the copy wait only for the early type, and the names change once the old table is gone. */
    void order(Name table, PendingStep prepare, PendingStep retire) {
        for (EnumType type : heldBy(table)) {
            prepare.needs.removeIf(need -> need.fact().equals(Fact.ready(type.id())));
            prepare.needs(new Fact(Fact.Type.BUILT, type.id()));
            draft.steps().stream()
                    .filter(step -> step.provides.contains(Fact.free(type.id())))
                    .forEach(setAside -> setAside.after(retire).alongWith(retire));
        }
    }

    /** A part of the table's copy, with the early names in its types and its texts. */
    @SuppressWarnings("unchecked") // Each branch gives back the type that it was given.
    <T> T inCopyOf(Name table, T part) {
        Object mapped = part;
        if (heldBy(table).isEmpty()) {
            return part;
        } else if (part instanceof TypeRef type) {
            mapped = heldBy(table).stream()
                    .filter(held -> held.name().equals(type.name()))
                    .findFirst()
                    .map(held -> type.withName(early(held)))
                    .orElse(type);
        } else if (part instanceof Expression expression) {
            mapped = new Expression(inText(table, expression.sql()));
        } else if (part instanceof RowMapping.Value value) {
            String changes = value.changes() == null ? null : inText(table, value.changes());
            mapped = new RowMapping.Value(
                    inCopyOf(table, value.column()), inText(table, value.expression()), value.origin(), changes);
        } else if (part instanceof List<?> list) {
            mapped = list.stream().map(item -> inCopyOf(table, item)).toList();
        } else if (part instanceof Record record) {
            mapped = Records.rebuilt(record, (name, component) -> inCopyOf(table, component));
        }
        return (T) mapped;
    }

    private String inText(Name table, String sql) {
        QueryText.Context context = new QueryText.Context(
                draft.references.searchPath(ObjectId.of(Kind.TABLE, table)),
                table,
                draft.future::get,
                name -> draft.future.has(draft.future.relationId(name)));
        String text = sql;
        for (EnumType type : heldBy(table)) {
            text = TextEdit.applyAll(
                    new RenamedObjects(text, context, type.id(), early(type)).edits(call -> false), text);
        }
        return text;
    }
}

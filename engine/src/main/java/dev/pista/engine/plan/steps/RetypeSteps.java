package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.steps.PendingStep.Disturbance;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.UserType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes the type of a column, or refuses where PostgreSQL cannot. */
final class RetypeSteps {
    private final PlanDraft draft;

    RetypeSteps(PlanDraft draft) {
        this.draft = draft;
    }

    void write(Column column, Conversion conversion, Conversion.@Nullable Using how, ColumnChain chain) {
        Expression using = how == null ? null : how.expression();
        boolean own = how != null && how.own();
        TypeRef from = conversion.from();
        String reason = from.equals(column.type())
                ? "Change the collation of " + column.id().label()
                : "Change the type of " + column.id().label() + " from " + from + " to " + column.type();
        // A foreign table has no values to convert, and takes no USING.
        boolean foreign = requireNonNull(draft.current.table(column.table())).foreign() != null;
        String changes = foreign || own || conversion.isRecomputed()
                ? null
                : conversion.changes(ColumnClause.ChangeType.ROW + "." + quote(column.name()));
        boolean checked = changes != null && !draft.options.allows(DropKind.PRECISION, column.id());
        PendingStep step = chain.reshape(
                        new ColumnClause.ChangeType(
                                column,
                                from,
                                foreign ? null : using,
                                how == null ? List.of() : how.casts(),
                                checked ? changes : null),
                        Phase.ALTER_COLUMN,
                        reason)
                .uses(draft.references.of(column))
                .uses(draft.references.ofText(column.id(), using, null));
        for (ObjectId id : chain.reached()) {
            step.provides(Fact.ready(id))
                    .provides(Fact.released(id))
                    .disturbs(id, using == null ? Disturbance.Type.RETYPE : Disturbance.Type.CONVERT);
        }
        refuseIfPartitionKey(column, chain);

        if (!foreign) {
            UserType replaced = own ? conversion.replacedType() : null;
            step.guards.add(new RetypeGuard(draft, column, from).sql(replaced, checked ? changes : null));
        }
        if (checked) {
            step.caution(
                    Caution.Type.CHECKS_VALUES,
                    "Checks the rows first, and stops if a value of "
                            + column.id().label() + " would be rounded or lose a part.");
        } else if (changes != null) {
            step.caution(
                    Caution.Type.LOSES_PRECISION,
                    "Values of " + column.id().label() + " can be rounded or lose a part on the way from " + from
                            + " to " + column.type() + ".");
        }
        if (changes != null ? !checked : how != null && own && how.casts() == null) {
            // As in one statement, another column's expression reads this one as it was.
            step.follows(new Fact(Fact.Type.READ, column.id()));
        }
        if (using != null && own) {
            readsOtherColumns(step, column, using);
        }
    }

    /** One statement drops columns before it converts, and the expression may read one of them. */
    void readsOtherColumns(PendingStep step, Column column, Expression using) {
        Table table = requireNonNull(draft.current.table(column.table()));
        Mentions mentions = new Mentions(using);
        List<Column> others = Stream.concat(
                        table.columns().stream(), requireNonNull(draft.future.table(column.table())).columns().stream())
                .filter(other -> !other.name().equals(column.name()) && mentions.has(other.name()))
                .toList();
        others.stream()
                .filter(other -> !draft.current.has(other.id()))
                .forEach(other -> step.needs(Fact.ready(other.id())));
        others.forEach(other -> step.provides(new Fact(Fact.Type.READ, other.id())));
        step.alone = !others.isEmpty();
    }

    private void refuseIfPartitionKey(Column column, ColumnChain chain) {
        for (ObjectId id : chain.reached()) {
            Table.PartitionKey key =
                    requireNonNull(draft.current.table(id.parentName())).partitionKey();
            if (key != null
                    && key.keys().stream().anyMatch(part -> new Mentions(part.expression()).has(column.name()))) {
                draft.refuse(
                        column.id(),
                        "cannot change the type of " + column.id().label() + ", which is in the partition key of "
                                + id.parentName() + ": " + TableSteps.WAY_OUT);
            }
        }
    }
}

package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.steps.PendingStep.Disturbance;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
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
        ColumnClause.ChangeType action = action(column, conversion, how, foreign);
        PendingStep step = chain.reshape(action, Phase.ALTER_COLUMN, reason)
                .uses(draft.references.of(column))
                .uses(draft.references.ofText(column.id(), using, null));
        for (ObjectId id : chain.reached()) {
            step.provides(Fact.ready(id))
                    .provides(Fact.released(id))
                    .disturbs(id, using == null ? Disturbance.Type.RETYPE : Disturbance.Type.CONVERT);
        }

        boolean rounds = !foreign && guard(step, action, conversion, how, column.table());
        if (rounds || (how != null && own && how.casts() == null)) {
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

    ColumnClause.ChangeType action(
            Column column, Conversion conversion, Conversion.@Nullable Using how, boolean foreign) {
        // The step that moves the rows of a whole table is about that table.
        boolean unchecked = foreign
                || draft.options.allows(DropKind.PRECISION, column.id())
                || draft.options.allows(DropKind.PRECISION, ObjectId.of(Kind.TABLE, column.table()));
        return new ColumnClause.ChangeType(
                column,
                conversion.from(),
                foreign || how == null ? null : how.expression(),
                how == null ? List.of() : how.casts(),
                unchecked ? null : changes(column, conversion, how));
    }

    /**
     * Gives the step that converts a column its guard and its cautions, and says whether values may be rounded.
     *
     * @param rows the table that holds the old values by then
     */
    boolean guard(
            PendingStep step,
            ColumnClause.ChangeType action,
            Conversion conversion,
            Conversion.@Nullable Using how,
            Name rows) {
        Column column = action.column();
        UserType old = conversion.replacedType();
        if (old != null) {
            // The guard knows the old type by the name that it is set aside under.
            step.needs(new Fact(Fact.Type.DISTURBED, old.id()));
        }
        conversion.castsOfTheDatabase().forEach(cast -> step.provides(new Fact(Fact.Type.READ, cast)));
        UserType replaced = how != null && how.own() ? old : null;
        step.guards.add(new RetypeGuard(draft, column, action.from(), rows).sql(replaced, action.changesValue()));
        if (action.changesValue() != null) {
            step.caution(
                    Caution.Type.CHECKS_VALUES,
                    "Checks the rows first, and stops if a value of "
                            + column.id().label() + " would be rounded or lose a part.");
        } else if (changes(column, conversion, how) != null) {
            step.caution(
                    Caution.Type.LOSES_PRECISION,
                    "Values of " + column.id().label() + " can be rounded or lose a part on the way from "
                            + action.from() + " to " + column.type() + ".");
            return true;
        }
        return false;
    }

    private static @Nullable String changes(Column column, Conversion conversion, Conversion.@Nullable Using how) {
        return (how != null && how.own()) || conversion.isRecomputed()
                ? null
                : conversion.changes(ColumnClause.ChangeType.ROW + "." + quote(column.name()));
    }
}

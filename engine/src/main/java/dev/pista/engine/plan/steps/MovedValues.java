package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.ddl.LockedBlock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Works out where each column of a repartitioned table gets its values from, and writes the step that moves the rows. */
final class MovedValues {
    private final PlanDraft draft;
    private final Repartition repartition;
    private final Table old;
    private final Table wanted;

    MovedValues(PlanDraft draft, Repartition repartition) {
        this.draft = draft;
        this.repartition = repartition;
        old = repartition.oldRoot();
        wanted = repartition.newRoot();
    }

    PendingStep write() {
        Name source = repartition.aside(old.name());
        RetypeSteps retypes = new RetypeSteps(draft);
        List<String> kept = new ArrayList<>();
        List<ColumnClause.AddColumn> added = new ArrayList<>();
        Map<ColumnClause.ChangeType, Conversion> converted = new LinkedHashMap<>();
        for (Column column : wanted.columns()) {
            Column before = old.column(column.name()).orElse(null);
            if (before == null || column.value() instanceof ColumnValue.Generated) {
                added.add(new ColumnClause.AddColumn(withBackfill(column), false));
                continue;
            }
            Conversion conversion = new Conversion(draft, before, column);
            if (conversion.isNeeded()) {
                converted.put(retypes.action(column, conversion, conversion.using(), false), conversion);
            } else {
                kept.add(column.name());
            }
        }
        Set<String> backfilled = added.stream()
                .map(ColumnClause.AddColumn::column)
                .filter(column -> backfill(column).isPresent())
                .map(Column::name)
                .collect(toSet());

        ObjectAction.MoveRows action = new ObjectAction.MoveRows(
                source, wanted.name(), kept, List.copyOf(converted.keySet()), added, backfilled);
        PendingStep step = draft.add(
                action,
                Phase.TABLE_SETTING,
                "Move the rows of " + wanted.name() + " to the new "
                        + (wanted.isPartitioned() ? "partitions" : "table"));
        step.guards.add(guard(source));
        converted.forEach((change, conversion) -> retypes.guard(step, change, conversion, conversion.using(), source));
        action.values().forEach((name, value) -> {
            ObjectId id = ObjectId.member(Kind.COLUMN, wanted.name(), name);
            step.uses(draft.references.ofText(id, value, null));
            refuseIfItReadsNewColumn(id, value);
        });
        return step;
    }

    private Optional<Expression> backfill(Column column) {
        return column.value() instanceof ColumnValue.Generated
                ? Optional.empty()
                : draft.declared.hint(column.id(), Directive.Backfill.class).map(Directive.Backfill::expression);
    }

    private Column withBackfill(Column column) {
        return backfill(column)
                .map(value -> column.withValue(new ColumnValue.Default(value)))
                .orElse(column);
    }

    private void refuseIfItReadsNewColumn(ObjectId column, Expression value) {
        value.columns().stream()
                .filter(name ->
                        wanted.column(name).isPresent() && old.column(name).isEmpty())
                .forEach(name -> draft.repartitions.refuse(
                        old,
                        "the value of " + column.label() + " reads the new column " + quote(name)
                                + ". Add that column in an earlier apply"));
    }

    /** The old table is dropped afterwards, so the copy must not miss a row or a column of it. */
    private String guard(Name source) {
        String columns =
                old.columns().stream().map(column -> literal(column.name())).collect(joining(", "));
        return new LockedBlock(source)
                .liftingRowSecurity()
                .failIf(
                        "current_setting('transaction_isolation') <> 'read committed'",
                        literal("the rows of " + old.name() + " can only be moved under READ COMMITTED"),
                        "An older snapshot could hide rows. Set default_transaction_isolation, and run the plan again.")
                .failIf(
                        "EXISTS (SELECT FROM pg_attribute WHERE attrelid = " + literal(source.sql())
                                + "::regclass AND attnum > 0\n      AND NOT attisdropped AND attname <> ALL (ARRAY["
                                + columns + "]::name[]))",
                        literal("table " + old.name() + " has gained a column since this step was planned"),
                        "Its values would be lost. Plan again.")
                .sql();
    }
}

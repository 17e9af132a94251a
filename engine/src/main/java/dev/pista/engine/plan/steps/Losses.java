package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.diff.Departures;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.BulkAlter;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.RewriteAction;
import dev.pista.engine.plan.action.TypeAction;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Sequence;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The data that a plan which undoes another does not bring back. */
public final class Losses {
    private final Schema restored;
    private final Predicate<ObjectId> wasConvertedLossily;
    /** The tables whose rows the plan carries into new ones. */
    private final Set<Name> moved;

    /** For the plan that goes back to the restored schema. */
    public Losses(Plan back, Schema restored, Predicate<ObjectId> wasConvertedLossily) {
        this.restored = restored;
        this.wasConvertedLossily = wasConvertedLossily;
        moved = back.actions().stream()
                .filter(ObjectAction.MoveRows.class::isInstance)
                .map(move -> move.subject().qualifiedName())
                .collect(toSet());
    }

    /** The columns whose values a step of the first plan may convert in a way that no cast undoes. */
    public static Set<ObjectId> converted(Step step, Declarations declared) {
        boolean rounds = step.cautions().stream().anyMatch(caution -> caution.type() == Caution.Type.LOSES_PRECISION);
        Stream<ObjectId> columns = step.action() == null
                ? Stream.ofNullable(step.subject())
                : parts(step.action())
                        .filter(ColumnClause.ChangeType.class::isInstance)
                        .map(Action::subject);
        return columns.filter(id ->
                        rounds || declared.hint(id, Directive.RetypeUsing.class).isPresent())
                .collect(toSet());
    }

    /** A step of the way back, with a caution if it restores an object but not its data. */
    public Step note(Step step) {
        return Stream.ofNullable(step.action())
                .flatMap(Losses::parts)
                .flatMap(action -> loss(action).stream())
                .reduce((one, other) -> one + " " + other)
                .map(message -> step.withCaution(new Caution(Caution.Type.DATA_NOT_RESTORED, message)))
                .orElse(step);
    }

    /** The plain actions whose work a statement does. */
    private static Stream<? extends Action> parts(Action action) {
        if (action instanceof ObjectAction.MoveRows move) {
            return Stream.<Action>concat(move.added().stream(), move.converted().stream());
        } else if (action instanceof RewriteAction.CopyRows copy) {
            return copy.replaced().stream().flatMap(Losses::parts);
        } else if (action instanceof BulkAlter bulk) {
            return bulk.clauses().stream();
        }
        return Stream.of(action);
    }

    private Optional<String> loss(Action action) {
        String name = action.subject().label();
        if (action instanceof ObjectAction.CreateTable create
                && !create.table().isPartitioned()
                && create.table().foreign() == null
                && !moved.contains(create.table().name())
                && Departures.ancestors(restored, create.table().name()).stream()
                        .noneMatch(moved::contains)) {
            return Optional.of("The rows of " + name + " do not come back.");
        }
        if (action instanceof ColumnClause.AddColumn add && !(add.column().value() instanceof ColumnValue.Generated)) {
            boolean fails = add.column().notNull() && add.column().value() instanceof ColumnValue.None;
            return Optional.of("The values of " + name + " do not come back."
                    + (fails ? " It is NOT NULL, so the step fails if the table has rows." : ""));
        }
        if (action instanceof ObjectAction.Create create && create.object() instanceof Sequence) {
            return Optional.of("The counter of " + name + " does not come back.");
        }
        if (action instanceof TypeAction.ChangeAttribute change && change.before() == null && change.after() != null) {
            return Optional.of(
                    "The values of " + name + "." + quote(change.after().name()) + " do not come back.");
        }
        return action instanceof ColumnClause.ChangeType && wasConvertedLossily.test(action.subject())
                ? Optional.of("What the conversion took from the values of " + name + " does not come back.")
                : Optional.empty();
    }
}

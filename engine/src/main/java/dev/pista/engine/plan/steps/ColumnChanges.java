package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.diff.Departures;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Table;
import dev.pista.engine.text.Token;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Changes columns in place. A statement on a parent reaches its children, so a child gets statements only for what then
 * still differs.
 */
final class ColumnChanges {
    private final PlanDraft draft;
    private final SequenceSteps sequences;
    private final IdentitySteps identities;
    private final NotNullSteps notNulls;

    ColumnChanges(PlanDraft draft, SequenceSteps sequences) {
        this.draft = draft;
        this.sequences = sequences;
        identities = new IdentitySteps(draft, sequences);
        notNulls = new NotNullSteps(draft);
    }

    /** One statement's reach: the states of a column before and after it, and whether it touched the default. */
    private record Reach(Column before, Column after, boolean setsValue) {}

    /** Changes a column and then its children. */
    void alter(Column before, Column after, ColumnChain chain) {
        alter(before, after, chain, List.of());
    }

    /** Changes a column that the statements on its ancestors have already reached, and then its children. */
    private void alter(Column original, Column after, ColumnChain chain, List<Reach> above) {
        Column before = ColumnSteps.becomesPlain(original, after) ? ColumnSteps.bare(original) : original;
        for (Reach reach : above) {
            before = follow(before, reach.before(), reach.after(), reach.setsValue());
        }
        boolean setsValue = changeInPlace(before, after, chain, !above.isEmpty());
        List<Reach> reaches = Stream.concat(above.stream(), Stream.of(new Reach(before, after, setsValue)))
                .toList();
        for (Table child : ColumnChain.stayingChildren(draft, after.table())) {
            ObjectId id = ObjectId.member(Kind.COLUMN, child.name(), after.name());
            if (draft.current.get(id) instanceof Column old
                    && draft.declared.schema().get(id) instanceof Column wanted
                    && draft.claim(id)) {
                alter(old, wanted, new ColumnChain(draft, wanted, chain.last()), reaches);
            }
        }
    }

    /** A child's column after the statements on its parent's. */
    private Column follow(Column child, Column before, Column after, boolean defaultWasSet) {
        Column.Tuning own = child.tuning();
        boolean retyped = new Conversion(draft, before, after).isNeeded();
        boolean storage = retyped || !draft.equivalence.columns().sameStorage(before, after);
        boolean statistics =
                !Objects.equals(before.tuning().statistics(), after.tuning().statistics());
        boolean keepsNotNull = before.notNull() == after.notNull() || (child.notNull() && mayOwnNotNull(child));
        return child.withType(after.type(), after.collation())
                .withValue(
                        !defaultWasSet
                                ? child.value()
                                : after.value() instanceof ColumnValue.Identity ? ColumnValue.NONE : after.value())
                .withNotNull(keepsNotNull ? child.notNull() : after.notNull())
                .withTuning(new Column.Tuning(
                        storage ? after.tuning().storage() : own.storage(),
                        retyped ? null : own.compression(),
                        statistics ? after.tuning().statistics() : own.statistics(),
                        own.options(),
                        own.foreignOptions()));
    }

    /** From PostgreSQL 18, a child keeps a {@code NOT NULL} that it has also declared itself when its parent drops its own. */
    private boolean mayOwnNotNull(Column child) {
        return draft.inputs.majorVersion() >= 18
                && (child.local()
                        || child.notNullName() != null
                        || Stream.concat(
                                        Stream.of(child.table()),
                                        Departures.ancestors(draft.current, child.table()).stream())
                                .flatMap(table -> ConstraintSteps.primaryKey(draft.current, table).stream())
                                .anyMatch(key ->
                                        ((Constraint.Key) key.body()).columns().contains(child.name())));
    }

    /** Returns whether the default or expression was touched, which overwrites those of the children. */
    boolean changeInPlace(Column before, Column after, ColumnChain chain, boolean typeIsSettled) {
        Conversion conversion = new Conversion(draft, before, after);
        boolean retype = !typeIsSettled && conversion.isNeeded();
        Conversion.Using using = retype ? conversion.using() : null;
        boolean sameValue = (typeIsSettled && before.value().equals(after.value()))
                || (!draft.changes.isStale(after.id())
                        && draft.equivalence.columns().sameValue(before, after));
        Expression old = before.defaultValue();
        // A statement on a parent reaches the defaults that its children have of their own.
        List<ObjectId> reached = typeIsSettled ? List.of() : chain.reached();
        boolean anyDefault = old != null
                || reached.stream()
                        .anyMatch(id -> draft.current.get(id) instanceof Column child && child.defaultValue() != null);
        boolean inTheWay = reached.stream().anyMatch(draft.changes::resets)
                || (using != null && !(sameValue && sequences.readsOwnSequence(before)));
        boolean dropDefault = inTheWay ? anyDefault : old != null && !sameValue && after.defaultValue() == null;
        boolean staleCast = retype
                && old != null
                && (conversion.leavesCastIn(old) || conversion.rereadsDefault() || isRespelled(before, after));
        chain.together((dropDefault && inTheWay) || identities.changesCounter(before, after) || (retype && !sameValue));
        if (dropDefault) {
            releaseValue(
                    chain,
                    chain.add(
                            new ColumnClause.SetDefault(after, null),
                            Phase.ALTER_COLUMN,
                            "Drop the default of " + after.id().label() + (inTheWay ? " for now" : "")));
        } else if (before.value() instanceof ColumnValue.Generated
                && !(after.value() instanceof ColumnValue.Generated)) {
            releaseValue(
                    chain,
                    chain.add(
                            new ColumnClause.DropExpression(after),
                            Phase.ALTER_COLUMN,
                            "Stop generating " + after.id().label() + " and keep its values"));
        }
        identities.leave(before, after, chain);
        if (retype) {
            new RetypeSteps(draft).write(after, conversion, using, chain);
            chain.disturbKeysThatInclude();
            awaitOtherParents(after, chain);
        }
        boolean setValue = !sameValue || dropDefault || staleCast;
        if (setValue) {
            boolean overwritten = typeIsSettled
                    && !(draft.current.get(before.id()) instanceof Column original
                            && Objects.equals(original.defaultValue(), old));
            setValue(after, chain, old != null && !dropDefault && !overwritten);
        }
        chain.together(identities.changesCounter(before, after));
        notNulls.tighten(before, after, chain);
        identities.arrive(before, after, chain);
        chain.together(false);
        new TuningSteps(draft).write(before, after, chain, retype);
        notNulls.loosen(before, after, chain);
        return setValue;
    }

    /** A type change keeps the old default under a cast that is not printed, even where the new one gives the same value. */
    private boolean isRespelled(Column before, Column after) {
        Expression old = before.defaultValue();
        Expression wanted = after.defaultValue();
        return old != null
                && wanted != null
                && !before.type().name().equals(after.type().name())
                && !new Mentions(old).has("nextval")
                && !words(old).equals(words(wanted));
    }

    private static List<String> words(Expression text) {
        return text.syntax().root().unwrapped().tokens().stream()
                .map(Token::value)
                .toList();
    }

    /** PostgreSQL retypes a child's column only together with that of each parent that it has it from. */
    private void awaitOtherParents(Column column, ColumnChain chain) {
        PendingStep retype = requireNonNull(chain.last());
        List<ObjectId> reached = chain.reached();
        for (ObjectId id : reached.subList(1, reached.size())) {
            refuseIfNotNullIsRepeated(column, id);
            for (Name parent :
                    requireNonNull(draft.current.table(id.parentName())).parents()) {
                ObjectId other = ObjectId.member(Kind.COLUMN, parent, column.name());
                if (reached.contains(other) || !draft.current.has(other)) {
                    continue;
                }
                if (draft.changes.is(other, Difference.Change.DROP)) {
                    retype.needs(Fact.released(other));
                } else if (ColumnChain.stayingChildren(draft, parent).stream()
                        .anyMatch(child -> child.name().equals(id.parentName()))) {
                    draft.refuse(
                            column.id(),
                            "cannot change the type of " + column.id().label() + ": " + id.parentName()
                                    + " also inherits that column from " + parent + ". Take " + parent
                                    + " out of its INHERITS in this apply, and put it back in the next");
                }
            }
        }
    }

    /** PostgreSQL 18 makes both constraints again, and then fails to merge them. */
    private void refuseIfNotNullIsRepeated(Column column, ObjectId inChild) {
        if (draft.inputs.majorVersion() >= 18
                && draft.current.get(inChild) instanceof Column own
                && own.local()
                && own.notNull()
                && draft.inputs
                        .facts()
                        .repeatsNotNull(
                                draft.inputs.alignment().renames().inverse().apply(inChild))) {
            draft.refuse(
                    column.id(),
                    "cannot change the type of " + column.id().label() + ": " + own.table()
                            + " repeats its NOT NULL, which PostgreSQL 18 cannot carry over. Take " + column.table()
                            + " out of its INHERITS in this apply, and put it back in the next");
        }
    }

    private void setValue(Column column, ColumnChain chain, boolean replacesDefault) {
        ObjectId id = column.id().withKind(Kind.DEFAULT);
        PendingStep step;
        if (column.value() instanceof ColumnValue.Generated generated) {
            step = chain.add(
                    new ColumnClause.SetExpression(column, generated),
                    Phase.ALTER_COLUMN,
                    "Generate " + column.id().label() + " by its new expression");
            // Beside a type change in one statement, the server fails to rebuild the indexes.
            step.standingAlone();
            chain.reached().forEach(each -> step.disturbs(each, PendingStep.Disturbance.Type.RECOMPUTE));
            chain.disturbKeysThatInclude();
        } else if (column.defaultValue() != null) {
            step = chain.add(
                    new ColumnClause.SetDefault(column, column.defaultValue()),
                    Phase.ALTER_COLUMN,
                    "Set the default of " + column.id().label());
        } else {
            return;
        }
        step.searchPath = draft.declared.searchPath(id);
        draft.afterCauses(step.uses(draft.references.ofValue(column)), id);
        if (replacesDefault || column.value() instanceof ColumnValue.Generated) {
            releaseValue(chain, step).fallback = id;
        }
    }

    private static PendingStep releaseValue(ColumnChain chain, PendingStep step) {
        chain.reached().forEach(id -> step.provides(Fact.released(id.withKind(Kind.DEFAULT))));
        return step;
    }
}

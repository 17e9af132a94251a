package dev.pista.engine.planner;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.action.ColumnClause;
import dev.pista.engine.diff.ColumnEquivalence;
import dev.pista.engine.diff.Departures;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.model.Column;
import dev.pista.engine.model.ColumnValue;
import dev.pista.engine.model.Constraint;
import dev.pista.engine.model.Expression;
import dev.pista.engine.model.Hint;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Options;
import dev.pista.engine.model.Sequence;
import dev.pista.engine.model.Table;
import dev.pista.engine.model.TypeRef;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.planner.Move.Disturbance;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds, changes and drops columns. A statement on a parent reaches its children, so a child gets statements only for
 * what then still differs.
 */
final class ColumnMoves {
    private final Draft draft;
    private final SequenceMoves sequences;
    private final IdentityMoves identities;
    private final NotNullMoves notNulls;

    ColumnMoves(Draft draft, SequenceMoves sequences) {
        this.draft = draft;
        this.sequences = sequences;
        identities = new IdentityMoves(draft, sequences);
        notNulls = new NotNullMoves(draft);
    }

    void write(Difference change) {
        if (followsParent((Column) change.object())) {
            return;
        }
        if (change.change() == Difference.Change.ALTER) {
            alter(
                    change.before(Column.class),
                    change.after(Column.class),
                    new ColumnSteps(draft, change.after(Column.class), null),
                    List.of());
            return;
        }
        if (change.before() instanceof Column old) {
            drop(old, null);
        }
        if (change.after() instanceof Column wanted) {
            add(wanted);
        }
    }

    private boolean followsParent(Column column) {
        Table table = draft.current.table(column.table());
        Table wanted = draft.future.table(column.table());
        return table != null
                && wanted != null
                && table.parents().stream()
                        .filter(wanted.parents()::contains)
                        .anyMatch(
                                parent -> draft.changes.get(ObjectId.member(Kind.COLUMN, parent, column.name())) != null
                                        || followsParent(ColumnSteps.placed(column, parent, true)));
    }

    Move add(Column column) {
        ColumnSteps steps = new ColumnSteps(draft, column, null);
        Optional<Expression> backfill = draft.isNew(column.table())
                ? Optional.empty()
                : draft.declared.hint(column.id(), Hint.Backfill.class).map(Hint.Backfill::expression);
        if (backfill.filter(value -> readsColumns(value, column.table())).isPresent()) {
            return addComputed(column, backfill.get());
        }
        Column written = backfill.map(value -> column.withValue(new ColumnValue.Default(value)))
                .orElse(column);
        refuseIfIdentityReachesChildren(column);
        Optional<Sequence> serial = sequences.claimSerial(column);
        steps.together(backfill.isPresent());
        Move move = steps.reshape(
                        new ColumnClause.AddColumn(written, serial.isPresent()),
                        Phase.ADD_COLUMN,
                        "Add column " + column.id().label() + (draft.current.has(column.id()) ? " again" : ""))
                .needs(Fact.free(column.id()));
        madeBy(draft.afterCauses(move, column.id()), written, true);
        steps.reached().forEach(id -> move.provides(Fact.ready(id)));
        serial.ifPresent(sequence -> move.creates(sequence.id()));
        if (backfill.isPresent()) {
            steps.add(
                            new ColumnClause.SetDefault(column, null),
                            Phase.ADD_COLUMN,
                            "Take away the default that filled " + column.id().label())
                    .standingAlone();
        }
        steps.together(draft.changes.rebuilds(column.id()));
        Column made = column.withTuning(new Column.Tuning(
                null, null, null, Options.NONE, column.tuning().foreignOptions()));
        new TuningMoves(draft).write(made, column, steps, false);
        for (Table child : ColumnSteps.stayingChildren(draft, column.table())) {
            inherit(child, column, steps.last());
        }
        return move;
    }

    private void refuseIfIdentityReachesChildren(Column column) {
        boolean partitionsFollow = draft.situation.majorVersion() >= 17;
        if (column.value() instanceof ColumnValue.Identity
                && ColumnSteps.stayingChildren(draft, column.table()).stream()
                        .anyMatch(child -> child.partition() == null || !partitionsFollow)) {
            draft.refuse(
                    column.id(),
                    "cannot add the identity column " + column.id().label() + " to a table that has children:"
                            + " declare it as a serial in one apply, and as an identity in the next");
        }
    }

    private boolean readsColumns(Expression value, Name table) {
        return new Mentions(value.sql())
                .all().stream()
                        .filter(mention -> mention.role() == Mentions.Role.OTHER)
                        .map(mention -> ObjectId.member(
                                Kind.COLUMN, table, mention.name().name()))
                        .anyMatch(id -> draft.future.has(id) || draft.current.has(id));
    }

    /** A default cannot read other columns. A type change can, and unlike an update it fires no trigger. */
    private Move addComputed(Column column, Expression value) {
        Column empty = column.withNotNull(false);
        ColumnSteps steps = new ColumnSteps(draft, column, null);
        steps.together(true);
        Move add = steps.reshape(
                        new ColumnClause.AddColumn(empty, false),
                        Phase.ADD_COLUMN,
                        "Add column " + column.id().label())
                .needs(Fact.free(column.id()))
                .standingAlone();
        madeBy(add, empty, false);
        Move fill = steps.add(
                        new ColumnClause.ChangeType(empty, column.type(), value),
                        Phase.ADD_COLUMN,
                        "Fill " + column.id().label() + " from the other columns")
                .uses(draft.references.ofText(column.id(), value, null));
        readsOtherColumns(fill, column, value);
        Move finish = steps.add(
                new ColumnClause.SetNotNull(column),
                Phase.ADD_COLUMN,
                "Forbid nulls in " + column.id().label());
        steps.reached().forEach(id -> finish.provides(Fact.ready(id)));
        steps.together(false);
        new TuningMoves(draft).write(column, column, steps, true);
        ColumnSteps.stayingChildren(draft, column.table()).forEach(child -> inherit(child, column, steps.last()));
        return add;
    }

    /** Carries on with a child that has just got a column from its parent, or has had its own merged with it. */
    private void inherit(Table child, Column from, @Nullable Move after) {
        ObjectId id = ObjectId.member(Kind.COLUMN, child.name(), from.name());
        if (draft.future.get(id) instanceof Column wanted && draft.claim(id)) {
            Column own = draft.changes.rebuilds(from.id()) ? null : (Column) draft.current.get(id);
            Column.Tuning tuning = from.tuning();
            Column got = own != null
                    ? own
                    : ColumnSteps.placed(from, child.name(), wanted.local())
                            .withValue(from.value() instanceof ColumnValue.Identity ? ColumnValue.NONE : from.value())
                            .withTuning(new Column.Tuning(
                                    tuning.storage(), null, tuning.statistics(), Options.NONE, Options.NONE));
            ColumnSteps steps = new ColumnSteps(draft, wanted, after);
            changeInPlace(got, wanted, steps, true);
            ColumnSteps.stayingChildren(draft, child.name())
                    .forEach(grandchild -> inherit(grandchild, wanted, steps.last()));
        }
    }

    /** Says what a statement that brings a column into being needs and provides for it. */
    void madeBy(Move move, Column column, boolean written) {
        move.provides(Fact.ready(column.id())).uses(draft.references.of(column));
        if (written) {
            move.uses(draft.references.ofValue(column), column.id().withKind(Kind.DEFAULT));
        }
        if (column.value() instanceof ColumnValue.Identity identity) {
            move.creates(ObjectId.of(Kind.SEQUENCE, identity.sequence()));
        }
    }

    /** Finishes a column of a new table. */
    void complete(Column made, Column declared, Move create) {
        if (!made.equals(declared)) {
            changeInPlace(made, declared, new ColumnSteps(draft, declared, create), true);
        }
    }

    private void drop(Column column, @Nullable Move after) {
        List<Table> children = ColumnSteps.stayingChildren(draft, column.table());
        boolean rebuilt = draft.changes.rebuilds(column.id());
        // ONLY leaves each child the column as its own.
        boolean only = !rebuilt
                && children.stream()
                        .anyMatch(child -> child.partition() == null
                                && draft.declared
                                        .schema()
                                        .has(ObjectId.member(Kind.COLUMN, child.name(), column.name())));
        boolean derived = column.value() instanceof ColumnValue.Generated
                && draft.future.get(column.id()) instanceof Column wanted
                && wanted.value() instanceof ColumnValue.Generated;
        String why = !rebuilt
                ? ", which the desired schema lacks"
                : draft.changes.causes(column.id()).isEmpty()
                        ? ", since this change cannot be made in place"
                        : " for now: its expression is in the way";
        Move move = new ColumnSteps(draft, column, after)
                .reshape(
                        new ColumnClause.DropColumn(column, only),
                        Phase.DROP_COLUMN,
                        "Drop column " + column.id().label() + why);
        if (!(rebuilt && derived)) {
            move.gatedBy(DropKind.COLUMN, column.id())
                    .caution(
                            Caution.Type.DISCARDS_DATA,
                            "Discards the values of " + column.id().label() + ".");
        }
        takeAway(move, column, only);
    }

    private void takeAway(Move drop, Column column, boolean only) {
        sequences.goWith(
                drop.removes(column.id()).provides(Fact.released(column.id().withKind(Kind.DEFAULT))), column);
        for (Table child : ColumnSteps.stayingChildren(draft, column.table())) {
            child.column(column.name())
                    .filter(inherited -> !draft.isClaimed(inherited.id()))
                    .ifPresent(inherited -> {
                        boolean staysBehind = only
                                || inherited.local()
                                || child.parents().stream()
                                        .anyMatch(parent -> !parent.equals(column.table())
                                                && draft.declared
                                                        .schema()
                                                        .has(ObjectId.member(Kind.COLUMN, parent, column.name())));
                        if (!staysBehind) {
                            takeAway(drop, inherited, false);
                        } else if (draft.changes.is(inherited.id(), Difference.Change.DROP)
                                && draft.claim(inherited.id())) {
                            drop(inherited, drop);
                        } else if (draft.changes.is(inherited.id(), Difference.Change.ALTER)
                                && draft.future.get(inherited.id()) instanceof Column wanted
                                && draft.claim(inherited.id())) {
                            alter(inherited, wanted, new ColumnSteps(draft, wanted, drop), List.of());
                        }
                    });
        }
    }

    /** One statement's reach: the states of a column before and after it, and whether it touched the default. */
    private record Reach(Column before, Column after, boolean setsValue) {}

    /** Changes a column that the statements on its ancestors have already reached, and then its children. */
    private void alter(Column original, Column after, ColumnSteps steps, List<Reach> above) {
        Column before = original;
        for (Reach reach : above) {
            before = follow(before, reach.before(), reach.after(), reach.setsValue());
        }
        boolean setsValue = changeInPlace(before, after, steps, !above.isEmpty());
        List<Reach> reaches = Stream.concat(above.stream(), Stream.of(new Reach(before, after, setsValue)))
                .toList();
        for (Table child : ColumnSteps.stayingChildren(draft, after.table())) {
            ObjectId id = ObjectId.member(Kind.COLUMN, child.name(), after.name());
            if (draft.current.get(id) instanceof Column old
                    && draft.declared.schema().get(id) instanceof Column wanted
                    && draft.claim(id)) {
                alter(old, wanted, new ColumnSteps(draft, wanted, steps.last()), reaches);
            }
        }
    }

    /** A child's column after the statements on its parent's. */
    private Column follow(Column child, Column before, Column after, boolean defaultWasSet) {
        Column.Tuning own = child.tuning();
        boolean retyped = !ColumnEquivalence.sameType(before, after);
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
        return draft.situation.majorVersion() >= 18
                && (child.local()
                        || child.notNullName() != null
                        || Stream.concat(
                                        Stream.of(child.table()),
                                        Departures.ancestors(draft.current, child.table()).stream())
                                .flatMap(table -> ConstraintMoves.primaryKey(draft.current, table).stream())
                                .anyMatch(key ->
                                        ((Constraint.Key) key.body()).columns().contains(child.name())));
    }

    /** Returns whether the default or expression was touched, which overwrites those of the children. */
    private boolean changeInPlace(Column before, Column after, ColumnSteps steps, boolean typeIsSettled) {
        Conversion conversion = new Conversion(draft, before, after);
        boolean retype = !typeIsSettled && conversion.isNeeded();
        Expression using = retype ? conversion.using() : null;
        boolean sameValue = (typeIsSettled && before.value().equals(after.value()))
                || draft.equivalence.columns().sameValue(before, after);
        Expression old = before.defaultValue();
        // A statement on a parent reaches the defaults that its children have of their own.
        List<ObjectId> reached = typeIsSettled ? List.of() : steps.reached();
        boolean anyDefault = old != null
                || reached.stream()
                        .anyMatch(id -> draft.current.get(id) instanceof Column child && child.defaultValue() != null);
        boolean inTheWay = reached.stream().anyMatch(draft.changes::resets)
                || (using != null && !(sameValue && sequences.readsOwnSequence(before)));
        boolean dropDefault = inTheWay ? anyDefault : old != null && !sameValue && after.defaultValue() == null;
        boolean staleCast = retype && old != null && (conversion.leavesCastIn(old) || conversion.rereadsDefault());
        steps.together((dropDefault && inTheWay) || identities.changesCounter(before, after) || (retype && !sameValue));
        if (dropDefault) {
            releaseValue(
                    steps,
                    steps.add(
                            new ColumnClause.SetDefault(after, null),
                            Phase.ALTER_COLUMN,
                            "Drop the default of " + after.id().label() + (inTheWay ? " for now" : "")));
        } else if (before.value() instanceof ColumnValue.Generated
                && !(after.value() instanceof ColumnValue.Generated)) {
            releaseValue(
                    steps,
                    steps.add(
                            new ColumnClause.DropExpression(after),
                            Phase.ALTER_COLUMN,
                            "Stop generating " + after.id().label() + " and keep its values"));
        }
        identities.leave(before, after, steps);
        if (retype) {
            retype(after, conversion, using, steps);
        }
        boolean setValue = !sameValue || dropDefault || staleCast;
        if (setValue) {
            boolean overwritten = typeIsSettled
                    && !(draft.current.get(before.id()) instanceof Column original
                            && Objects.equals(original.defaultValue(), old));
            setValue(after, steps, old != null && !dropDefault && !overwritten);
        }
        steps.together(identities.changesCounter(before, after));
        notNulls.tighten(before, after, steps);
        identities.arrive(before, after, steps);
        steps.together(false);
        new TuningMoves(draft).write(before, after, steps, retype);
        notNulls.loosen(before, after, steps);
        return setValue;
    }

    private void retype(Column column, Conversion conversion, @Nullable Expression using, ColumnSteps steps) {
        TypeRef from = conversion.from();
        String reason = from.equals(column.type())
                ? "Change the collation of " + column.id().label()
                : "Change the type of " + column.id().label() + " from " + from + " to " + column.type();
        // A foreign table has no values to convert, and takes no USING.
        boolean foreign = requireNonNull(draft.current.table(column.table())).foreign() != null;
        Move move = steps.reshape(
                        new ColumnClause.ChangeType(column, from, foreign ? null : using), Phase.ALTER_COLUMN, reason)
                .uses(draft.references.of(column))
                .uses(draft.references.ofText(column.id(), using, null));
        for (ObjectId id : steps.reached()) {
            move.provides(Fact.ready(id))
                    .provides(Fact.released(id))
                    .disturbs(id, using == null ? Disturbance.Type.RETYPE : Disturbance.Type.CONVERT);
        }
        refuseIfPartitionKey(column, steps);
        refuseIfRowsAreStored(column);
        if (conversion.losesPrecision()) {
            move.caution(
                    Caution.Type.LOSES_PRECISION,
                    "Values of " + column.id().label() + " can be rounded or lose a part on the way from " + from
                            + " to " + column.type() + ".");
        }
        if (using != null
                && draft.declared.hint(column.id(), Hint.RetypeUsing.class).isPresent()) {
            readsOtherColumns(move, column, using);
        }
    }

    /** One statement drops columns before it converts, and the expression may read one of them. */
    private void readsOtherColumns(Move move, Column column, Expression using) {
        Table table = requireNonNull(draft.current.table(column.table()));
        Mentions mentions = new Mentions(using.sql());
        List<Column> others = Stream.concat(
                        table.columns().stream(), requireNonNull(draft.future.table(column.table())).columns().stream())
                .filter(other -> !other.name().equals(column.name()) && mentions.has(other.name()))
                .toList();
        others.stream()
                .filter(other -> !draft.current.has(other.id()))
                .forEach(other -> move.needs(Fact.ready(other.id())));
        others.forEach(other -> move.provides(new Fact(Fact.Type.READ, other.id())));
        move.alone = !others.isEmpty();
    }

    private void refuseIfRowsAreStored(Column column) {
        draft.situation.dependencies().dependents(ObjectId.of(Kind.TABLE, column.table())).stream()
                .filter(id -> draft.current.get(id) instanceof Column holder
                        && holder.type().name().equals(column.table())
                        && draft.future.get(id) instanceof Column kept
                        && kept.type().equals(holder.type()))
                .findFirst()
                .ifPresent(holder -> draft.refuse(
                        column.id(),
                        "cannot change the type of " + column.id().label() + " while " + holder.label()
                                + " stores rows of " + column.table()
                                + ": give that column a composite type of its own first"));
    }

    private void refuseIfPartitionKey(Column column, ColumnSteps steps) {
        for (ObjectId id : steps.reached()) {
            Table.PartitionKey key =
                    requireNonNull(draft.current.table(id.parentName())).partitionKey();
            if (key != null
                    && key.keys().stream()
                            .anyMatch(part -> new Mentions(part.expression().sql()).has(column.name()))) {
                draft.refuse(
                        column.id(),
                        "cannot change the type of " + column.id().label() + ", which is in the partition key of "
                                + id.parentName() + ": " + TableMoves.WAY_OUT);
            }
        }
    }

    private void setValue(Column column, ColumnSteps steps, boolean replacesDefault) {
        ObjectId id = column.id().withKind(Kind.DEFAULT);
        Move move;
        if (column.value() instanceof ColumnValue.Generated generated) {
            move = steps.add(
                    new ColumnClause.SetExpression(column, generated),
                    Phase.ALTER_COLUMN,
                    "Generate " + column.id().label() + " by its new expression");
        } else if (column.defaultValue() != null) {
            move = steps.add(
                    new ColumnClause.SetDefault(column, column.defaultValue()),
                    Phase.ALTER_COLUMN,
                    "Set the default of " + column.id().label());
        } else {
            return;
        }
        move.searchPath = draft.declared.searchPath(id);
        draft.afterCauses(move.uses(draft.references.ofValue(column)), id);
        if (replacesDefault || column.value() instanceof ColumnValue.Generated) {
            releaseValue(steps, move).fallback = id;
        }
    }

    private static Move releaseValue(ColumnSteps steps, Move move) {
        steps.reached().forEach(id -> move.provides(Fact.released(id.withKind(Kind.DEFAULT))));
        return move;
    }
}

package dev.pista.engine.planner;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.action.ColumnClause;
import dev.pista.engine.action.ObjectAction;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.model.Column;
import dev.pista.engine.model.ColumnValue;
import dev.pista.engine.model.Expression;
import dev.pista.engine.model.Hint;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Options;
import dev.pista.engine.model.Sequence;
import dev.pista.engine.model.Table;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.DropKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds and drops columns, in their table and in its children, and hands other changes to {@link ColumnChanges}. */
final class ColumnMoves {
    private final Draft draft;
    private final SequenceMoves sequences;
    private final ColumnChanges inPlace;

    ColumnMoves(Draft draft, SequenceMoves sequences) {
        this.draft = draft;
        this.sequences = sequences;
        inPlace = new ColumnChanges(draft, sequences);
    }

    void write(Difference change) {
        if (followsParent((Column) change.object())) {
            return;
        }
        if (change.change() == Difference.Change.ALTER) {
            inPlace.alter(
                    change.before(Column.class),
                    change.after(Column.class),
                    new ColumnSteps(draft, change.after(Column.class), null));
            return;
        }
        if (change.before() instanceof Column old
                && change.after() instanceof Column wanted
                && becomesPlain(old, wanted)) {
            materialize(old, wanted);
            return;
        }
        if (change.before() instanceof Column old) {
            drop(old, null);
        }
        if (change.after() instanceof Column wanted) {
            add(wanted);
        }
    }

    static boolean becomesPlain(Column before, Column after) {
        return before.value() instanceof ColumnValue.Generated generated
                && !generated.stored()
                && !(after.value() instanceof ColumnValue.Generated);
    }

    /** The column with nothing but its type. */
    static Column bare(Column column) {
        return column.withValue(ColumnValue.NONE).withNotNull(false).withTuning(Column.Tuning.DEFAULT);
    }

    /** A virtual column has no {@code DROP EXPRESSION}, so a new column takes over its name and its values. */
    private void materialize(Column old, Column wanted) {
        ObjectId id = old.id();
        ObjectId spare =
                id.withName(Draft.temporary(Name.bare(old.name()), "old").name());
        Column empty = bare(old);
        Column setAside = new Column(
                old.table(), spare.name(), old.type(), old.collation(), false, null, old.value(), old.tuning(), true);
        ColumnSteps steps = new ColumnSteps(draft, wanted, null);
        steps.together(true);
        steps.add(
                new ObjectAction.Rename(id, spare, "TABLE " + old.table()),
                Phase.ALTER_COLUMN,
                "Set the virtual column " + id.label() + " aside");
        steps.reshape(
                        new ColumnClause.AddColumn(empty, false),
                        Phase.ALTER_COLUMN,
                        "Add " + id.label() + " as a plain column")
                .standingAlone();
        if (requireNonNull(draft.current.table(old.table())).foreign() == null) {
            steps.add(
                            new ColumnClause.ChangeType(empty, old.type(), Expression.column(spare.name()), null, null),
                            Phase.ALTER_COLUMN,
                            "Fill " + id.label() + " with the values that it showed")
                    .standingAlone();
        }
        for (ObjectId reached : steps.reached()) {
            // A child that declares the column too keeps it when its parent's goes.
            if (reached.equals(id) || (draft.current.get(reached) instanceof Column own && own.local())) {
                Move drop = steps.reshape(
                                new ColumnClause.DropColumn(setAside.placed(reached.parentName(), true), false),
                                Phase.ALTER_COLUMN,
                                "Drop the virtual column of " + reached.parentName())
                        .standingAlone();
                steps.reached()
                        .forEach(each -> drop.removes(each)
                                .provides(Fact.released(each.withKind(Kind.DEFAULT)))
                                .provides(Fact.ready(each)));
            }
        }
        inPlace.alter(old, wanted, steps);
    }

    /** A child's own column merges with its parent's new one only if the two have the same type by then. */
    private Stream<Move> prepareChildren(Name parent, Column column) {
        return ColumnSteps.stayingChildren(draft, parent).stream().flatMap(child -> {
            ObjectId id = ObjectId.member(Kind.COLUMN, child.name(), column.name());
            if (!(draft.current.get(id) instanceof Column own)) {
                return prepareChildren(child.name(), column);
            }
            if (draft.future.get(id) instanceof Column wanted
                    && new Conversion(draft, own, wanted).isNeeded()
                    && child.parents().stream()
                            .noneMatch(other -> draft.current.has(ObjectId.member(Kind.COLUMN, other, column.name())))
                    && draft.claim(id)) {
                ColumnSteps steps = new ColumnSteps(draft, wanted, null);
                inPlace.alter(own, wanted, steps);
                return Stream.ofNullable(steps.last());
            }
            return Stream.empty();
        });
    }

    /** Has the move that adds a column wait until the same column of each child, and of its other parents, has its type. */
    private void awaitChildren(Move add, Column column, ColumnSteps steps) {
        if (draft.changes.rebuilds(column.id())) {
            return;
        }
        prepareChildren(column.table(), column).toList().forEach(add::after);
        steps.reached().stream()
                .filter(draft.current::has)
                .forEach(id -> add.follows(new Fact(Fact.Type.DISTURBED, id)));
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
                                        || followsParent(column.placed(parent, true)));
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
        awaitChildren(move, column, steps);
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
        return new Mentions(value)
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
        awaitChildren(add, column, steps);
        Move fill = steps.add(
                        new ColumnClause.ChangeType(empty, column.type(), value, null, null),
                        Phase.ADD_COLUMN,
                        "Fill " + column.id().label() + " from the other columns")
                .uses(draft.references.ofText(column.id(), value, null));
        new RetypeMoves(draft).readsOtherColumns(fill, column, value);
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
                    : from.placed(child.name(), wanted.local())
                            .withValue(from.value() instanceof ColumnValue.Identity ? ColumnValue.NONE : from.value())
                            .withTuning(new Column.Tuning(
                                    tuning.storage(), null, tuning.statistics(), Options.NONE, Options.NONE));
            ColumnSteps steps = new ColumnSteps(draft, wanted, after);
            inPlace.changeInPlace(got, wanted, steps, true);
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
            inPlace.changeInPlace(made, declared, new ColumnSteps(draft, declared, create), true);
        }
    }

    private void drop(Column column, @Nullable Move after) {
        List<Table> children = ColumnSteps.stayingChildren(draft, column.table());
        boolean rebuilt = draft.changes.rebuilds(column.id());
        // ONLY leaves each child the column as its own.
        boolean only = !rebuilt
                && children.stream()
                        .anyMatch(child -> child.partition() == null
                                && !hasFromAnotherParent(child, column)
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

    private boolean hasFromAnotherParent(Table child, Column column) {
        Table wanted = draft.future.table(child.name());
        return child.parents().stream()
                .filter(parent -> !parent.equals(column.table())
                        && wanted != null
                        && wanted.parents().contains(parent))
                .map(parent -> ObjectId.member(Kind.COLUMN, parent, column.name()))
                .anyMatch(id -> draft.current.has(id) && draft.declared.schema().has(id));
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
                            inPlace.alter(inherited, wanted, new ColumnSteps(draft, wanted, drop));
                        }
                    });
        }
    }
}

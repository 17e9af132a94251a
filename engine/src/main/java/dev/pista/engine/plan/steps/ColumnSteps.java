package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds and drops columns, in their table and in its children, and hands other changes to {@link ColumnChanges}. */
final class ColumnSteps {
    private final PlanDraft draft;
    private final SequenceSteps sequences;
    private final ColumnChanges inPlace;

    ColumnSteps(PlanDraft draft, SequenceSteps sequences) {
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
                    new ColumnChain(draft, change.after(Column.class), null));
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
                id.withName(PlanDraft.temporary(Name.bare(old.name()), "old").name());
        Column empty = bare(old);
        Column setAside = new Column(
                old.table(), spare.name(), old.type(), old.collation(), false, null, old.value(), old.tuning(), true);
        ColumnChain chain = new ColumnChain(draft, wanted, null);
        chain.together(true);
        chain.add(
                new ObjectAction.Rename(id, spare, "TABLE " + old.table()),
                Phase.ALTER_COLUMN,
                "Set the virtual column " + id.label() + " aside");
        chain.reshape(
                        new ColumnClause.AddColumn(empty, false),
                        Phase.ALTER_COLUMN,
                        "Add " + id.label() + " as a plain column")
                .standingAlone();
        if (requireNonNull(draft.current.table(old.table())).foreign() == null) {
            chain.add(
                            new ColumnClause.ChangeType(empty, old.type(), Expression.column(spare.name()), null, null),
                            Phase.ALTER_COLUMN,
                            "Fill " + id.label() + " with the values that it showed")
                    .standingAlone();
        }
        for (ObjectId reached : chain.reached()) {
            // A child that declares the column too keeps it when its parent's goes.
            if (reached.equals(id) || (draft.current.get(reached) instanceof Column own && own.local())) {
                PendingStep drop = chain.reshape(
                                new ColumnClause.DropColumn(setAside.placed(reached.parentName(), true), false),
                                Phase.ALTER_COLUMN,
                                "Drop the virtual column of " + reached.parentName())
                        .standingAlone();
                chain.reached()
                        .forEach(each -> drop.removes(each)
                                .provides(Fact.released(each.withKind(Kind.DEFAULT)))
                                .provides(Fact.ready(each)));
            }
        }
        inPlace.alter(old, wanted, chain);
    }

    /** A child's own column merges with its parent's new one only if the two have the same type by then. */
    private Stream<PendingStep> prepareChildren(Name parent, Column column) {
        return ColumnChain.stayingChildren(draft, parent).stream().flatMap(child -> {
            ObjectId id = ObjectId.member(Kind.COLUMN, child.name(), column.name());
            if (!(draft.current.get(id) instanceof Column own)) {
                return prepareChildren(child.name(), column);
            }
            if (draft.future.get(id) instanceof Column wanted
                    && new Conversion(draft, own, wanted).isNeeded()
                    && child.parents().stream()
                            .noneMatch(other -> draft.current.has(ObjectId.member(Kind.COLUMN, other, column.name())))
                    && draft.claim(id)) {
                ColumnChain chain = new ColumnChain(draft, wanted, null);
                inPlace.alter(own, wanted, chain);
                return Stream.ofNullable(chain.last());
            }
            return Stream.empty();
        });
    }

    /** Has the step that adds a column wait until the same column of each child, and of its other parents, has its type. */
    private void awaitChildren(PendingStep add, Column column, ColumnChain chain) {
        if (draft.changes.rebuilds(column.id())) {
            chain.reached().stream().skip(1).forEach(id -> add.follows(Fact.ready(id)));
            return;
        }
        prepareChildren(column.table(), column).toList().forEach(add::after);
        chain.reached().stream()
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

    PendingStep add(Column column) {
        ColumnChain chain = new ColumnChain(draft, column, null);
        Optional<Expression> backfill = draft.isNew(column.table())
                ? Optional.empty()
                : draft.declared.hint(column.id(), Directive.Backfill.class).map(Directive.Backfill::expression);
        if (backfill.filter(value -> readsColumns(value, column.table())).isPresent()) {
            return addComputed(column, backfill.get());
        }
        Column written = backfill.map(value -> column.withValue(new ColumnValue.Default(value)))
                .orElse(column);
        refuseIfIdentityReachesChildren(column);
        Optional<Sequence> serial = sequences.claimSerial(column);
        chain.together(backfill.isPresent());
        PendingStep step = chain.reshape(
                        new ColumnClause.AddColumn(written, serial.isPresent()),
                        Phase.ADD_COLUMN,
                        "Add column " + column.id().label() + (draft.current.has(column.id()) ? " again" : ""))
                .needs(Fact.free(column.id()));
        madeBy(draft.afterCauses(step, column.id()), written, true);
        awaitChildren(step, column, chain);
        chain.reached().forEach(id -> step.provides(Fact.ready(id)));
        serial.ifPresent(sequence -> step.creates(sequence.id()));
        if (backfill.isPresent()) {
            chain.add(
                            new ColumnClause.SetDefault(column, null),
                            Phase.ADD_COLUMN,
                            "Drop the default that filled " + column.id().label())
                    .standingAlone();
        }
        chain.together(draft.changes.rebuilds(column.id()));
        Column made = column.withTuning(new Column.Tuning(
                null, null, null, Options.NONE, column.tuning().foreignOptions()));
        new TuningSteps(draft).write(made, column, chain, false);
        for (Table child : ColumnChain.stayingChildren(draft, column.table())) {
            inherit(child, column, draft.changes.rebuilds(column.id()), chain.last());
        }
        return step;
    }

    private void refuseIfIdentityReachesChildren(Column column) {
        boolean partitionsFollow = draft.inputs.majorVersion() >= 17;
        if (column.value() instanceof ColumnValue.Identity
                && ColumnChain.stayingChildren(draft, column.table()).stream()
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
    private PendingStep addComputed(Column column, Expression value) {
        Column empty = column.withNotNull(false);
        ColumnChain chain = new ColumnChain(draft, column, null);
        chain.together(true);
        PendingStep add = chain.reshape(
                        new ColumnClause.AddColumn(empty, false),
                        Phase.ADD_COLUMN,
                        "Add column " + column.id().label())
                .needs(Fact.free(column.id()))
                .standingAlone();
        madeBy(add, empty, false);
        awaitChildren(add, column, chain);
        PendingStep fill = chain.add(
                        new ColumnClause.ChangeType(empty, column.type(), value, null, null),
                        Phase.ADD_COLUMN,
                        "Fill " + column.id().label() + " from the other columns")
                .uses(draft.references.ofText(column.id(), value, null));
        new RetypeSteps(draft).readsOtherColumns(fill, column, value);
        PendingStep finish = chain.add(
                new ColumnClause.SetNotNull(column),
                Phase.ADD_COLUMN,
                "Set " + column.id().label() + " to NOT NULL");
        chain.reached().forEach(id -> finish.provides(Fact.ready(id)));
        chain.together(false);
        new TuningSteps(draft).write(column, column, chain, true);
        ColumnChain.stayingChildren(draft, column.table())
                .forEach(child -> inherit(child, column, draft.changes.rebuilds(column.id()), chain.last()));
        return add;
    }

    /** Carries on with a child that has just got a column from its parent, or has had its own merged with it. */
    private void inherit(Table child, Column from, boolean rebuilt, @Nullable PendingStep after) {
        ObjectId id = ObjectId.member(Kind.COLUMN, child.name(), from.name());
        if (draft.future.get(id) instanceof Column wanted && draft.claim(id)) {
            Column own = rebuilt ? null : (Column) draft.current.get(id);
            Column.Tuning tuning = from.tuning();
            Column got = own != null
                    ? own
                    : from.placed(child.name(), wanted.local())
                            .withValue(from.value() instanceof ColumnValue.Identity ? ColumnValue.NONE : from.value())
                            .withTuning(new Column.Tuning(
                                    tuning.storage(), null, tuning.statistics(), Options.NONE, Options.NONE));
            ColumnChain chain = new ColumnChain(draft, wanted, after);
            inPlace.changeInPlace(got, wanted, chain, true);
            ColumnChain.stayingChildren(draft, child.name())
                    .forEach(grandchild -> inherit(grandchild, wanted, rebuilt, chain.last()));
        }
    }

    /** Says what a statement that brings a column into being needs and provides for it. */
    void madeBy(PendingStep step, Column column, boolean written) {
        step.provides(Fact.ready(column.id())).uses(draft.references.of(column));
        if (written) {
            step.uses(draft.references.ofValue(column), column.id().withKind(Kind.DEFAULT));
        }
        if (column.value() instanceof ColumnValue.Identity identity) {
            step.creates(ObjectId.of(Kind.SEQUENCE, identity.sequence()));
        }
    }

    /** Finishes a column of a new table. */
    void complete(Column made, Column declared, PendingStep create) {
        if (!made.equals(declared)) {
            inPlace.changeInPlace(made, declared, new ColumnChain(draft, declared, create), true);
        }
    }

    private void drop(Column column, @Nullable PendingStep after) {
        List<Table> children = ColumnChain.stayingChildren(draft, column.table());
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
        PendingStep step = new ColumnChain(draft, column, after)
                .reshape(
                        new ColumnClause.DropColumn(column, only),
                        Phase.DROP_COLUMN,
                        "Drop column " + column.id().label() + why);
        if (!(rebuilt && derived)) {
            step.gatedBy(DropKind.COLUMN, column.id())
                    .caution(
                            Caution.Type.DISCARDS_DATA,
                            "Discards the values of " + column.id().label() + ".");
        }
        takeAway(step, column, only);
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

    private void takeAway(PendingStep drop, Column column, boolean only) {
        sequences.goWith(
                drop.removes(column.id()).provides(Fact.released(column.id().withKind(Kind.DEFAULT))), column);
        for (Table child : ColumnChain.stayingChildren(draft, column.table())) {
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
                        } else if (draft.changes.rebuilds(column.id())
                                && inherited.local()
                                && draft.future.get(inherited.id()) instanceof Column wanted
                                && draft.claim(inherited.id())) {
                            // The child gets its own column back first, so that its parent's merges with it again.
                            draft.changes.force(inherited.id(), Difference.Change.RECREATE);
                            drop(inherited, drop);
                            add(wanted);
                        } else if (draft.changes.is(inherited.id(), Difference.Change.DROP)
                                && draft.claim(inherited.id())) {
                            drop(inherited, drop);
                        } else if (draft.changes.is(inherited.id(), Difference.Change.ALTER)
                                && draft.future.get(inherited.id()) instanceof Column wanted
                                && draft.claim(inherited.id())) {
                            inPlace.alter(inherited, wanted, new ColumnChain(draft, wanted, drop));
                        }
                    });
        }
    }
}

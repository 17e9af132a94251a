package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.diff.Departures;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.TransactionObstacle;
import dev.pista.engine.plan.action.ConstraintClause;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.GeneratedNames;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds, validates and drops the constraints of existing tables, and those that a new table cannot hold inline. */
final class ConstraintSteps {
    private final PlanDraft draft;
    private final IndexCopies copies;
    private final IndexSteps indexes;
    private final RenameSteps renames;
    /** A new foreign key and the attach of a new partition both ask for that partition's copy. */
    private final Map<ObjectId, PendingStep> foreignKeyCopies = new HashMap<>();

    ConstraintSteps(PlanDraft draft, IndexCopies copies, IndexSteps indexes, RenameSteps renames) {
        this.draft = draft;
        this.copies = copies;
        this.indexes = indexes;
        this.renames = renames;
    }

    void write(Difference change) {
        if (change.change() == Difference.Change.ALTER) {
            alter(change.before(Constraint.class), change.after(Constraint.class));
            return;
        }
        if (change.before() instanceof Constraint old && NotNullSteps.isLeftoverCheck(old, draft)) {
            return;
        }
        if (change.before() instanceof Constraint old && Indexes.parent(old) != null) {
            draft.refuse(
                    change.id(),
                    "cannot change " + PlanDraft.describe(old) + ": it is the copy of " + Indexes.parent(old)
                            + " on a partition; change the parent's key");
            return;
        }
        PendingStep drop = change.before() instanceof Constraint old ? drop(old) : null;
        if (change.after() instanceof Constraint wanted) {
            add(draft.options.has(PlanOptions.Switch.ASSUME_VALIDATED) ? wanted.withValid(true) : wanted, drop);
        }
    }

    private PendingStep drop(Constraint constraint) {
        Phase phase =
                constraint.body() instanceof Constraint.ForeignKey ? Phase.DROP_FOREIGN_KEY : Phase.DROP_CONSTRAINT;
        PendingStep step = renames.drop(
                        constraint, object -> new ConstraintClause.DropConstraint((Constraint) object), phase)
                .needs(Fact.about(Fact.Type.DETACHED, constraint.table()));
        draft.current
                .descendants(constraint.table())
                .forEach(child -> step.follows(Fact.about(Fact.Type.DETACHED, child.name())));
        if (constraint.body() instanceof Constraint.Indexed) {
            indexes.takeCopies(step.provides(Fact.free(Indexes.indexId(constraint))), constraint);
        }
        if (constraint.body() instanceof Constraint.Key key && key.primary()) {
            step.provides(Fact.keyless(constraint.table()));
            // The table is never left without a primary key, whatever the new one is called.
            primaryKey(draft.future, constraint.table())
                    .filter(next -> draft.changes.creates(next.id()) && draft.mayDrop(constraint))
                    .ifPresent(next -> step.inUnit(next.id()));
        }
        return step;
    }

    private void add(Constraint constraint, @Nullable PendingStep drop) {
        PendingStep step;
        if (constraint.body() instanceof Constraint.Key key) {
            step = addKey(constraint, key, drop);
        } else if (constraint.body() instanceof Constraint.Exclusion) {
            step = addIndexed(constraint);
        } else {
            if (drop != null && isSwapped(constraint)) {
                swap(constraint, drop);
            } else {
                addValidated(constraint);
            }
            return;
        }
        StorageClauses.restoreRoles(
                constraint.table(), constraint.name(), step.creates(Indexes.indexId(constraint)), draft);
    }

    private PendingStep addIndexed(Constraint constraint) {
        // Keys follow a table's indexes, unless that would part them from the clauses that they are to be merged with.
        Phase phase = BulkAlters.isAsked(constraint.table(), draft) ? Phase.CHECK : Phase.KEY;
        PendingStep step = draft.create(
                new ConstraintClause.AddConstraint(constraint, false),
                constraint,
                isPartitioned(constraint.table()) ? Phase.PARTITIONED_INDEX : phase);
        copies.awaitPartitions(step, constraint);
        return step;
    }

    private PendingStep addKey(Constraint constraint, Constraint.Key key, @Nullable PendingStep drop) {
        boolean online = isBuiltOnline(constraint, key);
        Optional<Index> declaredIndex =
                draft.declared.hint(constraint.id(), Directive.UsingIndex.class).map(Directive.UsingIndex::index);
        PendingStep step;
        if (isPartitioned(constraint.table())) {
            step = addIndexed(constraint);
            prepareCopies(constraint, constraint.table(), online, step, drop);
        } else if (online || declaredIndex.isPresent() || hasSpareIndex(constraint)) {
            step = throughIndex(constraint, constraint, declaredIndex.orElse(null), online, drop);
        } else {
            step = addIndexed(constraint);
        }
        if (!key.withoutOverlaps()) {
            draft.offer(step, constraint.id(), "online");
        }
        if (key.primary()) {
            key.columns()
                    .forEach(column -> step.needs(
                            new Fact(Fact.Type.NOT_NULL, ObjectId.member(Kind.COLUMN, constraint.table(), column))));
            step.needs(Fact.keyless(constraint.table()));
            relatives(constraint.table()).forEach(relative -> step.follows(Fact.keyless(relative)));
            if (primaryKey(draft.current, constraint.table()).isPresent() && !draft.isNew(constraint.table())) {
                step.inUnit(constraint.id());
            }
        }
        return step;
    }

    private boolean isBuiltOnline(Constraint constraint, Constraint.Key key) {
        TableMember original = copies.originalOf(constraint);
        return (draft.isOnline(constraint.id()) || (original != null && draft.isOnline(original.id())))
                && !key.withoutOverlaps()
                && !draft.changes.isKeyedPlainly(constraint.table())
                && !draft.options.has(PlanOptions.Switch.DISABLE_INDEX_CONCURRENTLY);
    }

    /** Whether an index of the key's name, or one left by an online change, is there to be taken over. */
    private boolean hasSpareIndex(Constraint key) {
        Index wanted = requireNonNull(Indexes.of(key));
        return Stream.of(wanted.name(), PlanDraft.temporary(wanted.name(), "new"))
                .map(name -> ObjectId.of(Kind.INDEX, name))
                .anyMatch(id -> draft.changes.is(id, Difference.Change.DROP)
                        && draft.current.get(id) instanceof Index spare
                        && spare.table().equals(key.table())
                        && (!spare.valid() || draft.equivalence.sameShape(spare, wanted)));
    }

    private PendingStep throughIndex(
            Constraint key,
            Constraint declared,
            @Nullable Index declaredIndex,
            boolean online,
            @Nullable PendingStep drop) {
        Index index = declaredIndex != null ? declaredIndex : requireNonNull(Indexes.of(key));
        Name spare = PlanDraft.temporary(index.name(), "new");
        boolean beside = (drop != null
                        && online
                        && index.name().name().equals(key.name())
                        && !draft.changes.isDroppedFirst(key.id()))
                || draft.current.has(ObjectId.of(Kind.INDEX, spare));
        Index built = (Index) Indexes.placed(
                index, key.table(), beside ? spare.name() : index.name().name(), null);
        PendingStep build = indexes.buildOrResume(built, declared, online || indexes.isConcurrent(declared));
        if (build != null) {
            draft.offer(build, declared.id(), "online");
            if (drop != null && (beside || !index.name().name().equals(key.name()))) {
                drop.after(build).swapped = key.id();
            } else if (drop != null) {
                build.inUnit(drop.unit);
            }
        }
        PendingStep add = draft.add(
                new ConstraintClause.AddKeyUsingIndex(key, built.name()),
                Phase.KEY,
                "Make index " + built.name() + " " + PlanDraft.describe(key));
        return draft.afterCauses(
                add.creates(key.id()).uses(draft.references.of(declared)).after(build), key.id());
    }

    /** A partition that declares its copy sees to its own partitions. */
    private void prepareCopies(
            Constraint key, Name table, boolean online, PendingStep parent, @Nullable PendingStep drop) {
        for (Table partition : draft.future.children(table)) {
            if (copies.declaredOn(partition.name(), key).isEmpty()) {
                prepareCopy(key, partition, online, parent, drop);
                prepareCopies(key, partition.name(), online, parent, drop);
            }
        }
    }

    /** Online, each partition gets its key first, so that the parent's only has to adopt them. */
    private void prepareCopy(
            Constraint key, Table partition, boolean online, PendingStep parent, @Nullable PendingStep drop) {
        if (copies.claimLeftover(partition.name(), key, true).isPresent()
                || !online
                || partition.isPartitioned()
                || draft.isNew(partition.name())
                || (drop != null && !replacesOnline(key, partition))) {
            return;
        }
        String usual = Indexes.generatedName(key, partition.name(), name -> false);
        boolean goes =
                draft.current.get(ObjectId.member(Kind.CONSTRAINT, partition.name(), usual)) instanceof Constraint old
                        && Indexes.parent(old) != null
                        && drop != null
                        && drop.provides.contains(Fact.free(old.id()));
        String name = goes
                        || draft.changes.is(
                                ObjectId.of(Kind.INDEX, partition.name().sibling(usual)), Difference.Change.DROP)
                ? usual
                : copies.freeName(key, partition.name());
        parent.after(addCopy((Constraint) Indexes.placed(key, partition.name(), name, null), key, drop)
                .after(drop));
    }

    /** Whether a partition's index for a changed key can be built while the old key is still there. */
    private boolean replacesOnline(Constraint key, Table partition) {
        return draft.changes.causes(key.id()).isEmpty()
                && copies.arePartitionsSettled(key.table())
                && draft.changes.all().stream()
                        .noneMatch(
                                change -> change.id().parentName().equals(partition.name()) && isRetyped(change.id()));
    }

    /** Gives a table that is to become a partition its copy of a key, through an index that is built concurrently. */
    PendingStep addKeyOnline(Constraint copy, Constraint key) {
        return addCopy(copy, key, null);
    }

    private PendingStep addCopy(Constraint copy, Constraint key, @Nullable PendingStep drop) {
        Constraint.Key body = (Constraint.Key) key.body();
        PendingStep add = throughIndex(copy, key, null, true, drop);
        body.columns()
                .forEach(column ->
                        add.needs(new Fact(Fact.Type.NOT_NULL, ObjectId.member(Kind.COLUMN, copy.table(), column))));
        return body.primary() ? add.follows(Fact.keyless(key.table())) : add;
    }

    /** Online, a changed check or foreign key is validated beside the old one, unless that one is in the way of something. */
    private boolean isSwapped(Constraint constraint) {
        boolean resumed = draft.changes.is(spareOf(constraint).id(), Difference.Change.DROP);
        return (resumed || draft.isOnline(constraint.id()))
                && constraint.valid()
                && constraint.enforced()
                && draft.changes.causes(constraint.id()).isEmpty()
                && !draft.changes.isStale(constraint.id())
                && !(constraint.body() instanceof Constraint.ForeignKey && isPartitioned(constraint.table()))
                && !draft.changes.isDroppedFirst(constraint.id())
                && !holdsUpLogging(constraint.id())
                && Stream.concat(
                                draft.inputs.dependencies().needs(constraint.id()).stream(),
                                draft.references.of(constraint).certain().stream())
                        .noneMatch(id -> isInTheWay(constraint, id))
                && !renames.isDroppedUnderOldName(constraint.id());
    }

    private boolean isInTheWay(Constraint constraint, ObjectId used) {
        if (!(constraint.body() instanceof Constraint.ForeignKey key)) {
            return draft.changes.rebuilds(used)
                    || (used.kind() == Kind.COLUMN && draft.changes.is(used, Difference.Change.ALTER));
        }
        boolean isKey = used.kind() == Kind.CONSTRAINT || used.kind() == Kind.INDEX;
        return isRetyped(used) || (draft.changes.rebuilds(used) && !(isKey && restsOnNewIndex(key)));
    }

    boolean isRetyped(ObjectId id) {
        Difference change = draft.changes.get(id);
        return change != null
                && change.before() instanceof Column before
                && change.after() instanceof Column after
                && new Conversion(draft, before, after).isNeeded();
    }

    /**
     * Whether a foreign key can be validated against the index that is built for its new target key, while the old key
     * stays. PostgreSQL would tie it to the old index if that had the same columns.
     */
    private boolean restsOnNewIndex(Constraint.ForeignKey key) {
        List<ObjectId> targets = References.keysFor(key, draft.future);

        if (targets.size() != 1
                || isPartitioned(key.target())
                || draft.isNew(key.target())
                || !draft.changes.creates(targets.get(0))
                || !References.keysFor(key, draft.current).stream()
                        .allMatch(old -> PlanDraft.isTemporary(old.name())
                                || (old.kind() == Kind.INDEX
                                        && targets.get(0).kind() == Kind.CONSTRAINT
                                        && old.name().equals(targets.get(0).name())))) {
            return false;
        }
        Difference change = requireNonNull(draft.changes.get(targets.get(0)));
        return change.after() instanceof Constraint target
                ? target.body() instanceof Constraint.Key body && isBuiltOnline(target, body)
                : change.before() != null && indexes.isSwapped(change);
    }

    /** To be called once all constraints are written. Has such a foreign key wait for the index, and not for the key. */
    void restOnNewIndexes() {
        for (PendingStep step : draft.steps()) {
            boolean online = step.action instanceof ConstraintClause.AddConstraint add
                    ? !add.constraint().valid()
                    : step.obstacle == TransactionObstacle.ONLINE_VALIDATION;
            if (online
                    && step.action instanceof ConstraintClause clause
                    && clause.constraint().body() instanceof Constraint.ForeignKey key
                    && restsOnNewIndex(key)) {
                ObjectId target = References.keysFor(key, draft.future).get(0);
                step.needs.removeIf(need -> need.fact().equals(Fact.ready(target))
                        || need.fact().equals(Fact.about(Fact.Type.KEYS, key.target())));
                step.needs(new Fact(Fact.Type.BUILT, target));
            }
        }
    }

    /** Whether it is a foreign key with an end that becomes logged or unlogged. */
    private boolean holdsUpLogging(ObjectId id) {
        return draft.current.get(id) instanceof Constraint old
                && old.body() instanceof Constraint.ForeignKey key
                && Stream.of(old.table(), key.target())
                        .map(end -> draft.changes.get(ObjectId.of(Kind.TABLE, end)))
                        .anyMatch(change -> change != null
                                && change.before() instanceof Table before
                                && change.after() instanceof Table after
                                && before.storage().unlogged()
                                        != after.storage().unlogged());
    }

    static Constraint spareOf(Constraint constraint) {
        String name = PlanDraft.temporary(constraint.table().sibling(constraint.name()), "new")
                .name();
        return (Constraint) Indexes.placed(constraint, constraint.table(), name, null);
    }

    private void swap(Constraint constraint, PendingStep drop) {
        Constraint spare = spareOf(constraint);
        PendingStep valid;
        if (draft.current.get(spare.id()) instanceof Constraint leftover
                && draft.equivalence.sameShape(leftover, spare)) {
            draft.claim(spare.id());
            valid = leftover.valid() ? null : validateOnline(leftover);
        } else {
            valid = addOne(spare, constraint, true);
        }
        drop.after(valid).swapped = constraint.id();
        draft.add(
                        new ObjectAction.Rename(spare.id(), constraint.id(), "TABLE " + constraint.table()),
                        drop.phase,
                        "Give the new constraint the name " + quote(constraint.name()))
                .after(drop)
                .creates(constraint.id());
    }

    /** Adds a check or foreign key. */
    private void addValidated(Constraint constraint) {
        boolean wanted = constraint.valid() && constraint.enforced() && draft.isOnline(constraint.id());
        boolean perPartition = constraint.body() instanceof Constraint.ForeignKey && isPartitioned(constraint.table());
        PendingStep step = addOne(constraint, constraint, wanted && !perPartition);
        draft.offer(step, constraint.id(), "online");
        if (perPartition) {
            boolean swapped = draft.changes.isValidatedAfterSwap(constraint.id());
            draft.future.descendants(constraint.table()).stream()
                    .filter(partition -> !partition.isPartitioned() && (swapped || !draft.isNew(partition.name())))
                    .forEach(partition -> step.after(prepareForeignKey(
                            constraint, partition.name(), wanted && (swapped || !draft.current.has(constraint.id())))));
        }
    }

    /** A partitioned table adopts the equal foreign keys of its partitions without reading them again. */
    @Nullable
    PendingStep prepareForeignKey(Constraint key, Name partition, boolean online) {
        if (copies.claimLeftover(partition, key, false).orElse(null) instanceof Constraint leftover) {
            return leftover.valid() ? null : validateOnline(leftover);
        }
        Constraint copy = (Constraint) Indexes.placed(key, partition, key.name(), null);
        return online ? foreignKeyCopies.computeIfAbsent(copy.id(), id -> addOne(copy, key, true)) : null;
    }

    /** Returns the step after which it is valid. */
    private PendingStep addOne(Constraint constraint, Constraint declared, boolean online) {
        boolean foreignKey = constraint.body() instanceof Constraint.ForeignKey;
        boolean only = !isPartitioned(constraint.table())
                && (foreignKey
                        || (draft.isNew(constraint.table())
                                && !constraint.valid()
                                && draft.future.children(constraint.table()).isEmpty()));
        PendingStep step = draft.create(
                        new ConstraintClause.AddConstraint(online ? constraint.withValid(false) : constraint, only),
                        constraint,
                        foreignKey ? Phase.FOREIGN_KEY : Phase.CHECK)
                .uses(draft.references.of(declared));
        step.searchPath = draft.declared.searchPath(declared.id());
        relatives(constraint.table())
                .map(relative -> ObjectId.member(Kind.CONSTRAINT, relative, constraint.name()))
                .filter(namesake -> draft.changes.is(namesake, Difference.Change.DROP))
                .forEach(namesake -> step.follows(Fact.free(namesake)));
        draft.current.members(constraint.table(), Constraint.class).stream()
                .filter(old ->
                        draft.changes.is(old.id(), Difference.Change.DROP) && mayHoldName(old, constraint.name()))
                .forEach(old -> step.follows(Fact.released(old.id())));
        if (constraint.body() instanceof Constraint.ForeignKey key) {
            step.follows(Fact.about(Fact.Type.KEYS, key.target()))
                    .follows(Fact.about(Fact.Type.LOGGED, key.target()))
                    .follows(Fact.about(Fact.Type.LOGGED, constraint.table()));
            if (isPartitioned(key.target())) {
                // The key would hold on to a partition that goes, and would miss the rows of one that is attached.
                step.follows(Fact.about(Fact.Type.ROOM, key.target()));
                draft.future
                        .descendants(key.target())
                        .forEach(partition -> step.mayNeed(new Fact(Fact.Type.DISTURBED, partition.id())));
            }
        }
        return online ? validateOnline(constraint).after(step) : step;
    }

    /** A foreign key has a hidden constraint for each partition of its target, under a name that PostgreSQL generates. */
    private boolean mayHoldName(Constraint old, String name) {
        return old.body() instanceof Constraint.ForeignKey key
                && !draft.current.children(key.target()).isEmpty()
                && Stream.of(
                                GeneratedNames.of(old.table().name(), String.join("_", key.columns()), "fkey"),
                                old.name() + "_")
                        .anyMatch(stem -> name.matches(Pattern.quote(stem) + "\\d*"));
    }

    private void alter(Constraint before, Constraint after) {
        if (before.deferral() != after.deferral()) {
            draft.add(
                    new ConstraintClause.SetDeferral(after),
                    Phase.FOREIGN_KEY,
                    "Change when " + PlanDraft.describe(after) + " is checked");
        }
        if (!before.valid() && after.valid() && !draft.options.has(PlanOptions.Switch.ASSUME_VALIDATED)) {
            (draft.isOnline(after.id()) ? validateOnline(after) : validate(after)).uses(draft.references.of(after));
        }
    }

    PendingStep validateOnline(Constraint constraint) {
        return validate(constraint).outsideTransactions(TransactionObstacle.ONLINE_VALIDATION);
    }

    private PendingStep validate(Constraint constraint) {
        return draft.add(
                new ConstraintClause.ValidateConstraint(constraint),
                constraint.body() instanceof Constraint.ForeignKey ? Phase.FOREIGN_KEY : Phase.CHECK,
                "Validate " + PlanDraft.describe(constraint));
    }

    /** The tables above and below this one, whose constraints can clash with its own. */
    private Stream<Name> relatives(Name table) {
        return Stream.concat(
                Departures.ancestors(draft.current, table).stream(),
                draft.current.descendants(table).stream().map(Table::name));
    }

    private boolean isPartitioned(Name name) {
        Table table = draft.future.table(name);
        return table != null && table.isPartitioned();
    }

    static Optional<Constraint> primaryKey(Schema schema, Name table) {
        return schema.members(table, Constraint.class).stream()
                .filter(constraint -> constraint.body() instanceof Constraint.Key key && key.primary())
                .findFirst();
    }
}

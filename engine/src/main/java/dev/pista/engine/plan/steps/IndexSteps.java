package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.diff.Departures;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.action.IndexAction;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds and drops indexes, plainly or while writes go on. */
final class IndexSteps {
    private final PlanDraft draft;
    private final IndexCopies copies;

    IndexSteps(PlanDraft draft, IndexCopies copies) {
        this.draft = draft;
        this.copies = copies;
    }

    void write(Difference change) {
        if (change.change() == Difference.Change.ALTER) {
            // Any other difference is in its settings, which IndexSettingMoves changes.
            if (!draft.changes.isAsked(change.id())
                    || (!change.before(Index.class).valid()
                            && change.after(Index.class).valid())) {
                repair(change.before(Index.class), change.after(Index.class), null);
            }
        } else if (change.after() == null) {
            drop(change.before(Index.class), isConcurrent(change.before(Index.class)));
        } else if (change.before() instanceof Index old && old.parent() != null) {
            draft.refuse(
                    change.id(),
                    "cannot change index " + old.name() + ": it is the copy of " + old.parent()
                            + " on a partition; change that index, or give this one another name");
        } else if (change.before() instanceof Index old && servesUntilRebuilt(old)) {
            rebuildStale(old, change.after(Index.class));
        } else if (isSwapped(change)) {
            swap((Index) change.before(), change.after(Index.class));
        } else {
            if (change.before() instanceof Index old) {
                drop(old, isConcurrent(change.after(Index.class)));
            }
            create(change.after(Index.class));
        }
    }

    /** Builds an index under the given name, unless an earlier run left a good one. Returns the last step, if there is any. */
    @Nullable
    PendingStep buildOrResume(Index index, SchemaObject declared, boolean concurrently) {
        PendingStep cleanUp = null;
        if (draft.changes.is(index.id(), Difference.Change.DROP)
                && draft.current.get(index.id()) instanceof Index leftover
                && leftover.table().equals(index.table())) {
            draft.claim(index.id());
            if (leftover.valid() && draft.equivalence.sameShape(leftover, index)) {
                return null;
            }
            cleanUp = draft.add(
                            new IndexAction.DropIndex(leftover, concurrently),
                            Phase.DROP_MEMBER,
                            "Drop " + PlanDraft.describe(leftover) + " to build it again")
                    .removes(index.id());
        }
        PendingStep build = draft.add(
                        new IndexAction.CreateIndex(index, concurrently, false),
                        Phase.INDEX,
                        "Build index " + index.name() + (concurrently ? " while writes go on" : ""))
                .needs(Fact.free(index.id()))
                .provides(new Fact(Fact.Type.BUILT, declared.id()))
                .uses(draft.references.of(declared))
                .after(cleanUp)
                .inUnit(null);
        build.searchPath = draft.declared.searchPath(declared.id());
        build.sortName = index.table();
        return build.needs(Fact.ready(draft.future.relationId(index.table())));
    }

    /** Whether to build and drop it concurrently. */
    boolean isConcurrent(TableMember index) {
        if (draft.options.has(PlanOptions.Switch.DISABLE_INDEX_CONCURRENTLY)
                || draft.isRebuiltAtOnce(index.id())
                || draft.repartitions.covers(index.table())
                || (draft.changes.isKeyedPlainly(index.table())
                        && requireNonNull(Indexes.of(index)).unique())) {
            return false;
        }
        boolean asked = draft.options.has(PlanOptions.Switch.FORCE_INDEX_CONCURRENTLY)
                || draft.hints(index.id(), Directive.Flag.CONCURRENTLY);
        ObjectId relation = draft.future.relationId(index.table());
        if (draft.changes.rebuilds(relation)) {
            // Nobody waits on a view that is being rebuilt; one that was only in the way comes back whole.
            return asked && draft.changes.causes(relation).isEmpty();
        }
        TableMember original = copies.originalOf(index);
        return asked
                || draft.isOnline(index.id())
                || (original != null && !draft.isNew(index.table()) && isConcurrent(original));
    }

    private boolean isPartitioned(Name name) {
        Table table =
                draft.future.has(ObjectId.of(Kind.TABLE, name)) ? draft.future.table(name) : draft.current.table(name);
        return table != null && table.isPartitioned();
    }

    /**
     * A changed index is built beside the old one if it is unique and built concurrently, or online, unless the old one
     * is in the way of something.
     */
    boolean isSwapped(Difference change) {
        Index index = change.after(Index.class);
        boolean resumed = draft.changes.is(
                ObjectId.of(Kind.INDEX, PlanDraft.temporary(index.name(), "new")), Difference.Change.DROP);
        boolean usable = change.before() instanceof Index old
                && old.valid()
                && draft.changes.causes(index.id()).isEmpty()
                && !draft.changes.isDroppedFirst(index.id())
                && !isCopied(index.table())
                && !holdsUpTypeChange(old)
                && draft.references.of(index).certain().stream().noneMatch(draft.changes::rebuilds);
        boolean guards = change.before() instanceof Index old && old.unique();
        return !draft.changes.isStale(index.id())
                && (resumed || (usable && (guards || draft.isOnline(index.id())) && isConcurrent(index)))
                && (!isPartitioned(index.table()) || (index.valid() && copies.takesNoTableIn(index.table())));
    }

    /** An online rewrite builds the new index on its copy of the table. */
    private boolean isCopied(Name table) {
        return draft.changes.rewritten().stream()
                .anyMatch(root -> root.equals(table)
                        || Departures.ancestors(draft.current, table).contains(root));
    }

    /** Whether a stale index can stay while its successor is built, since nothing needs it or what it uses to change. */
    private boolean servesUntilRebuilt(Index old) {
        return draft.changes.isStale(old.id())
                && isConcurrent(old)
                && copies.arePartitionsSettled(old.table())
                && draft.inputs.dependents(old.id()).stream().allMatch(id -> id.kind() == Kind.INDEX)
                && draft.inputs.dependencies().needs(old.id()).stream()
                        .noneMatch(id ->
                                draft.changes.drops(id) || (id.kind() == Kind.COLUMN && draft.changes.get(id) != null));
    }

    /** The old index gives up its name when its function changes. If the run stops there, the next plan finds that name missing. */
    private void rebuildStale(Index old, Index index) {
        PendingStep setAside = null;
        for (TableMember each : Stream.concat(Stream.of(old), IndexCopies.all(old, draft.current).stream())
                .toList()) {
            ObjectId id = each.id();
            ObjectId spare =
                    id.withName(PlanDraft.temporary(id.qualifiedName(), "old").name());
            setAside = draft.add(
                            new ObjectAction.Rename(id, spare, "INDEX " + id.label()),
                            Phase.ROUTINE,
                            "Set index " + id.label() + " aside until its successor is built")
                    .needs(Fact.free(spare))
                    .provides(Fact.free(id))
                    .provides(Fact.released(id))
                    .alongWith(setAside);
        }
        requireNonNull(setAside)
                .caution(
                        Caution.Type.SIDE_EFFECT,
                        "Until it is dropped, a query that uses this index can miss the rows for which the function's result has changed.");
        create(index);
        Index stale = (Index) Indexes.placed(
                old, old.table(), PlanDraft.temporary(old.name(), "old").name(), null);
        draft.add(
                                new IndexAction.DropIndex(stale, !isPartitioned(old.table())),
                                Phase.INDEX,
                                "Drop the index that holds the old results")
                        .needs(Fact.ready(index.id()))
                        .sortName =
                old.table();
    }

    /** A type change builds the index again from its old text, whose operators and classes may not suit the new type. */
    private boolean holdsUpTypeChange(Index old) {
        boolean plain = old.shape().method().equals("btree") && old.shape().namesOnlyColumns();
        return !plain
                && draft.inputs.dependencies().needs(old.id()).stream()
                        .map(draft.changes::get)
                        .anyMatch(change -> change != null
                                && change.before() instanceof Column before
                                && change.after() instanceof Column after
                                && !before.type().name().equals(after.type().name()));
    }

    private void swap(@Nullable Index old, Index index) {
        Index spare = (Index) Indexes.placed(
                index, index.table(), PlanDraft.temporary(index.name(), "new").name(), null);
        Map<Name, TableMember> spareCopies = new LinkedHashMap<>();
        List<PendingStep> builds = new ArrayList<>();
        buildBeside(spare, index, index, spareCopies, builds);
        PendingStep rename = rename(spare, index.name().name()).creates(index.id());
        builds.forEach(rename::after);
        if (old != null) {
            Table table = draft.current.table(old.table());
            // A published table takes no update while it lacks its replica identity.
            boolean identifies = table != null
                    && old.name().name().equals(table.replicaIdentity().index());
            boolean referenced = !draft.inputs.dependents(old.id()).isEmpty();
            PendingStep drop = drop(old, isConcurrent(index) && !referenced && !identifies);
            builds.forEach(drop::after);
            drop.swapped = old.id();
        }
        StorageClauses.restoreRoles(index.table(), index.name().name(), rename, draft);
        spareCopies.forEach((built, copy) -> {
            PendingStep named = rename(
                            (Index) Indexes.placed(index, copy.table(), built.name(), null),
                            copy.id().name())
                    .after(rename)
                    .creates(copy.id())
                    .inUnit(rename.unit);
            StorageClauses.restoreRoles(copy.table(), copy.id().name(), named, draft);
        });
    }

    /**
     * Builds an index, or what a stopped run has left of it, and notes what each partition's copy is to become.
     *
     * @param nearest the declared index, or the nearest copy of it that the files list
     */
    private void buildBeside(
            Index spare,
            Index declared,
            TableMember nearest,
            Map<Name, TableMember> spareCopies,
            List<PendingStep> builds) {
        if (!isPartitioned(spare.table())) {
            Optional.ofNullable(buildOrResume(spare, declared, isConcurrent(declared)))
                    .ifPresent(builds::add);
            return;
        }
        PendingStep made = null;
        if (draft.current.get(spare.id()) instanceof Index leftover && draft.equivalence.sameShape(leftover, spare)) {
            draft.claim(spare.id());
        } else {
            made = draft.add(
                            new IndexAction.CreateIndex(spare, false, true),
                            Phase.PARTITIONED_INDEX,
                            "Create index " + spare.name() + " for its partitions to join")
                    .needs(Fact.free(spare.id()))
                    .uses(draft.references.of(declared));
            made.searchPath = draft.declared.searchPath(declared.id());
            builds.add(made);
            // A partition that came afterwards would get a copy by itself, and one that is still to go would leave it
            // invalid.
            made.follows(Fact.about(Fact.Type.ROOM, spare.table()));
            for (Table partition : draft.future.descendants(spare.table())) {
                made.follows(Fact.ready(partition.id()));
            }
        }
        for (Table partition : draft.future.children(spare.table())) {
            if (partition.foreign() == null) {
                Optional<TableMember> own = copies.declaredOn(partition.name(), nearest);
                TableMember copy = own.filter(listed -> draft.claim(listed.id()))
                        .orElseGet(() -> Indexes.placed(
                                declared, partition.name(), copies.freeName(declared, partition.name()), null));
                Name name =
                        PlanDraft.temporary(partition.name().sibling(copy.id().name()), "new");
                Index spareCopy = (Index) Indexes.placed(declared, partition.name(), name.name(), null);
                spareCopies.put(name, copy);
                int first = builds.size();
                buildBeside(spareCopy, declared, own.orElse(nearest), spareCopies, builds);
                PendingStep attach = draft.add(
                                new IndexAction.AttachIndex(spare, spareCopy),
                                Phase.PARTITIONED_INDEX,
                                "Attach " + name + " to " + spare.name())
                        .after(made);
                builds.subList(first, builds.size()).forEach(attach::after);
                builds.add(attach);
            }
        }
    }

    private PendingStep rename(Index spare, String name) {
        return draft.add(
                new ObjectAction.Rename(spare.id(), spare.id().withName(name), "INDEX " + spare.name()),
                Phase.INDEX,
                "Give the new index the name " + quote(name));
    }

    private PendingStep drop(Index index, boolean concurrently) {
        PendingStep step = draft.drop(
                new IndexAction.DropIndex(index, concurrently && !isPartitioned(index.table())),
                index,
                Phase.DROP_MEMBER);
        takeCopies(step, index);
        return step;
    }

    /** Marks a drop as taking the partitions' copies with it. */
    void takeCopies(PendingStep drop, TableMember original) {
        drop.follows(new Fact(Fact.Type.READ, original.id()))
                .needs(Fact.about(Fact.Type.DETACHED, original.table()))
                .provides(Fact.about(Fact.Type.KEYS, original.table()));
        draft.current
                .descendants(original.table())
                .forEach(child -> drop.follows(Fact.about(Fact.Type.DETACHED, child.name())));
        IndexCopies.all(original, draft.current)
                .forEach(copy -> drop.removes(copy.id())
                        .provides(Fact.free(requireNonNull(Indexes.of(copy)).id())));
    }

    private void create(Index index) {
        boolean partitioned = isPartitioned(index.table());
        boolean concurrently = isConcurrent(index);
        boolean only = partitioned && (concurrently || !index.valid());
        Phase phase = partitioned
                ? Phase.PARTITIONED_INDEX
                : draft.future.view(index.table()) != null ? Phase.VIEW_MEMBER : Phase.INDEX;
        PendingStep step =
                draft.create(new IndexAction.CreateIndex(index, concurrently && !partitioned, only), index, phase);
        draft.offer(step, index.id(), draft.current.has(index.id()) ? "online" : "concurrently");
        if (partitioned) {
            copies.awaitPartitions(step, index);
        }
        if (draft.isNew(index.table())) {
            // A new partition gets a copy of each index above it, which may take this one's name until it goes.
            Departures.ancestors(draft.future, index.table()).stream()
                    .filter(above -> !draft.repartitions.covers(above))
                    .flatMap(above -> draft.current.members(above, Index.class).stream())
                    .filter(old -> Indexes.generatedName(old, index.table(), name -> false)
                            .equals(index.name().name()))
                    .forEach(old -> step.follows(Fact.released(old.id())));
        }
        if (only && index.valid()) {
            // A table's copy can be attached only once the table is, and a table that came later would get one by
            // itself.
            draft.future.descendants(index.table()).stream()
                    .filter(table ->
                            !Departures.ancestors(draft.current, table.name()).contains(index.table()))
                    .forEach(table -> step.follows(new Fact(Fact.Type.DISTURBED, table.id())));
            complete(index, index, step);
        } else if (partitioned && !only) {
            draft.future
                    .descendants(index.table())
                    .forEach(partition -> copies.claimLeftover(partition.name(), index, true));
        }
        StorageClauses.restoreRoles(index.table(), index.name().name(), step, draft);
    }

    private void repair(Index invalid, Index declared, @Nullable PendingStep after) {
        if (isPartitioned(invalid.table())) {
            complete(invalid, declared, after);
        } else if (draft.claim(invalid.id())
                && !draft.inputs.snapshot().indexesBeingBuilt().contains(invalid.name())) {
            draft.add(
                            new IndexAction.Reindex(invalid, isConcurrent(declared)),
                            Phase.INDEX,
                            "Build the invalid index " + invalid.name() + " again")
                    .provides(Fact.ready(invalid.id()));
        }
    }

    /** Gives each partition its copy of a partitioned index and attaches it; the last one makes the index valid. */
    private void complete(Index parent, Index declared, @Nullable PendingStep made) {
        for (Table partition : draft.future.children(parent.table())) {
            Optional<Index> attached = made != null
                    ? Optional.empty()
                    : draft.current.members(partition.name(), Index.class).stream()
                            .filter(copy -> parent.name().equals(copy.parent()))
                            .findFirst();
            if (attached.isPresent()) {
                if (!attached.get().valid()) {
                    repair(attached.get(), declared, null);
                    attach(parent, attached.get(), declared)
                            .needs(Fact.ready(attached.get().id()));
                }
            } else if (partition.foreign() == null && (made != null || !draft.isNew(partition.name()))) {
                addCopy(parent, declared, partition, made);
            }
        }
    }

    private void addCopy(Index parent, Index declared, Table partition, @Nullable PendingStep made) {
        TableMember listed =
                draft.future.has(parent.id()) ? (TableMember) requireNonNull(draft.future.get(parent.id())) : declared;
        if (copies.declaredOn(partition.name(), listed).orElse(null) instanceof Index copy) {
            attach(parent, copy, declared).after(made).needs(Fact.ready(copy.id()));
            return;
        }
        Index leftover =
                (Index) copies.claimLeftover(partition.name(), declared, false).orElse(null);
        String name = leftover != null ? leftover.name().name() : copies.freeName(declared, partition.name());
        Index copy = (Index) Indexes.placed(declared, partition.name(), name, null);
        PendingStep build = null;
        if (!partition.isPartitioned()) {
            build = buildOrResume(copy, declared, isConcurrent(declared));
        } else if (leftover == null) {
            build = draft.add(
                            new IndexAction.CreateIndex(copy, false, true),
                            Phase.PARTITIONED_INDEX,
                            "Create index " + copy.name() + " for its partitions to join")
                    .after(made)
                    .needs(Fact.free(copy.id()));
            build.searchPath = draft.declared.searchPath(declared.id());
        }
        if (build != null) {
            build.after(made);
        }
        if (partition.isPartitioned()) {
            complete(copy, declared, build);
        }
        attach(parent, copy, declared).after(made).after(build);
    }

    private PendingStep attach(Index parent, Index copy, Index declared) {
        PendingStep step = draft.add(
                        new IndexAction.AttachIndex(parent, copy),
                        Phase.PARTITIONED_INDEX,
                        "Attach " + copy.name() + " to " + parent.name())
                .inUnit(null);
        // Only an attach makes the index valid, so the partitions that get no copy must have left.
        return step.provides(Fact.ready(declared.id())).follows(Fact.about(Fact.Type.ROOM, parent.table()));
    }
}

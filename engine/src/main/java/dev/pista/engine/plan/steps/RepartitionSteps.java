package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.diff.Departures;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Firing;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Namespace;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.Renamer;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Statistics;
import dev.pista.engine.schema.Storage;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.ddl.Designations;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a {@link Repartition}, all in one transaction: the old tables are set aside in a schema of their own, the
 * new ones are made as any new table is, the rows move, and the old tables are dropped.
 */
final class RepartitionSteps {
    private final PlanDraft draft;
    private final TableSteps tables;
    private final IdentitySteps identities;
    private final Repartition repartition;
    private final Table root;
    private final RepartitionConsent consent;
    /** Set if the old table becomes a partition, and no row moves. */
    private final @Nullable KeptPartitionSteps inPlace;
    /** Holds once the new tables have their rows. */
    private final Fact filled;
    /** The old tables with their columns and members. */
    private final Set<ObjectId> parts = new LinkedHashSet<>();

    /** The steps on the old table that come before the transaction. */
    private List<PendingStep> beforehand = List.of();

    RepartitionSteps(
            PlanDraft draft, TableSteps tables, SequenceSteps sequences, OnlineAttach online, Repartition repartition) {
        this.draft = draft;
        this.tables = tables;
        this.repartition = repartition;
        identities = new IdentitySteps(draft, sequences);
        root = repartition.oldRoot();
        consent = new RepartitionConsent(draft, repartition);
        repartition.after().stream()
                .filter(table -> !draft.current.has(table.id()))
                .forEach(table -> draft.access.succeedsTable(table.id(), root.id()));
        KeptPartition kept = KeptPartition.find(draft, repartition);
        inPlace = kept == null ? null : new KeptPartitionSteps(draft, online, repartition, kept);
        filled = Fact.about(Fact.Type.REWRITTEN, root.name());
        for (Table table : repartition.before()) {
            parts.add(table.id());
            table.columns()
                    .forEach(column ->
                            parts.addAll(List.of(column.id(), column.id().withKind(Kind.DEFAULT))));
            draft.current.members(table.name()).forEach(member -> parts.add(member.id()));
        }
    }

    ObjectId table() {
        return root.id();
    }

    void write() {
        draft.repartitions.refuseIfUnsound(repartition);
        refuseColumnChanges();
        claimChanges();
        List<Namespace> helpers = repartition.before().stream()
                .map(table -> new Namespace(repartition.aside(table.name()).schema()))
                .distinct()
                .toList();
        beforehand = inPlace == null ? List.of() : inPlace.prepare();
        PendingStep aside = setAside(helpers);
        List<Table> unlogged = create();
        PendingStep last;
        if (inPlace == null) {
            last = drop(carryCounters(move(unlogged)));
        } else {
            last = inPlace.attach(carryCounters(aside), filled);
            consent.ask(last, root);
        }
        release(last);
        consent.warnOfPublications(last);
        for (Namespace helper : helpers) {
            last = add(new ObjectAction.Drop(helper), Phase.DROP, "Drop the schema that held the old table")
                    .after(last);
        }
        add(new ObjectAction.Analyze(root.name()), Phase.DROP, "Gather statistics on the new " + root.name())
                .after(last)
                .inUnit(inPlace == null ? repartition.unit() : null);
    }

    /** To be called once all steps are written. */
    void putRowsFirst() {
        new RowsFirst(draft, repartition, filled)
                .order(draft.steps().stream()
                        .filter(step -> !beforehand.contains(step))
                        .toList());
    }

    private boolean isMoved(Name table) {
        return draft.repartitions.isPartOf(table, repartition);
    }

    private void refuseColumnChanges() {
        Table wanted = repartition.newRoot();
        boolean keepsParent = root.parents().stream().anyMatch(wanted.parents()::contains);
        for (Difference change : draft.changes.all()) {
            if (change.id().kind() != Kind.COLUMN || !change.id().parentName().equals(root.name())) {
                continue;
            }
            if (keepsParent) {
                draft.repartitions.refuse(
                        root,
                        "its column " + quote(change.id().name())
                                + " changes too, and it is a partition. Make the two changes in two applies");
            } else if (change.before() instanceof Column before
                    && change.after() instanceof Column after
                    && identities.changesCounter(before, after)) {
                draft.repartitions.refuse(
                        root,
                        "its column " + quote(after.name())
                                + " also gets another sequence. Make the two changes in two applies");
            }
        }
    }

    private void claimChanges() {
        for (Difference change : draft.changes.all()) {
            ObjectId id = change.id();
            boolean covered = id.kind() == Kind.TABLE
                    ? isMoved(id.qualifiedName())
                    : id.kind() == Kind.COLUMN
                            ? isMoved(id.parentName())
                            : change.change() == Difference.Change.DROP
                                    && (parts.contains(id) || goesAlong(change.before()));
            if (covered) {
                draft.claim(id);
            }
        }
    }

    private boolean goesAlong(@Nullable SchemaObject object) {
        return object instanceof Sequence sequence && parts.contains(sequence.owner());
    }

    private PendingStep setAside(List<Namespace> helpers) {
        PendingStep last = null;
        for (Namespace helper : helpers) {
            last = add(new ObjectAction.Create(helper), Phase.DROP_VIEW, "Make room for the old " + root.name())
                    .after(last);
        }
        beforehand.forEach(requireNonNull(last)::after);
        PendingStep first = leaveParents(dropWhatStaysBehind(requireNonNull(last)));
        last = first;
        for (Table table : repartition.before()) {
            ObjectId aside = ObjectId.of(Kind.TABLE, repartition.aside(table.name()));
            last = add(
                            new ObjectAction.Rename(table.id(), aside, Designations.of(table)),
                            Phase.TABLE,
                            "Set " + table.name() + " aside, since PostgreSQL cannot change how it is partitioned")
                    .after(last)
                    .needs(Fact.about(Fact.Type.UNPUBLISHED, table.name()));
            for (ObjectId dependent : draft.inputs.dependents(table.id())) {
                if (!parts.contains(dependent) && dependent.kind() != Kind.PUBLICATION) {
                    last.needs(Fact.released(dependent));
                }
            }
            if (table.name().equals(root.name())) {
                // The statements that untie them name the table as it was.
                PendingStep rename = last;
                draft.current.all(Sequence.class).stream()
                        .filter(this::goesAlong)
                        .forEach(sequence -> rename.needs(Fact.about(Fact.Type.DETACHED, sequence.name())));
            }
        }
        for (ObjectId part : parts) {
            if (inPlace != null && PlanDraft.isTemporary(part.name())) {
                continue;
            }
            last.provides(Fact.free(part));
            SchemaObject object = part.kind() == Kind.DEFAULT ? null : draft.current.get(part);
            if (object instanceof Constraint constraint && constraint.body() instanceof Constraint.Indexed) {
                last.provides(Fact.free(Indexes.indexId(constraint)));
            } else if (object instanceof Column column && column.value() instanceof ColumnValue.Identity identity) {
                last.provides(Fact.free(ObjectId.of(Kind.SEQUENCE, identity.sequence())));
            }
        }
        return last;
    }

    /** Statistics objects do not follow their table to another schema, and the rest would hold on to other objects. */
    static boolean staysBehind(TableMember member, PlanDraft draft) {
        return member instanceof Statistics
                || (member instanceof Constraint constraint && constraint.body() instanceof Constraint.ForeignKey)
                || draft.changes.isSeparate(member.id());
    }

    private PendingStep dropWhatStaysBehind(PendingStep previous) {
        PendingStep last = previous;
        for (Table table : repartition.before()) {
            for (TableMember member : draft.current.members(table.name())) {
                if (staysBehind(member, draft)
                        && draft.repartitions.isOwn(member)
                        && (inPlace == null || !inPlace.keeps(member))) {
                    last = add(
                                    TableSteps.dropOf(member),
                                    Phase.DROP_VIEW,
                                    "Drop " + PlanDraft.describe(member) + " from the old table")
                            .after(last)
                            .removes(member.id());
                    parts.remove(member.id());
                    for (TableMember copy : IndexCopies.all(member, draft.current)) {
                        parts.remove(copy.id());
                        last.removes(copy.id())
                                .provides(Fact.free(
                                        requireNonNull(Indexes.of(copy)).id()));
                    }
                }
            }
            for (Column column : table.columns()) {
                ObjectId value = column.id().withKind(Kind.DEFAULT);
                if (column.value() instanceof ColumnValue.Generated && !column.local() && !table.equals(root)) {
                    // Its expression goes only with its parent's.
                    if (!parts.contains(
                            ObjectId.member(Kind.DEFAULT, table.parents().get(0), column.name()))) {
                        last.provides(Fact.released(value));
                        parts.remove(value);
                    }
                } else if (draft.changes.isSeparate(value) && !(column.value() instanceof ColumnValue.None)) {
                    last = add(
                                    TableSteps.dropOfValue(column),
                                    Phase.DROP_VIEW,
                                    "Drop the expression of " + column.id().label() + " from the old table")
                            .after(last)
                            .provides(Fact.released(value));
                    parts.remove(value);
                }
            }
        }
        return last;
    }

    private PendingStep leaveParents(PendingStep previous) {
        PendingStep last = previous;
        for (Name parent : root.parents()) {
            Action leave = root.partition() != null
                    ? new TableSetting.DetachPartition(parent, root.name())
                    : new TableSetting.Inherit(root.name(), parent, false);
            PendingStep step = add(leave, Phase.TABLE, "Take the old " + root.name() + " out of " + parent)
                    .after(last);
            Departures.ancestors(draft.current, root.name())
                    .forEach(ancestor -> step.provides(Fact.about(Fact.Type.ROOM, ancestor)));
            repartition.before().forEach(table -> step.provides(Fact.about(Fact.Type.DETACHED, table.name())));
            draft.inputs.dependents(root.id()).stream()
                    .filter(id -> id.kind() == Kind.CONSTRAINT && !parts.contains(id))
                    .forEach(key -> step.needs(Fact.released(key)));
            last = step;
        }
        return last;
    }

    /** Returns the tables that are unlogged until they have their rows, so that no subscriber takes those for new ones. */
    private List<Table> create() {
        List<Name> ancestors = Departures.ancestors(draft.future, root.name());
        Set<String> schemas = Stream.concat(
                        ancestors.stream(), repartition.after().stream().map(Table::name))
                .map(Name::schema)
                .collect(toSet());
        boolean published = draft.current.all(Publication.class).stream()
                .anyMatch(publication -> publication.allTables()
                        || publication.schemas().stream().anyMatch(schemas::contains)
                        || publication.tables().stream().anyMatch(listed -> ancestors.contains(listed.table())));
        List<Table> unlogged = new ArrayList<>();
        for (Table table : repartition.after()) {
            Storage storage = table.storage();
            if (inPlace != null && table.name().equals(inPlace.partition().name())) {
                continue;
            }
            if (published && inPlace == null && !table.isPartitioned() && !storage.unlogged()) {
                unlogged.add(table);
                storage = new Storage(
                        true,
                        storage.parameters(),
                        storage.tablespace(),
                        storage.accessMethod(),
                        storage.clusterIndex());
            }
            tables.create(table.withStorage(storage));
        }
        return unlogged;
    }

    private PendingStep move(List<Table> unlogged) {
        PendingStep move = new MovedValues(draft, repartition).write().provides(filled);
        for (Table table : repartition.after()) {
            move.needs(Fact.ready(table.id())).needs(Fact.about(Fact.Type.SETTLED, table.name()));
        }
        repartition.joining().forEach(table -> move.needs(new Fact(Fact.Type.DISTURBED, table.id())));
        Stream.concat(repartition.after().stream(), repartition.joining().stream())
                .filter(table -> !table.isPartitioned() && !isCopiedOnline())
                .forEach(leaf -> silenceTriggers(leaf, move));
        for (Table table : unlogged) {
            add(
                            new TableSetting.SetLogged(table.name(), true),
                            Phase.TABLE_SETTING,
                            "Make " + table.name() + " logged, now that no publication can send its rows again")
                    .after(move)
                    .provides(filled);
        }
        return move;
    }

    /** The copy of an online rewrite has no triggers until it has all its rows. */
    private boolean isCopiedOnline() {
        return !Collections.disjoint(draft.changes.rewritten(), Departures.ancestors(draft.current, root.name()));
    }

    /** A partition has the row triggers of the tables above it, and an existing one has its own. */
    private void silenceTriggers(Table leaf, PendingStep move) {
        List<Trigger> triggers = Stream.concat(
                        Stream.of(leaf.name()), Departures.ancestors(draft.future, leaf.name()).stream())
                .filter(table -> !isMoved(table))
                .flatMap(table -> draft.current.members(table, Trigger.class).stream())
                .filter(trigger -> trigger.forEachRow() && trigger.events().contains("INSERT"))
                .toList();
        for (Trigger trigger : triggers) {
            ObjectId id = ObjectId.member(Kind.TRIGGER, leaf.name(), trigger.name());
            if (draft.changes.get(trigger.id()) != null) {
                draft.repartitions.refuse(
                        root, PlanDraft.describe(trigger) + " changes too. Make the two changes in two applies");
            } else if (trigger.firing() != Firing.DISABLED) {
                move.after(add(
                                new TableSetting.SetFiring(id, Firing.DISABLED),
                                Phase.TABLE_SETTING,
                                "Keep trigger " + quote(id.name()) + " from firing for the rows that move")
                        .needs(
                                isMoved(leaf.name())
                                        ? Fact.ready(leaf.id())
                                        : new Fact(Fact.Type.DISTURBED, leaf.id())));
                add(
                                new TableSetting.SetFiring(id, trigger.firing()),
                                Phase.TABLE_SETTING,
                                "Have trigger " + quote(id.name()) + " fire again")
                        .after(move);
            }
        }
    }

    /** A serial keeps its sequence. That of an identity is a part of its column, and so is made again. */
    private PendingStep carryCounters(PendingStep previous) {
        PendingStep last = previous;
        for (Table table : repartition.before()) {
            for (Column column : table.columns()) {
                if (column.value() instanceof ColumnValue.Identity old
                        && draft.future.get(column.id()) instanceof Column wanted
                        && wanted.value() instanceof ColumnValue.Identity identity) {
                    last = add(
                                    new ObjectAction.CarryCounter(
                                            repartition.aside(old.sequence()), identity.sequence()),
                                    Phase.TABLE_SETTING,
                                    "Have the identity of " + column.id().label() + " count on")
                            .after(last)
                            .needs(Fact.ready(wanted.id()));
                }
            }
        }
        return last;
    }

    private PendingStep drop(PendingStep previous) {
        PendingStep last = previous;
        for (int i = repartition.before().size() - 1; i >= 0; i--) {
            Table table = repartition.before().get(i);
            ObjectId aside = ObjectId.of(Kind.TABLE, repartition.aside(table.name()));
            SchemaObject old = new Renamer(new Renames(Map.of(table.id(), aside), Map.of())).rename(table);
            last = add(
                            new ObjectAction.Drop(old),
                            Phase.DROP,
                            "Drop the old " + table.name() + ", whose rows have moved")
                    .after(last);
            consent.ask(last, table);
        }
        return last;
    }

    /** One step speaks for the whole family, whose parts depend on each other. */
    private void release(PendingStep last) {
        for (ObjectId part : parts) {
            last.provides(Fact.released(part));
            if (part.kind() == Kind.TABLE
                    || (part.kind() == Kind.COLUMN && draft.changes.is(part, Difference.Change.DROP))) {
                last.disturbs(part, PendingStep.Disturbance.Type.DROP);
            }
        }
        for (Sequence sequence : draft.current.all(Sequence.class)) {
            if (goesAlong(sequence) && !draft.future.has(sequence.id())) {
                last.removes(sequence.id());
            }
        }
    }

    private PendingStep add(Action action, Phase phase, String reason) {
        PendingStep step =
                draft.add(action, phase, reason).inUnit(repartition.unit()).standingAlone();
        step.sortName = root.name();
        return step;
    }
}

package dev.pista.engine.plan.steps;

import dev.pista.engine.database.catalog.ServerFacts;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.SequenceOptions;
import dev.pista.engine.schema.Serials;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.ddl.Designations;
import dev.pista.engine.schema.ddl.SequenceDdl;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Creates, changes and drops sequences, without ever moving a counter back. */
final class SequenceSteps {
    private final PlanDraft draft;
    private final Map<ObjectId, List<Sequence>> ownedNow = new HashMap<>();
    private final Map<ObjectId, Sequence> ownedLater = new HashMap<>();

    SequenceSteps(PlanDraft draft) {
        this.draft = draft;
        for (Sequence sequence : draft.current.all(Sequence.class)) {
            ownedNow.computeIfAbsent(sequence.owner(), column -> new ArrayList<>())
                    .add(sequence);
        }
        draft.future.all(Sequence.class).forEach(sequence -> ownedLater.put(sequence.owner(), sequence));
    }

    void write(Difference change) {
        if (change.after() == null) {
            draft.drop(new ObjectAction.Drop(change.before(Sequence.class)), change.object(), Phase.DROP)
                    .follows(new Fact(Fact.Type.READ, change.id()))
                    .caution(
                            Caution.Type.DISCARDS_DATA,
                            "Discards the counter of " + change.id().label() + ".");
        } else if (change.before() == null) {
            Sequence sequence = change.after(Sequence.class);
            own(sequence, draft.create(new ObjectAction.Create(sequence), sequence, Phase.SEQUENCE));
        } else {
            alter(change.before(Sequence.class), change.after(Sequence.class));
        }
    }

    /** Takes over the creation of a new column's sequence, if writing the column as a serial makes just that one. */
    Optional<Sequence> claimSerial(Column column) {
        Sequence sequence = ownedLater.get(column.id());
        Table table = draft.future.table(column.table());
        boolean serial = sequence != null
                && table != null
                && draft.changes.creates(sequence.id())
                && draft.declared.hasGeneratedName(sequence.id())
                && Serials.isSerial(sequence, draft.future)
                && Serials.reads(column, sequence)
                && draft.claim(sequence.id());
        return serial ? Optional.ofNullable(sequence) : Optional.empty();
    }

    boolean readsOwnSequence(Column column) {
        return ownedNow.getOrDefault(column.id(), List.of()).stream()
                .anyMatch(sequence -> Serials.reads(column, sequence));
    }

    /** Marks a step that takes a column away as taking its sequences too, once those that stay have been let go. */
    void goWith(PendingStep drop, Column column) {
        drop.follows(new Fact(Fact.Type.READ, column.id()));
        if (column.value() instanceof ColumnValue.Identity identity) {
            drop.removes(ObjectId.of(Kind.SEQUENCE, identity.sequence()));
        }
        for (Sequence sequence : ownedNow.getOrDefault(column.id(), List.of())) {
            if (draft.declared.schema().has(sequence.id())) {
                drop.needs(Fact.about(Fact.Type.DETACHED, sequence.name()));
            } else {
                drop.removes(sequence.id());
            }
        }
    }

    /** Whether the counter lies before the new bounds. One that has passed them is refused, since restarting would repeat values. */
    boolean mustRestart(ObjectId id, SequenceOptions before, SequenceOptions after) {
        if (after.min() <= before.min() && after.max() >= before.max()) {
            return false;
        }
        ServerFacts.Counter counter =
                draft.inputs.facts().counter(draft.inputs.nameInDatabase(id)).orElse(null);
        if (counter == null || (counter.value() >= after.min() && counter.value() <= after.max())) {
            return false;
        }
        if (counter.used()
                && (before.increment() > 0 ? counter.value() > after.max() : counter.value() < after.min())) {
            draft.refuse(
                    id,
                    "cannot change the bounds of sequence " + id.label() + ": it stands at " + counter.value()
                            + ", and restarting it would repeat values;"
                            + " restart it yourself under -- pista:execute-first in an earlier apply");
        }
        return true;
    }

    private void alter(Sequence before, Sequence after) {
        List<String> clauses = new ArrayList<>(SequenceDdl.changes(before.options(), after.options()));
        if (mustRestart(after.id(), before.options(), after.options())) {
            clauses.add("RESTART");
        }
        if (!clauses.isEmpty()) {
            change(
                    before,
                    new Sequence(after.name(), after.options(), before.unlogged(), before.owner()),
                    String.join(" ", clauses),
                    "Change how " + after.name() + " counts");
        }
        if (before.unlogged() != after.unlogged()
                && draft.inputs.majorVersion() >= 15
                && !followsTable(before, after)) {
            change(
                    before,
                    new Sequence(after.name(), before.options(), after.unlogged(), before.owner()),
                    after.unlogged() ? "SET UNLOGGED" : "SET LOGGED",
                    "Make " + after.name() + (after.unlogged() ? " unlogged" : " logged"));
        }
        Repartition moved = before.owner() == null ? null : draft.repartitionOf(before.owner());
        if (moved != null || !Objects.equals(before.owner(), after.owner())) {
            PendingStep release = null;
            if (before.owner() != null
                    && (moved != null || after.owner() == null || !draft.future.has(before.owner()))) {
                release = change(
                                before,
                                new Sequence(after.name(), before.options(), before.unlogged(), null),
                                "OWNED BY NONE",
                                "Untie " + after.name() + " from its column")
                        .provides(Fact.about(Fact.Type.DETACHED, after.name()))
                        .provides(Fact.released(after.id()))
                        .inUnit(moved == null ? null : moved.unit());
            }
            own(after, release);
        }
    }

    /** Puts back each sequence that a change of its table's logging takes along although it is to stay as it is. */
    void keepLogging(Table table, PendingStep logging) {
        for (Column column : table.columns()) {
            for (Sequence old : ownedNow.getOrDefault(column.id(), List.of())) {
                if (draft.inputs.majorVersion() >= 15
                        && draft.future.get(old.id()) instanceof Sequence kept
                        && kept.unlogged() != table.storage().unlogged()) {
                    draft.add(
                                    new ObjectAction.Alter(
                                            new Sequence(
                                                    kept.name(),
                                                    kept.options(),
                                                    table.storage().unlogged(),
                                                    kept.owner()),
                                            kept,
                                            "ALTER SEQUENCE " + kept.name()
                                                    + (kept.unlogged() ? " SET UNLOGGED;" : " SET LOGGED;")),
                                    Phase.LOGGING,
                                    "Keep " + kept.name() + (kept.unlogged() ? " unlogged" : " logged"))
                            .after(logging);
                }
            }
        }
    }

    /** {@code SET LOGGED} on a table takes its sequences along. */
    private boolean followsTable(Sequence before, Sequence after) {
        Table old = before.owner() == null
                ? null
                : draft.current.table(before.owner().parentName());
        Table wanted = old == null ? null : draft.future.table(old.name());
        return old != null
                && wanted != null
                && !draft.repartitions.covers(old.name())
                && old.storage().unlogged() != after.unlogged()
                && wanted.storage().unlogged() == after.unlogged();
    }

    private PendingStep change(Sequence before, Sequence after, String clause, String reason) {
        return draft.add(
                        new ObjectAction.Alter(before, after, "ALTER SEQUENCE " + after.name() + " " + clause + ";"),
                        Phase.SEQUENCE,
                        reason)
                .provides(Fact.ready(after.id()));
    }

    /** A sequence can only be tied to a table of the same owner. */
    private void own(Sequence sequence, @Nullable PendingStep after) {
        ObjectId column = sequence.owner();
        if (column == null) {
            return;
        }
        ObjectId table = ObjectId.of(Kind.TABLE, column.parentName());
        // A table that is made again gets its owner first, and the sequence is tied to it then.
        Repartition moved = draft.repartitionOf(table);
        String tableOwner = moved != null
                ? draft.access.ownerAfter(table)
                : draft.current.owners().getOrDefault(table, draft.inputs.user());
        String owner = draft.changes.creates(sequence.id())
                ? draft.inputs.user()
                : draft.current.owners().getOrDefault(sequence.id(), draft.inputs.user());
        PendingStep ready = after;
        if (tableOwner != null && draft.inputs.user() != null && !tableOwner.equals(owner)) {
            ready = draft.add(
                            new ObjectAction.SetOwner(sequence.id(), Designations.of(sequence), tableOwner),
                            Phase.SEQUENCE_OWNER,
                            "Give " + sequence.name() + " the owner of its table")
                    .after(after)
                    .needs(Fact.ready(sequence.id()))
                    .provides(Fact.usable(sequence.id()));
        }
        Sequence free = new Sequence(sequence.name(), sequence.options(), sequence.unlogged(), null);
        PendingStep tie = draft.add(
                        new ObjectAction.Alter(free, sequence, SequenceDdl.ownedBy(sequence.name(), column)),
                        Phase.SEQUENCE_OWNER,
                        "Tie " + sequence.name() + " to " + column.label())
                .after(ready)
                .needs(Fact.ready(column));
        if (moved == null) {
            tie.provides(new Fact(Fact.Type.OWNED, table));
        } else {
            tie.needs(Fact.usable(table)).inUnit(moved.unit());
        }
    }
}

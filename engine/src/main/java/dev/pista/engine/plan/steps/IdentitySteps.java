package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.literal;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.SequenceOptions;
import dev.pista.engine.schema.Serials;
import dev.pista.engine.schema.ddl.ColumnDdl;
import dev.pista.engine.schema.ddl.Ddl;
import dev.pista.engine.schema.ddl.LockedBlock;
import dev.pista.engine.schema.ddl.SequenceDdl;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Makes a column an identity, changes it, or makes it plain again. The counter passes between its sequence and a serial's. */
final class IdentitySteps {
    private final PlanDraft draft;
    private final SequenceSteps sequences;

    IdentitySteps(PlanDraft draft, SequenceSteps sequences) {
        this.draft = draft;
        this.sequences = sequences;
    }

    /** Whether a sequence takes over the numbering, which must happen in one transaction. */
    boolean changesCounter(Column before, Column after) {
        if (startsCounting(before, after)) {
            return holdsRows(after);
        }
        return before.value() instanceof ColumnValue.Identity
                ? sequenceRead(after, draft.future).isPresent()
                : (after.value() instanceof ColumnValue.Identity
                                || newSerial(after).isPresent())
                        && sequenceRead(before, draft.current).isPresent();
    }

    /** Whether a whole-number column that no sequence has filled so far gets a new one of its own. */
    private boolean startsCounting(Column before, Column after) {
        boolean counted = before.value() instanceof ColumnValue.Identity
                || sequenceRead(before, draft.current).isPresent();
        return !counted
                && draft.current.has(after.id())
                && (after.value() instanceof ColumnValue.Identity
                        || newSerial(after).isPresent());
    }

    /** The new sequence of its own that a whole-number column gets its values from. */
    private Optional<Sequence> newSerial(Column column) {
        return sequenceRead(column, draft.future)
                .filter(sequence -> draft.changes.creates(sequence.id())
                        && column.id().equals(sequence.owner())
                        && Serials.reads(column, sequence)
                        && Conversion.isInteger(column.type()));
    }

    private boolean holdsRows(Column column) {
        return draft.current.has(column.id())
                && draft.inputs.facts().holdsRows(draft.inputs.nameInDatabase(ObjectId.of(Kind.TABLE, column.table())));
    }

    /** Otherwise the new sequence would hand out numbers that rows already have. */
    private void countPastRows(Column column, Name sequence, SequenceOptions options, ColumnChain chain) {
        boolean forced = draft.forcesRowSecurity(column.table());
        if (holdsRows(column)) {
            chain.add(
                    new ObjectAction.CountPastRows(column, sequence, options, forced),
                    Phase.ALTER_COLUMN,
                    "Have " + sequence + " count on from the values in "
                            + column.id().label());
        } else if (draft.current.has(column.id()) && chain.last() != null) {
            requireNonNull(chain.last()).guards.add(stillEmpty(column.table(), forced));
        }
    }

    /** A script or a saved plan may run long after it was made. The size spares a table without pages its scan. */
    private static String stillEmpty(Name table, boolean forced) {
        String relation = literal(table.sql()) + "::regclass";
        return new LockedBlock(table)
                .declare("pista_filled boolean")
                .readingAllRows(
                        forced,
                        "IF pg_relation_size(" + relation
                                + ") > 0 OR EXISTS (SELECT FROM pg_inherits WHERE inhparent = " + relation + ") THEN\n"
                                + "    pista_filled := EXISTS (SELECT FROM " + table + ");\n  END IF;")
                .failIf(
                        "pista_filled",
                        literal("table " + table + " was empty when this step was planned, and now has rows"),
                        "The new sequence would repeat their values. Plan again.")
                .sql();
    }

    void leave(Column before, Column after, ColumnChain chain) {
        if (!(before.value() instanceof ColumnValue.Identity identity)
                || after.value() instanceof ColumnValue.Identity) {
            return;
        }
        Name old = identity.sequence();
        Sequence next = sequenceRead(after, draft.future)
                .filter(sequence -> draft.changes.creates(sequence.id()))
                .orElse(null);
        if (next != null) {
            Name from = next.name().equals(old) ? setAside(old, chain) : old;
            chain.add(
                            new ObjectAction.CarryCounter(from, next.name()),
                            Phase.ALTER_COLUMN,
                            "Have " + next.name() + " count on from the identity")
                    .needs(Fact.ready(next.id()));
        }
        PendingStep drop = chain.add(
                        new ColumnClause.DropIdentity(after),
                        Phase.ALTER_COLUMN,
                        "Drop the identity of " + after.id().label())
                .gatedBy(DropKind.SEQUENCE, ObjectId.of(Kind.SEQUENCE, old));
        if (next == null) {
            drop.caution(Caution.Type.DISCARDS_DATA, "Discards the counter of " + old + ".");
        } else {
            drop.follows(Fact.usable(next.id()));
            draft.access.succeedsIdentity(next.id(), before);
        }
        if (next == null || !next.name().equals(old)) {
            drop.removes(ObjectId.of(Kind.SEQUENCE, old));
        }
    }

    void arrive(Column before, Column after, ColumnChain chain) {
        if (!(after.value() instanceof ColumnValue.Identity identity)) {
            if (startsCounting(before, after)) {
                Sequence sequence = sequenceRead(after, draft.future).orElseThrow();
                countPastRows(after, sequence.name(), sequence.options(), chain);
            } else if (draft.current.has(after.id())) {
                newSerial(after)
                        .ifPresent(next -> sequenceRead(before, draft.current)
                                .ifPresent(old -> chain.add(
                                                new ObjectAction.CarryCounter(old.name(), next.name()),
                                                Phase.ALTER_COLUMN,
                                                "Have " + next.name() + " count on from " + old.name())
                                        .provides(new Fact(Fact.Type.READ, old.id()))));
            }
            return;
        }
        if (before.value() instanceof ColumnValue.Identity old) {
            alter(old, identity, after, chain);
            return;
        }
        Sequence old = sequenceRead(before, draft.current).orElse(null);
        boolean goes = old != null
                && (before.id().equals(old.owner()) || old.name().equals(identity.sequence()))
                && draft.changes.is(old.id(), Difference.Change.DROP)
                && draft.claim(old.id());
        Name from = old == null
                ? null
                : goes && old.name().equals(identity.sequence()) ? setAside(old.name(), chain) : old.name();
        chain.add(
                        new ColumnClause.AddIdentity(after, identity),
                        Phase.ALTER_COLUMN,
                        "Make " + after.id().label() + " an identity")
                .creates(ObjectId.of(Kind.SEQUENCE, identity.sequence()));
        if (old == null || from == null) {
            countPastRows(after, identity.sequence(), identity.options(), chain);
            return;
        }
        PendingStep carry = chain.add(
                new ObjectAction.CarryCounter(from, identity.sequence()),
                Phase.ALTER_COLUMN,
                "Have the identity count on from " + old.name());
        carry.provides(new Fact(Fact.Type.READ, old.id()));
        if (goes) {
            chain.add(
                                    new ObjectAction.Drop(
                                            new Sequence(from, old.options(), old.unlogged(), old.owner())),
                                    Phase.ALTER_COLUMN,
                                    "Drop the serial's sequence, which the identity replaces")
                            .disturbs(old.id(), PendingStep.Disturbance.Type.DROP)
                            .gate =
                    new PendingStep.Gate(DropKind.SEQUENCE, old.id(), Ddl.drop(old));
        }
    }

    private void alter(ColumnValue.Identity before, ColumnValue.Identity after, Column column, ColumnChain chain) {
        List<String> changes = new ArrayList<>();
        if (before.always() != after.always()) {
            changes.add("SET " + ColumnDdl.generation(after));
        }
        SequenceOptions old = before.options().retyped(after.options().type());
        SequenceDdl.changes(old, after.options()).stream()
                .sorted(Comparator.comparing(clause -> !clause.startsWith("START")))
                .forEach(clause -> changes.add("SET " + clause));
        if (sequences.mustRestart(ObjectId.of(Kind.SEQUENCE, after.sequence()), old, after.options())) {
            changes.add("RESTART");
        }
        if (!changes.isEmpty()) {
            chain.add(
                    new ColumnClause.AlterIdentity(column, changes),
                    Phase.ALTER_COLUMN,
                    "Change the identity of " + column.id().label());
        }
    }

    private static Name setAside(Name sequence, ColumnChain chain) {
        ObjectId id = ObjectId.of(Kind.SEQUENCE, sequence);
        Name spare = PlanDraft.temporary(sequence, "old");
        chain.add(
                        new ObjectAction.Rename(id, id.withName(spare.name()), "SEQUENCE " + sequence),
                        Phase.ALTER_COLUMN,
                        "Set " + sequence + " aside for its successor")
                .provides(Fact.free(id));
        return spare;
    }

    private Optional<Sequence> sequenceRead(Column column, Schema schema) {
        Expression value = column.defaultValue();
        if (value == null || !new Mentions(value).has("nextval")) {
            return Optional.empty();
        }
        return new Mentions(value)
                .all().stream()
                        .filter(mention -> mention.role() == Mentions.Role.QUOTED)
                        .map(Mentions.Mention::name)
                        .map(name -> schema.get(ObjectId.of(
                                Kind.SEQUENCE,
                                name.schema().isEmpty() ? column.table().sibling(name.name()) : name)))
                        .filter(Objects::nonNull)
                        .map(Sequence.class::cast)
                        .findFirst();
    }
}

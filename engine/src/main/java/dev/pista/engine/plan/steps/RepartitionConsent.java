package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.ddl.Ddl;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What a user must allow, or should know, before a table is made again under another partition key. */
record RepartitionConsent(PlanDraft draft, Repartition repartition) {
    /** Whatever does not come back needs the consent that its own drop would. */
    void ask(PendingStep drop, Table table) {
        Table root = repartition.oldRoot();
        List<PendingStep.Gate> gates = new ArrayList<>();
        boolean comesBack = draft.declared.schema().has(table.id());
        if (!comesBack) {
            gates.add(new PendingStep.Gate(DropKind.TABLE, table.id(), Ddl.drop(table)));
        }
        for (Column column : table.columns()) {
            Column wanted =
                    (Column) draft.declared.schema().get(ObjectId.member(Kind.COLUMN, root.name(), column.name()));
            boolean overwritten = wanted != null
                    && wanted.value() instanceof ColumnValue.Generated
                    && !(column.value() instanceof ColumnValue.Generated);
            if ((column.local() || table.name().equals(root.name())) && (wanted == null || overwritten)) {
                gates.add(new PendingStep.Gate(DropKind.COLUMN, column.id(), Ddl.drop(column)));
                drop.caution(
                        Caution.Type.DISCARDS_DATA,
                        "Discards the values of " + column.id().label() + ".");
            } else if (column.value() instanceof ColumnValue.Identity identity
                    && !(draft.future.get(column.id()) instanceof Column kept
                            && kept.value() instanceof ColumnValue.Identity)) {
                ObjectId sequence = ObjectId.of(Kind.SEQUENCE, identity.sequence());
                gates.add(
                        new PendingStep.Gate(DropKind.SEQUENCE, sequence, new ColumnClause.DropIdentity(column).sql()));
                drop.caution(Caution.Type.DISCARDS_DATA, "Discards the counter of " + sequence.label() + ".");
            }
        }
        Stream<Sequence> sequences = draft.current.all(Sequence.class).stream()
                .filter(sequence -> sequence.owner() != null
                        && sequence.owner().parentName().equals(table.name())
                        && draft.declared.schema().has(sequence.owner()));
        Stream.concat(draft.current.members(table.name()).stream(), sequences)
                .filter(omitted -> draft.changes.is(omitted.id(), Difference.Change.DROP))
                .filter(omitted -> !PlanDraft.isTemporary(omitted.id().name()))
                .forEach(omitted -> {
                    DropConsent.kind(omitted, false)
                            .ifPresent(kind -> gates.add(new PendingStep.Gate(kind, omitted.id(), Ddl.drop(omitted))));
                    drop.caution(
                            Caution.Type.SIDE_EFFECT,
                            "The new table does not get " + PlanDraft.describe(omitted)
                                    + ", which the desired schema lacks.");
                });
        if (draft.future.get(table.id()) instanceof Table wanted
                && comesBack
                && ((table.rowSecurity().enabled() && !wanted.rowSecurity().enabled())
                        || (table.rowSecurity().forced()
                                && !wanted.rowSecurity().forced()))) {
            Action weaken = wanted.rowSecurity().enabled()
                    ? new TableSetting.ForceRowSecurity(table.name(), false)
                    : new TableSetting.EnableRowSecurity(table.name(), false);
            gates.add(new PendingStep.Gate(DropKind.POLICY, table.id(), weaken.sql()));
        }
        drop.gate = gates.stream()
                .min(Comparator.comparing(gate -> draft.options.allows(gate.kind(), gate.subject())))
                .orElse(null);
    }

    void warnOfPublications(PendingStep step) {
        for (Publication publication : draft.future.all(Publication.class)) {
            if ((publication.allTables()
                            || draft.repartitions.isListedBy(publication, repartition)
                            || publication
                                    .schemas()
                                    .contains(repartition.oldRoot().name().schema()))
                    && publication.options().get("publish_via_partition_root") == null) {
                step.caution(
                        Caution.Type.SIDE_EFFECT,
                        "Publication " + quote(publication.name())
                                + " sends changes under the names of the partitions, and those change. Set"
                                + " publish_via_partition_root, or give the subscribers the same tables and refresh them.");
            }
        }
    }
}

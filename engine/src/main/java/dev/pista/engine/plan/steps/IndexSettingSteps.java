package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.action.IndexAction;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.ddl.Clauses;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives indexes what no {@code CREATE INDEX} gives them: their statistics targets, and the storage by which a
 * partition's copy differs from its original.
 */
final class IndexSettingSteps {
    private record Key(ObjectId index, int number) {}

    /** The step that last gave a key a target, perhaps by way of a partitioned index above it. */
    private record Setting(PendingStep step, @Nullable Integer target) {}

    private final PlanDraft draft;
    private final IndexCopies copies;
    private final IndexRebuilds rebuilds;
    private final Map<Key, @Nullable Setting> settings = new HashMap<>();

    IndexSettingSteps(PlanDraft draft, IndexCopies copies) {
        this.draft = draft;
        this.copies = copies;
        rebuilds = new IndexRebuilds(draft);
    }

    void write() {
        if (draft.changes.all().isEmpty()) {
            return;
        }
        for (SchemaObject object : draft.future.objects()) {
            Index index = Indexes.of(object);
            if (index == null || !isSettable((TableMember) object)) {
                continue;
            }
            if (index.parent() != null) {
                storage((TableMember) object, index);
            }
            for (int key = 0;
                    object instanceof Index && key < index.shape().keys().size();
                    key++) {
                target(index, key);
            }
        }
    }

    /** A copy that the files do not name follows its original, and PostgreSQL names one that it makes again. */
    private boolean isSettable(TableMember member) {
        if (draft.changes.is(member.id(), Difference.Change.DROP)) {
            return false;
        }
        return Indexes.parent(member) == null
                || (draft.declared.schema().has(member.id())
                        && (rebuilds.of(member).isEmpty()
                                || member.id()
                                        .name()
                                        .equals(Indexes.generatedName(member, member.table(), name -> false))));
    }

    private void storage(TableMember copy, Index index) {
        Table table = draft.future.table(copy.table());
        boolean automatic = draft.isNew(copy.table()) && copies.isAutomatic(copy);
        IndexShape now;
        if (automatic
                || (!draft.changes.creates(copy.id()) && !rebuilds.of(copy).isEmpty())) {
            TableMember original = copies.originalOf(copy);
            now = original == null
                    ? index.shape()
                    : requireNonNull(Indexes.of(original)).shape();
        } else if (draft.changes.is(copy.id(), Difference.Change.ALTER)) {
            now = requireNonNull(Indexes.of(requireNonNull(draft.current.get(copy.id()))))
                    .shape();
        } else {
            return;
        }
        IndexShape wanted = draft.equivalence.effective(now, index.shape());
        String reason = "Change how " + index.name() + " is stored";
        if (table != null && !table.isPartitioned()) {
            Clauses.parameterChanges(now.parameters(), wanted.parameters())
                    .forEach(clause -> add(new IndexAction.SetParameters(index, clause), copy, reason));
        }
        if (automatic && !Objects.equals(draft.equivalence.effective(now, now).tablespace(), wanted.tablespace())) {
            String tablespace =
                    requireNonNullElse(wanted.tablespace(), draft.inputs.types().defaultTablespace());
            add(new IndexAction.SetTablespace(index, tablespace), copy, reason);
        }
    }

    /** Sets one target where it is needed, after that of the original, which reaches the copies. */
    private @Nullable Setting target(Index index, int number) {
        Key key = new Key(index.id(), number);
        if (index.shape().keys().get(number).isColumn() || settings.containsKey(key)) {
            return settings.get(key);
        }
        Setting passedDown = original(index) instanceof Index original
                        && number < original.shape().keys().size()
                ? target(original, number)
                : null;
        Integer wanted = index.shape().keys().get(number).statistics();
        // A fresh copy may be made before its original's target is set, or after.
        boolean fresh = isFresh(index);
        boolean needed = passedDown != null
                ? !Objects.equals(wanted, passedDown.target()) || (fresh && wanted != null)
                : !Objects.equals(wanted, fresh ? null : present(index, number));
        Setting setting = passedDown;
        if (needed && isSettable(index)) {
            PendingStep step = add(
                    new IndexAction.SetStatistics(index, number),
                    index,
                    "Set the statistics target of " + index.name());
            setting = new Setting(step.after(passedDown == null ? null : passedDown.step()), wanted);
        }
        settings.put(key, setting);
        return setting;
    }

    private @Nullable SchemaObject original(Index index) {
        return index.parent() == null ? null : draft.future.get(ObjectId.of(Kind.INDEX, index.parent()));
    }

    private boolean isFresh(Index index) {
        return draft.changes.creates(index.id())
                || !rebuilds.of(index).isEmpty()
                || (original(index) instanceof Index original && draft.changes.rebuilds(original.id()));
    }

    private @Nullable Integer present(Index index, int number) {
        return draft.current.get(index.id()) instanceof Index old
                        && number < old.shape().keys().size()
                ? old.shape().keys().get(number).statistics()
                : null;
    }

    private PendingStep add(IndexAction action, TableMember indexed, String reason) {
        Phase phase = draft.future.view(indexed.table()) != null ? Phase.VIEW_MEMBER : Phase.TABLE_ANNOTATION;
        PendingStep step = draft.add(action, phase, reason)
                .needs(Fact.ready(indexed.id()))
                .needs(Fact.ready(action.subject()))
                .inUnit(null);
        step.sortName = indexed.table();
        rebuilds.of(indexed).forEach(step::after);
        return step;
    }
}
